// Executable graphs. A launch puts the nodes into the stream's queue in a topological order: CUDA
// lets independent nodes run at the same time but does not promise it, and each one uses all cores.
// Only a checker gets a queue for each branch, so that it sees which nodes are unordered.

#include <algorithm>
#include <map>
#include <queue>

#include "driver/device.h"
#include "driver/graph.h"
#include "driver/graph_memory.h"
#include "driver/observed.h"
#include "driver/stream.h"

namespace heddle::driver {
namespace {

struct Program;

/// A node, as it was when the graph was instantiated or updated.
struct Step {
  CUgraphNode node;
  Operation operation;
  std::vector<size_t> dependencies;
  /// One for each of the graphs in the operation.
  std::vector<Program> bodies;
  bool is_enabled = true;
};

struct Program {
  /// In the order of the graph's nodes, by which updates pair them up.
  std::vector<Step> steps;
  std::vector<size_t> schedule;
  std::vector<std::shared_ptr<Condition>> conditions;
  decltype(Graph::user_resources) user_resources;
  /// For events::Needs::exact_order. They serve every launch.
  mutable std::vector<engine::Queue> branches;
};

struct ExecutableGraph : ObjectWith<CUgraphExec> {
  Program program;
  cuuint64_t flags = 0;
  /// Its launches do not overlap.
  engine::Marker last_launch;
};

ExecutableGraph& find_executable(CUgraphExec handle) {
  return find<ExecutableGraph>(handle, CUDA_ERROR_INVALID_VALUE);
}

/// Kahn's algorithm, which keeps the order of creation where it can. Throws for a cycle.
std::vector<size_t> make_schedule(const std::vector<Step>& steps) {
  std::vector<size_t> unmet(steps.size());
  std::vector<std::vector<size_t>> dependents(steps.size());
  std::priority_queue<size_t, std::vector<size_t>, std::greater<>> ready;
  for (size_t i = 0; i < steps.size(); ++i) {
    unmet[i] = steps[i].dependencies.size();
    for (size_t dependency : steps[i].dependencies) dependents[dependency].push_back(i);
    if (unmet[i] == 0) ready.push(i);
  }
  std::vector<size_t> schedule;
  while (!ready.empty()) {
    schedule.push_back(ready.top());
    ready.pop();
    for (size_t dependent : dependents[schedule.back()]) {
      if (--unmet[dependent] == 0) ready.push(dependent);
    }
  }
  ensure(schedule.size() == steps.size());
  return schedule;
}

/// What CUDA allows under a conditional node. None of it needs the driver's lock.
bool can_be_conditional(const Program& program) {
  return std::ranges::all_of(program.steps, [](const Step& step) {
    CUgraphNodeType type = type_of(step.operation);
    bool is_allowed = type == CU_GRAPH_NODE_TYPE_CONDITIONAL ||
                      (type <= CU_GRAPH_NODE_TYPE_EMPTY && type != CU_GRAPH_NODE_TYPE_HOST);
    return is_allowed && std::ranges::all_of(step.bodies, can_be_conditional);
  });
}

Program make_program(const Graph& graph);

Step make_step(CUgraphNode node, const Operation& operation) {
  Step step = {node, operation};
  for (const auto& inner : graphs_in(operation)) step.bodies.push_back(make_program(*inner));
  // The bodies stand for the graphs, which may change or go.
  if (auto* child = std::get_if<ChildGraph>(&step.operation)) child->graph = nullptr;
  if (auto* conditional = std::get_if<Conditional>(&step.operation)) {
    conditional->bodies.clear();
    ensure(std::ranges::all_of(step.bodies, can_be_conditional));
  }
  return step;
}

Program make_program(const Graph& graph) {
  std::map<const Node*, size_t> indices;
  for (const auto& node : graph.nodes) indices.emplace(node.get(), indices.size());
  Program program = {.conditions = graph.conditions, .user_resources = graph.user_resources};
  for (const auto& node : graph.nodes) {
    Step& step = program.steps.emplace_back(make_step(node->handle(), node->operation));
    for (const Node* dependency : node->dependencies)
      step.dependencies.push_back(indices[dependency]);
  }
  program.schedule = make_schedule(program.steps);
  return program;
}

/// Puts programs into a queue.
class Launcher {
 public:
  /// A launcher that may wait is on a thread of its own, and decides conditions in line.
  enum class Waiting { Allowed, Forbidden };

  Launcher(engine::Queue& queue, std::shared_ptr<engine::FaultDomain> faults, Waiting waiting)
      : queue_(queue), faults_(std::move(faults)), waiting_(waiting) {}

  void launch(const Program& program) {
    for (const auto& condition : program.conditions) {
      if (condition->default_value)
        queue_.run([condition, value = *condition->default_value] { condition->value() = value; });
    }
    if (events::needs().exact_order && waiting_ == Waiting::Forbidden)
      return launch_in_branches(program);
    for (size_t index : program.schedule) launch(program.steps[index]);
  }

