#include "driver/graph.h"

#include <algorithm>
#include <fstream>
#include <map>

#include "driver/context.h"
#include "driver/function.h"

namespace heddle::driver {
namespace {

/// By the index of each alternative of Operation.
constexpr struct {
  CUgraphNodeType type;
  const char* label;
} kNodeKinds[] = {
    {CU_GRAPH_NODE_TYPE_KERNEL, "KERNEL"},
    {CU_GRAPH_NODE_TYPE_MEMCPY, "MEMCPY"},
    {CU_GRAPH_NODE_TYPE_MEMSET, "MEMSET"},
    {CU_GRAPH_NODE_TYPE_HOST, "HOST"},
    {CU_GRAPH_NODE_TYPE_GRAPH, "GRAPH"},
    {CU_GRAPH_NODE_TYPE_EMPTY, "EMPTY"},
    {CU_GRAPH_NODE_TYPE_WAIT_EVENT, "EVENT_WAIT"},
    {CU_GRAPH_NODE_TYPE_EVENT_RECORD, "EVENT_RECORD"},
    {CU_GRAPH_NODE_TYPE_MEM_ALLOC, "MEM_ALLOC"},
    {CU_GRAPH_NODE_TYPE_MEM_FREE, "MEM_FREE"},
    {CU_GRAPH_NODE_TYPE_CONDITIONAL, "CONDITIONAL"},
};
static_assert(std::size(kNodeKinds) == std::variant_size_v<Operation>);

bool depends_on(const Node& node, const Node& dependency) {
  return std::ranges::count(node.dependencies, &dependency) != 0;
}

bool is_unique(const Graph& graph) {
  return std::ranges::any_of(graph.nodes, [](const auto& node) {
    return type_of(node->operation) >= CU_GRAPH_NODE_TYPE_MEM_ALLOC;
  });
}

/// Without an array, only counts. An array that is too long is padded with nulls.
void give_nodes(std::vector<CUgraphNode> nodes, CUgraphNode* out, CUgraphEdgeData* edge_data,
                size_t* count) {
  size_t capacity = required(count);
  *count = out ? std::min(capacity, nodes.size()) : nodes.size();
  ensure(out || !edge_data);
  if (!out) return;
  nodes.resize(capacity);
  std::ranges::copy(nodes, out);
  if (edge_data) std::fill_n(edge_data, capacity, CUgraphEdgeData{});
}

template <class Predicate>
std::vector<CUgraphNode> nodes_where(const Graph& graph, Predicate predicate) {
  std::vector<CUgraphNode> handles;
  for (const auto& node : graph.nodes) {
    if (predicate(*node)) handles.push_back(node->handle());
  }
  return handles;
}

template <class Change>
CUresult change_edges(CUgraph graph, const CUgraphNode* from, const CUgraphNode* to,
                      const CUgraphEdgeData* edge_data, size_t count, Change change) {
  return call([&] {
    const Graph& found = find_graph(graph);
    ensure(count == 0 || (from && to));
    check_edge_data(edge_data, count);
    for (size_t i = 0; i < count; ++i) {
      std::vector<Node*> ends = find_nodes(found, {{from[i], to[i]}});
      change(*ends[0], *ends[1]);
    }
  });
}

void write_dot(std::ostream& out, const Graph& graph) {
  out << "subgraph cluster_" << graph.id << " {\n";
  for (const auto& node : graph.nodes) {
    out << node->id << " [label=\"" << kNodeKinds[node->operation.index()].label;
    if (const auto* launch = std::get_if<KernelLaunch>(&node->operation))
      out << "\\n" << launch->function->info().name;
    out << "\"];\n";
    for (const Node* dependency : node->dependencies)
      out << dependency->id << " -> " << node->id << ";\n";
    for (const auto& inner : graphs_in(node->operation)) write_dot(out, *inner);
  }
  out << "}\n";
}

}  // namespace

std::vector<Node*> find_nodes(const Graph& graph, std::span<const CUgraphNode> handles) {
  std::vector<Node*> nodes;
  for (CUgraphNode handle : handles) {
    Node& node = find_node(handle);
    ensure(node.graph == &graph && std::ranges::count(nodes, &node) == 0);
    nodes.push_back(&node);
  }
  return nodes;
}

void check_edge_data(const CUgraphEdgeData* edge_data, size_t count) {
  for (size_t i = 0; edge_data && i < count; ++i) {
    if (edge_data[i].type || edge_data[i].from_port || edge_data[i].to_port)
      refuse("programmatic edges in graphs");
  }
}

Node& add_node(Graph& graph, std::vector<Node*> dependencies, Operation operation) {
  Node& node = *graph.nodes.emplace_back(create<Node>());
  node.graph = &graph;
  node.dependencies = std::move(dependencies);
  node.operation = std::move(operation);
  for (const auto& inner : graphs_in(node.operation)) inner->is_embedded = true;
  return node;
}

std::set<const Node*> with_ancestors(std::span<Node* const> nodes) {
  std::set<const Node*> found;
  std::vector<const Node*> pending(nodes.begin(), nodes.end());
  while (!pending.empty()) {
    const Node* node = pending.back();
    pending.pop_back();
    if (found.insert(node).second)
      pending.insert(pending.end(), node->dependencies.begin(), node->dependencies.end());
  }
  return found;
}

CUgraphNodeType type_of(const Operation& operation) { return kNodeKinds[operation.index()].type; }

std::span<const std::shared_ptr<Graph>> graphs_in(const Operation& operation) {
  if (const auto* child = std::get_if<ChildGraph>(&operation)) return {&child->graph, 1};
  if (const auto* conditional = std::get_if<Conditional>(&operation)) return conditional->bodies;
  return {};
}

void destroy_graphs_in(const Operation& operation) {
  for (const auto& inner : graphs_in(operation)) destroy_graph(*inner);
}

void destroy_graph(Graph& graph) {
  for (const auto& node : graph.nodes) {
    destroy_graphs_in(node->operation);
    withdraw(*node);
  }
  for (const auto& condition : graph.conditions) withdraw(*condition);
  withdraw(graph);
}

std::shared_ptr<Graph> clone_graph(const Graph& graph) {
  ensure(!is_unique(graph), CUDA_ERROR_NOT_SUPPORTED);
  auto clone = create<Graph>();
  clone->user_resources = graph.user_resources;
  std::map<const Node*, Node*> twins;
  for (const auto& node : graph.nodes) {
    Operation operation = node->operation;
    if (auto* child = std::get_if<ChildGraph>(&operation))
      child->graph = clone_graph(*child->graph);
    Node& twin = add_node(*clone, node->dependencies, std::move(operation));
    twin.original = node->handle();
    twin.hints = node->hints;
    twins[node.get()] = &twin;
  }
  for (const auto& twin : clone->nodes) {
    for (Node*& dependency : twin->dependencies) dependency = twins[dependency];
  }
  return clone;
}

}  // namespace heddle::driver

