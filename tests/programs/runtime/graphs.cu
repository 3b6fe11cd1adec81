// Building, changing and running graphs.
#include "expect.h"

cudaGraph_t make_graph() {
  cudaGraph_t graph;
  CHECK_CUDA(cudaGraphCreate(&graph, 0));
  return graph;
}

cudaGraphExec_t instantiate(cudaGraph_t graph, unsigned long long flags = 0) {
  cudaGraphExec_t executable;
  CHECK_CUDA(cudaGraphInstantiate(&executable, graph, flags));
  return executable;
}

/// The parameters of a node that appends a digit.
struct Append : cudaKernelNodeParams {
  Append(int* digits, int digit)
      : cudaKernelNodeParams{(void*)append, 1, 1, 0, arguments}, digits(digits), digit(digit) {}

  int* digits;
  int digit;
  void* arguments[2] = {&digits, &digit};
};

cudaGraphNode_t add(cudaGraph_t graph, const Append& kernel,
                    std::vector<cudaGraphNode_t> after = {}) {
  cudaGraphNode_t node;
  CHECK_CUDA(cudaGraphAddKernelNode(&node, graph, after.data(), after.size(), &kernel));
  return node;
}

int run(cudaGraphExec_t executable, int* digits) {
  EXPECT_OK(cudaMemset(digits, 0, 4));
  EXPECT_OK(cudaGraphLaunch(executable, nullptr));
  return read(digits);
}

void test_structure(int* digits) {
  cudaGraph_t graph = make_graph();
  cudaGraphNode_t last = add(graph, {digits, 3});
  cudaGraphNode_t first = add(graph, {digits, 1});
  cudaGraphNode_t middle = add(graph, {digits, 2}, {first});
  EXPECT_OK(cudaGraphAddDependencies(graph, &middle, &last, nullptr, 1));
  EXPECT_ERROR(cudaGraphAddDependencies(graph, &middle, &last, nullptr, 1), cudaErrorInvalidValue);
  EXPECT_ERROR(cudaGraphRemoveDependencies(graph, &first, &last, nullptr, 1),
               cudaErrorInvalidValue);
  EXPECT_EQ(run(instantiate(graph), digits), 123);

  cudaGraphNode_t nodes[4], twin;
  size_t count = 4;
  EXPECT_OK(cudaGraphGetRootNodes(graph, nodes, &count));
  EXPECT(count == 1 && nodes[0] == first && nodes[1] == nullptr);
  EXPECT_OK(cudaGraphNodeGetDependentNodes(middle, nodes, nullptr, &count));
  EXPECT_EQ(nodes[0], last);
  EXPECT_OK(cudaGraphGetEdges(graph, nullptr, nullptr, nullptr, &count));
  EXPECT_EQ(count, 2);

  cudaGraph_t clone;
  cudaKernelNodeParams kernel;
  CHECK_CUDA(cudaGraphClone(&clone, graph));
  CHECK_CUDA(cudaGraphNodeFindInClone(&twin, middle, clone));
  CHECK_CUDA(cudaGraphKernelNodeGetParams(twin, &kernel));
  EXPECT_EQ(kernel.func, (void*)append);  // NOLINT(bugprone-casting-through-void)
  EXPECT_EQ(*static_cast<int*>(kernel.kernelParams[1]), 2);
  Append seven(digits, 7);
  EXPECT_OK(cudaGraphKernelNodeSetParams(twin, &seven));
  EXPECT_EQ(run(instantiate(clone), digits), 173);
  EXPECT_ERROR(cudaGraphAddEmptyNode(nodes, clone, &first, 1), cudaErrorInvalidValue);

  cudaGraphExec_t executable;
  EXPECT_OK(cudaGraphAddDependencies(graph, &last, &first, nullptr, 1));
  EXPECT_ERROR(cudaGraphInstantiate(&executable, graph), cudaErrorInvalidValue);
  EXPECT_OK(cudaGraphDestroyNode(middle));
  executable = instantiate(graph);
  EXPECT_OK(cudaGraphDestroy(graph));
  EXPECT_EQ(run(executable, digits), 31);
  EXPECT_ERROR(cudaGraphLaunch(nullptr, nullptr), cudaErrorInvalidValue);
  EXPECT_ERROR(cudaGraphDestroy(nullptr), cudaErrorInvalidValue);
  seven.blockDim = 2000;
  EXPECT_ERROR(cudaGraphAddKernelNode(nodes, clone, nullptr, 0, &seven), cudaErrorInvalidValue);
}

