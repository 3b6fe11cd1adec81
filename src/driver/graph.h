// Graphs, as the program builds and inspects them.
#pragma once

#include <map>
#include <optional>
#include <set>

#include "driver/memory.h"
#include "driver/operation.h"

namespace heddle::driver {

struct UserResource;

struct Node : ObjectWith<CUgraphNode> {
  Graph* graph = nullptr;
  Operation operation;
  std::vector<Node*> dependencies;
  /// The node that this one is a clone of, if any.
  CUgraphNode original = nullptr;
  std::map<CUlaunchAttributeID, CUlaunchAttributeValue> hints;

  // Arrays that the program has been lent.
  std::vector<void*> arguments;
  std::vector<CUgraph> bodies;
};

/// A word of device memory that kernels set, and that a conditional node reads. Its handle is the
/// word's address.
struct Condition : ObjectWith<CUgraphConditionalHandle> {
  std::shared_ptr<Block> word;
  /// If there is one, each launch begins by assigning it.
  std::optional<unsigned> default_value;
  bool has_node = false;

  unsigned& value() const { return *reinterpret_cast<unsigned*>(word->begin); }
};

struct Graph : ObjectWith<CUgraph> {
  /// In the order in which they were added.
  std::vector<std::shared_ptr<Node>> nodes;
  std::vector<std::shared_ptr<Condition>> conditions;
  /// Its references to the program's own objects.
  std::map<std::shared_ptr<UserResource>, uint64_t> user_resources;
  /// It belongs to a node of another graph.
  bool is_embedded = false;
};

inline Graph& find_graph(CUgraph handle) { return find<Graph>(handle, CUDA_ERROR_INVALID_VALUE); }
inline Node& find_node(CUgraphNode handle) { return find<Node>(handle, CUDA_ERROR_INVALID_VALUE); }

/// Throws unless they are distinct nodes of `graph`.
std::vector<Node*> find_nodes(const Graph& graph, std::span<const CUgraphNode> handles);

/// Throws unless the data, which may be null, is for plain edges.
void check_edge_data(const CUgraphEdgeData* edge_data, size_t count);

Node& add_node(Graph& graph, std::vector<Node*> dependencies, Operation operation);

std::set<const Node*> with_ancestors(std::span<Node* const> nodes);

CUgraphNodeType type_of(const Operation& operation);

/// The graphs that an operation runs.
std::span<const std::shared_ptr<Graph>> graphs_in(const Operation& operation);

/// Makes the handles of the graph, and of all that it contains, stale.
void destroy_graph(Graph& graph);
void destroy_graphs_in(const Operation& operation);

/// Throws for a graph that allocates, frees, or has conditions: there can be only one of those.
std::shared_ptr<Graph> clone_graph(const Graph& graph);

/// New parameters for an operation. Throws unless they are of its type, and that type can change.
Operation make_replacement(const Operation& old, const CUgraphNodeParams& parameters);

}  // namespace heddle::driver