using namespace heddle::driver;

CUresult cuGraphCreate(CUgraph* graph, unsigned int flags) {
  return call([&] {
    ensure(graph && flags == 0);
    *graph = create<Graph>()->handle();
  });
}

CUresult cuGraphClone(CUgraph* clone, CUgraph original) {
  return call([&] {
    CUgraph& out = required(clone);
    out = clone_graph(find_graph(original))->handle();
  });
}

CUresult cuGraphDestroy(CUgraph graph) {
  return call([&] {
    Graph& doomed = find_graph(graph);
    ensure(!doomed.is_embedded);
    destroy_graph(doomed);
  });
}

CUresult cuGraphDestroyNode(CUgraphNode node) {
  return call([&] {
    std::shared_ptr<Node> doomed = share(find_node(node));
    for (const auto& other : doomed->graph->nodes) std::erase(other->dependencies, doomed.get());
    std::erase(doomed->graph->nodes, doomed);
    destroy_graphs_in(doomed->operation);
    withdraw(*doomed);
  });
}

CUresult cuGraphDebugDotPrint(CUgraph graph, const char* path, unsigned int /*flags*/) {
  return call([&] {
    const Graph& found = find_graph(graph);
    std::ofstream file(&required(path));
    write_dot(file << "digraph dot {\n", found);
    ensure((file << "}\n").flush().good(), CUDA_ERROR_OPERATING_SYSTEM);
  });
}