void test_kinds_of_node(int* digits) {
  cudaGraph_t graph = make_graph(), child = make_graph();
  add(child, {digits, 5});
  int result = 0;
  cudaEvent_t event;
  CHECK_CUDA(cudaEventCreate(&event));
  cudaMemsetParams fill = {digits, 0, 4, 4, 1, 1};
  cudaHostNodeParams host = {[](void* value) { *static_cast<int*>(value) += 100; }, &result};
  cudaGraphNode_t n[6];
  EXPECT_OK(cudaGraphAddMemsetNode(&n[0], graph, nullptr, 0, &fill));
  EXPECT_OK(cudaGraphAddChildGraphNode(&n[1], graph, &n[0], 1, child));
  EXPECT_OK(cudaGraphAddEmptyNode(&n[2], graph, &n[1], 1));
  EXPECT_OK(
      cudaGraphAddMemcpyNode1D(&n[3], graph, &n[2], 1, &result, digits, 4, cudaMemcpyDeviceToHost));
  EXPECT_OK(cudaGraphAddHostNode(&n[4], graph, &n[3], 1, &host));
  EXPECT_OK(cudaGraphAddEventRecordNode(&n[5], graph, &n[4], 1, event));
  EXPECT_OK(cudaGraphDestroy(child));
  EXPECT_OK(cudaGraphLaunch(instantiate(graph), nullptr));
  EXPECT_OK(cudaEventSynchronize(event));
  EXPECT_EQ(result, 145);

  cudaGraphNodeType type;
  cudaMemcpy3DParms copy;
  EXPECT_OK(cudaGraphNodeGetType(n[5], &type));
  EXPECT_EQ(type, cudaGraphNodeTypeEventRecord);
  EXPECT_OK(cudaGraphMemcpyNodeGetParams(n[3], &copy));
  EXPECT(copy.dstPtr.ptr == &result && copy.extent.width == 4 &&
         copy.kind == cudaMemcpyDeviceToHost);
  EXPECT_ERROR(cudaGraphMemsetNodeGetParams(n[3], &fill), cudaErrorInvalidValue);
}

void test_updates(int* digits) {
  cudaGraph_t graph = make_graph(), other = make_graph();
  cudaGraphNode_t first = add(graph, {digits, 1});
  cudaGraphNode_t second = add(graph, {digits, 2}, {first});
  cudaGraphExec_t executable = instantiate(graph);
  Append eight(digits, 8);
  EXPECT_OK(cudaGraphExecKernelNodeSetParams(executable, second, &eight));
  EXPECT_EQ(run(executable, digits), 18);
  EXPECT_OK(cudaGraphNodeSetEnabled(executable, first, 0));
  EXPECT_EQ(run(executable, digits), 8);

  cudaGraphExecUpdateResultInfo info;
  cudaGraphNode_t root = add(other, {digits, 4});
  EXPECT_ERROR(cudaGraphExecUpdate(executable, other, &info), cudaErrorGraphExecUpdateFailure);
  EXPECT_EQ(info.result, cudaGraphExecUpdateErrorTopologyChanged);
  add(other, {digits, 5}, {root});
  EXPECT_OK(cudaGraphExecUpdate(executable, other, &info));
  EXPECT_EQ(run(executable, digits), 5);
  EXPECT_OK(cudaGraphNodeSetEnabled(executable, first, 1));
  EXPECT_EQ(run(executable, digits), 45);
  EXPECT_OK(cudaGraphExecDestroy(executable));
}

void test_allocation() {
  cudaGraph_t graph = make_graph(), clone;
  cudaMemAllocNodeParams allocation = {};
  allocation.poolProps.allocType = cudaMemAllocationTypePinned;
  allocation.poolProps.location = {cudaMemLocationTypeDevice, 0};
  allocation.bytesize = 1 << 20;
  cudaGraphNode_t allocate, fill;
  CHECK_CUDA(cudaGraphAddMemAllocNode(&allocate, graph, nullptr, 0, &allocation));
  int* digits = static_cast<int*>(allocation.dptr);
  cudaMemsetParams one = {digits, 0, 1, 4, 1, 1};
  EXPECT_OK(cudaGraphAddMemsetNode(&fill, graph, &allocate, 1, &one));
  add(graph, {digits, 2}, {fill});
  EXPECT_ERROR(cudaGraphClone(&clone, graph), cudaErrorNotSupported);

  cudaGraphExec_t executable = instantiate(graph);
  EXPECT_OK(cudaGraphLaunch(executable, nullptr));
  EXPECT_EQ(read(digits), 12);
  EXPECT_ERROR(cudaGraphLaunch(executable, nullptr), cudaErrorInvalidValue);
  EXPECT_OK(cudaFreeAsync(digits, nullptr));
  EXPECT_OK(cudaGraphLaunch(executable, nullptr));
  EXPECT_OK(cudaGraphExecDestroy(executable));
  EXPECT_OK(cudaGraphDestroy(graph));
  EXPECT_EQ(read(digits), 12);
  size_t bytes = 0;
  EXPECT_OK(cudaDeviceGetGraphMemAttribute(0, cudaGraphMemAttrUsedMemCurrent, &bytes));
  EXPECT(bytes >= 1 << 20);
  EXPECT_OK(cudaFree(digits));
  EXPECT_OK(cudaDeviceGraphMemTrim(0));
  EXPECT_OK(cudaDeviceGetGraphMemAttribute(0, cudaGraphMemAttrReservedMemCurrent, &bytes));
  EXPECT_EQ(bytes, 0);
}