 private:
  /// A step goes on with the branch of a dependency, unless another step already has.
  void launch_in_branches(const Program& program) {
    constexpr size_t kMostBranches = 32;
    const engine::Marker start = queue_.mark();
    std::vector<engine::Marker> ends(program.steps.size());
    std::map<size_t, size_t> branches_by_last_step;
    size_t begun = 0;
    for (size_t index : program.schedule) {
      const Step& step = program.steps[index];
      auto last = std::ranges::find_if(
          step.dependencies, [&](size_t other) { return branches_by_last_step.contains(other); });
      size_t branch = last != step.dependencies.end()
                          ? branches_by_last_step.extract(*last).mapped()
                          : begun++ % kMostBranches;
      if (branch == program.branches.size()) program.branches.emplace_back(faults_);
      engine::Queue& queue = program.branches[branch];
      if (step.dependencies.empty()) queue.wait_for(start);
      for (size_t dependency : step.dependencies) queue.wait_for(ends[dependency]);
      Launcher(queue, faults_, waiting_).launch(step);
      ends[index] = queue.mark();
      branches_by_last_step[index] = branch;
    }
    for (auto [index, branch] : branches_by_last_step) queue_.wait_for(ends[index]);
  }

  void launch(const Step& step) {
    if (step.is_enabled)
      std::visit([&](const auto& operation) { launch(operation, step); }, step.operation);
  }

  template <class Work>
  void launch(const Work& work, const Step& /*step*/) {
    enqueue(queue_, work);
  }

  void launch(const Empty& /*empty*/, const Step& /*step*/) {}
  void launch(const ChildGraph& /*child*/, const Step& step) { launch(step.bodies.front()); }
  void launch(const Allocate& allocation, const Step& /*step*/) {
    allocate_graph_memory(*allocation.block);
  }
  void launch(const Free& release, const Step& /*step*/) { free_graph_memory(*release.block); }

  void launch(const Conditional& conditional, const Step& step) {
    if (waiting_ == Waiting::Allowed) return decide(conditional, step.bodies);
    queue_.call([faults = faults_, conditional, bodies = step.bodies, before = queue_.mark()] {
      WithinStep observed(before);
      engine::Queue inner(faults);
      try {
        Launcher(inner, faults, Waiting::Allowed).decide(conditional, bodies);
      } catch (...) {
        current_failure();  // Reports it, though no call is left to return it.
        faults->raise(engine::Fault::IllegalInstruction);
      }
      inner.mark().wait();
    });
  }

  void decide(const Conditional& conditional, std::span<const Program> bodies) {
    auto read = [&] {
      queue_.mark().wait();
      return conditional.condition->value();
    };
    if (conditional.type == CU_GRAPH_COND_TYPE_WHILE) {
      while (read() != 0 && !faults_->fault()) launch(bodies.front());
      return;
    }
    size_t chosen = conditional.type == CU_GRAPH_COND_TYPE_IF ? read() == 0 : read();
    if (chosen < bodies.size()) launch(bodies[chosen]);
  }

  engine::Queue& queue_;
  std::shared_ptr<engine::FaultDomain> faults_;
  Waiting waiting_;
};

bool has_live_allocation(const Program& program) {
  return std::ranges::any_of(program.steps, [](const Step& step) {
    const auto* allocation = std::get_if<Allocate>(&step.operation);
    return allocation && allocation->block->is_live;
  });
}

/// The first thing that keeps `next` from taking the place of `current`.
CUgraphExecUpdateResultInfo compare(const Program& current, const Program& next) {
  if (current.steps.size() != next.steps.size())
    return {CU_GRAPH_EXEC_UPDATE_ERROR_TOPOLOGY_CHANGED};
  for (size_t i = 0; i < next.steps.size(); ++i) {
    const Step& was = current.steps[i];
    const Step& now = next.steps[i];
    if (was.dependencies != now.dependencies ||
        (was.operation.index() == now.operation.index() && was.bodies.size() != now.bodies.size()))
      return {CU_GRAPH_EXEC_UPDATE_ERROR_TOPOLOGY_CHANGED, now.node};
    if (was.operation.index() != now.operation.index())
      return {CU_GRAPH_EXEC_UPDATE_ERROR_NODE_TYPE_CHANGED, now.node};
    for (size_t body = 0; body < now.bodies.size(); ++body) {
      CUgraphExecUpdateResultInfo inner = compare(was.bodies[body], now.bodies[body]);
      if (inner.result != CU_GRAPH_EXEC_UPDATE_SUCCESS) return inner;
    }
  }
  return {CU_GRAPH_EXEC_UPDATE_SUCCESS};
}

void update(Program& program, Program& next);

/// The steps keep their nodes' handles, and stay enabled or disabled.
void update(Step& step, Step& next) {
  step.operation = std::move(next.operation);
  for (size_t body = 0; body < step.bodies.size(); ++body)
    update(step.bodies[body], next.bodies[body]);
}

void update(Program& program, Program& next) {
  program.conditions.swap(next.conditions);
  program.user_resources.swap(next.user_resources);
  if (!next.conditions.empty() || !next.user_resources.empty()) {
    release_when_idle(std::make_shared<Program>(
        Program{.conditions = next.conditions, .user_resources = next.user_resources}));
  }
  for (size_t i = 0; i < program.steps.size(); ++i) update(program.steps[i], next.steps[i]);
}

Step* search(Program& program, CUgraphNode node) {
  for (Step& step : program.steps) {
    if (step.node == node) return &step;
    for (Program& body : step.bodies) {
      if (Step* inner = search(body, node)) return inner;
    }
  }
  return nullptr;
}

Step& find_step(CUgraphExec executable, CUgraphNode node) {
  return required(search(find_executable(executable).program, node));
}

Step& find_switchable_step(CUgraphExec executable, CUgraphNode node) {
  Step& step = find_step(executable, node);
  ensure(type_of(step.operation) <= CU_GRAPH_NODE_TYPE_MEMSET);
  return step;
}

}  // namespace
}  // namespace heddle::driver