CUresult cuGraphGetNodes(CUgraph graph, CUgraphNode* nodes, size_t* count) {
  return call([&] {
    give_nodes(nodes_where(find_graph(graph), [](const Node& /*node*/) { return true; }), nodes,
               nullptr, count);
  });
}

CUresult cuGraphGetRootNodes(CUgraph graph, CUgraphNode* nodes, size_t* count) {
  return call([&] {
    auto is_root = [](const Node& node) { return node.dependencies.empty(); };
    give_nodes(nodes_where(find_graph(graph), is_root), nodes, nullptr, count);
  });
}

CUresult cuGraphGetEdges(CUgraph graph, CUgraphNode* from, CUgraphNode* to,
                         CUgraphEdgeData* edge_data, size_t* count) {
  return call([&] {
    ensure(!from == !to);
    std::vector<CUgraphNode> sources;
    std::vector<CUgraphNode> targets;
    for (const auto& node : find_graph(graph).nodes) {
      for (const Node* dependency : node->dependencies) {
        sources.push_back(dependency->handle());
        targets.push_back(node->handle());
      }
    }
    size_t capacity = required(count);
    give_nodes(std::move(sources), from, edge_data, &capacity);
    give_nodes(std::move(targets), to, edge_data, count);
  });
}

CUresult cuGraphAddDependencies(CUgraph graph, const CUgraphNode* from, const CUgraphNode* to,
                                const CUgraphEdgeData* edge_data, size_t count) {
  return change_edges(graph, from, to, edge_data, count, [](Node& source, Node& target) {
    ensure(!depends_on(target, source));
    target.dependencies.push_back(&source);
  });
}

CUresult cuGraphRemoveDependencies(CUgraph graph, const CUgraphNode* from, const CUgraphNode* to,
                                   const CUgraphEdgeData* edge_data, size_t count) {
  return change_edges(graph, from, to, edge_data, count, [](Node& source, Node& target) {
    ensure(std::erase(target.dependencies, &source) != 0);
  });
}

CUresult cuGraphNodeGetType(CUgraphNode node, CUgraphNodeType* type) {
  return call([&] { required(type) = type_of(find_node(node).operation); });
}

CUresult cuGraphNodeGetDependencies(CUgraphNode node, CUgraphNode* nodes,
                                    CUgraphEdgeData* edge_data, size_t* count) {
  return call([&] {
    const auto& dependencies = find_node(node).dependencies;
    std::vector<CUgraphNode> handles(dependencies.size());
    std::ranges::transform(dependencies, handles.begin(), &Node::handle);
    give_nodes(std::move(handles), nodes, edge_data, count);
  });
}

CUresult cuGraphNodeGetDependentNodes(CUgraphNode node, CUgraphNode* nodes,
                                      CUgraphEdgeData* edge_data, size_t* count) {
  return call([&] {
    const Node& found = find_node(node);
    auto is_dependent = [&](const Node& other) { return depends_on(other, found); };
    give_nodes(nodes_where(*found.graph, is_dependent), nodes, edge_data, count);
  });
}

CUresult cuGraphNodeFindInClone(CUgraphNode* node, CUgraphNode original, CUgraph clone) {
  return call([&] {
    auto is_twin = [&](const Node& other) { return other.original == original; };
    std::vector<CUgraphNode> twins = nodes_where(find_graph(clone), is_twin);
    ensure(original && !twins.empty());
    required(node) = twins.front();
  });
}

CUresult cuGraphConditionalHandleCreate(CUgraphConditionalHandle* handle, CUgraph graph,
                                        CUcontext context, unsigned int default_value,
                                        unsigned int flags) {
  return call([&] {
    Graph& owner = find_graph(graph);
    ensure(handle && has_only(flags, CU_GRAPH_COND_ASSIGN_DEFAULT));
    auto condition = std::make_shared<Condition>();
    condition->word =
        allocate_block(sizeof(unsigned), find<Context>(context, CUDA_ERROR_INVALID_CONTEXT).device);
    condition->value() = default_value;
    if (flags) condition->default_value = default_value;
    *handle = condition->id = address_of(condition->word->begin);
    owner.conditions.push_back(condition);
    publish(std::move(condition));
  });
}