int run_conditional(int* digits, cudaGraphConditionalNodeType type, unsigned bodies,
                    unsigned value) {
  cudaGraph_t graph = make_graph();
  cudaGraphNodeParams node = {cudaGraphNodeTypeConditional};
  CHECK_CUDA(cudaGraphConditionalHandleCreate(&node.conditional.handle, graph, value,
                                              cudaGraphCondAssignDefault));
  node.conditional.type = type;
  node.conditional.size = bodies;
  cudaGraphNode_t conditional;
  CHECK_CUDA(cudaGraphAddNode(&conditional, graph, nullptr, nullptr, 0, &node));
  for (unsigned i = 0; i < bodies; ++i) add(node.conditional.phGraph_out[i], Append(digits, i + 1));
  add(graph, {digits, 9}, {conditional});
  return run(instantiate(graph), digits);
}

void test_conditions(int* digits) {
  EXPECT_EQ(run_conditional(digits, cudaGraphCondTypeIf, 1, 0), 9);
  EXPECT_EQ(run_conditional(digits, cudaGraphCondTypeIf, 2, 0), 29);
  EXPECT_EQ(run_conditional(digits, cudaGraphCondTypeIf, 2, 5), 19);
  EXPECT_EQ(run_conditional(digits, cudaGraphCondTypeSwitch, 3, 2), 39);
  EXPECT_EQ(run_conditional(digits, cudaGraphCondTypeSwitch, 3, 3), 9);
  EXPECT_EQ(run_conditional(digits, cudaGraphCondTypeWhile, 1, 0), 9);
}

__global__ void count_to_five(int* count, cudaGraphConditionalHandle again) {
  cudaGraphSetConditional(again, ++*count < 5);
}

void test_loop(int* count) {
  cudaGraph_t graph = make_graph();
  cudaGraphNodeParams loop = {cudaGraphNodeTypeConditional};
  CHECK_CUDA(cudaGraphConditionalHandleCreate(&loop.conditional.handle, graph, 1,
                                              cudaGraphCondAssignDefault));
  loop.conditional.type = cudaGraphCondTypeWhile;
  loop.conditional.size = 1;
  cudaGraphNode_t node;
  CHECK_CUDA(cudaGraphAddNode(&node, graph, nullptr, nullptr, 0, &loop));
  CHECK_CUDA(cudaStreamBeginCaptureToGraph(cudaStreamPerThread, loop.conditional.phGraph_out[0],
                                           nullptr, nullptr, 0, cudaStreamCaptureModeGlobal));
  count_to_five<<<1, 1, 0, cudaStreamPerThread>>>(count, loop.conditional.handle);
  EXPECT_OK(cudaStreamEndCapture(cudaStreamPerThread, nullptr));
  cudaGraphExec_t executable = instantiate(graph);
  EXPECT_EQ(run(executable, count), 5);
  EXPECT_EQ(run(executable, count), 5);
}

void test_node_attributes(int* digits) {
  cudaGraph_t graph = make_graph();
  cudaGraphNode_t node = add(graph, {digits, 1});
  cudaKernelNodeAttrValue value = {};
  value.cooperative = 1;
  EXPECT_OK(cudaGraphKernelNodeSetAttribute(node, cudaKernelNodeAttributeCooperative, &value));
  value = {};
  EXPECT_OK(cudaGraphKernelNodeGetAttribute(node, cudaKernelNodeAttributeCooperative, &value));
  EXPECT_EQ(value.cooperative, 1);
  EXPECT_EQ(run(instantiate(graph), digits), 1);
}

void test_user_objects(int* digits) {
  static std::atomic<bool> is_destroyed;
  cudaGraph_t graph = make_graph();
  cudaUserObject_t object;
  add(graph, {digits, 1});
  CHECK_CUDA(cudaUserObjectCreate(
      &object, &object, [](void*) { is_destroyed = true; }, 2, cudaUserObjectNoDestructorSync));
  EXPECT_OK(cudaGraphRetainUserObject(graph, object, 1, cudaGraphUserObjectMove));
  EXPECT_OK(cudaUserObjectRelease(object));
  cudaGraphExec_t executable = instantiate(graph);
  EXPECT_OK(cudaGraphDestroy(graph));
  EXPECT_EQ(run(executable, digits), 1);
  EXPECT(!is_destroyed);
  EXPECT_OK(cudaGraphExecDestroy(executable));
  while (!is_destroyed) EXPECT_OK(cudaDeviceSynchronize());
}

int main() {
  DeviceArray<int> cell(1);
  test_structure(cell.data());
  test_kinds_of_node(cell.data());
  test_updates(cell.data());
  test_node_attributes(cell.data());
  test_user_objects(cell.data());
  test_allocation();
  test_conditions(cell.data());
  test_loop(cell.data());
  return expect::exit_status();
}