using namespace heddle;
using namespace heddle::driver;

CUresult cuGraphInstantiateWithFlags(CUgraphExec* executable, CUgraph graph,
                                     unsigned long long flags) {
  return call([&] {
    CUgraphExec& out = required(executable);
    if (flags & CUDA_GRAPH_INSTANTIATE_FLAG_DEVICE_LAUNCH) refuse("launching graphs from kernels");
    ensure(has_only(flags, CUDA_GRAPH_INSTANTIATE_FLAG_AUTO_FREE_ON_LAUNCH |
                               CUDA_GRAPH_INSTANTIATE_FLAG_USE_NODE_PRIORITY));
    Program program = make_program(find_graph(graph));
    auto created = create<ExecutableGraph>(&current_context());
    created->program = std::move(program);
    created->flags = flags;
    out = created->handle();
  });
}

CUresult cuGraphUpload(CUgraphExec executable, CUstream stream) {
  return call([&] {
    find_executable(executable);
    find_stream(stream);
  });
}

CUresult cuGraphLaunch(CUgraphExec executable, CUstream stream) {
  return call([&] {
    ExecutableGraph& graph = find_executable(executable);
    Stream& target = find_stream(stream);
    if (target.capture) target.capture->invalidate(CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED);
    ensure((graph.flags & CUDA_GRAPH_INSTANTIATE_FLAG_AUTO_FREE_ON_LAUNCH) ||
           !has_live_allocation(graph.program));
    engine::Queue& queue = queue_for_work(target);
    queue.wait_for(graph.last_launch);
    Launcher(queue, target.context->faults, Launcher::Waiting::Forbidden).launch(graph.program);
    graph.last_launch = queue.mark();
    if (are_launches_blocking()) wait_for(target);
  });
}

CUresult cuGraphExecDestroy(CUgraphExec executable) {
  return call([&] {
    ExecutableGraph& doomed = find_executable(executable);
    release_when_idle(share(doomed));  // Its work may still use conditions and user objects.
    withdraw(doomed);
  });
}

CUresult cuGraphExecGetFlags(CUgraphExec executable, cuuint64_t* flags) {
  return call([&] { required(flags) = find_executable(executable).flags; });
}

CUresult cuGraphExecUpdate(CUgraphExec executable, CUgraph graph,
                           CUgraphExecUpdateResultInfo* info) {
  return call([&] {
    Program& program = find_executable(executable).program;
    Program next = make_program(find_graph(graph));
    required(info) = compare(program, next);
    ensure(info->result == CU_GRAPH_EXEC_UPDATE_SUCCESS, CUDA_ERROR_GRAPH_EXEC_UPDATE_FAILURE);
    update(program, next);
  });
}

CUresult cuGraphExecNodeSetParams(CUgraphExec executable, CUgraphNode node,
                                  CUgraphNodeParams* parameters) {
  return call([&] {
    Step& step = find_step(executable, node);
    Operation operation = make_replacement(step.operation, required(parameters));
    destroy_graphs_in(operation);  // The program never sees this clone of a child graph.
    Step next = make_step(node, operation);
    ensure(next.bodies.empty() || compare(step.bodies.front(), next.bodies.front()).result ==
                                      CU_GRAPH_EXEC_UPDATE_SUCCESS);
    update(step, next);
  });
}

CUresult cuGraphNodeGetEnabled(CUgraphExec executable, CUgraphNode node, unsigned int* enabled) {
  return call([&] { required(enabled) = find_switchable_step(executable, node).is_enabled; });
}

CUresult cuGraphNodeSetEnabled(CUgraphExec executable, CUgraphNode node, unsigned int enabled) {
  return call([&] { find_switchable_step(executable, node).is_enabled = enabled != 0; });
}
