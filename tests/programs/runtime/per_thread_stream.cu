// nvcc: --default-stream per-thread
// Stream 0 is the thread's own: it waits for no other stream, and can be captured.
#include "expect.h"

int main() {
  DeviceArray<int> cell(1);
  append<<<1, 1>>>(cell.data(), 1);
  CHECK_KERNELS();
  cudaStream_t other;
  CHECK_CUDA(cudaStreamCreate(&other));
  Gate gate(other);
  append<<<1, 1>>>(cell.data(), 2);
  EXPECT_EQ(read(cell.data()), 12);
  EXPECT_OK(cudaStreamQuery(nullptr));
  gate.open();

  cudaGraph_t graph;
  size_t node_count = 0;
  EXPECT_OK(cudaStreamBeginCapture(nullptr, cudaStreamCaptureModeGlobal));
  EXPECT_OK(cudaMemsetAsync(cell.data(), 0, 4));
  append<<<1, 1>>>(cell.data(), 3);
  CHECK_CUDA(cudaStreamEndCapture(cudaStreamPerThread, &graph));
  EXPECT_OK(cudaGraphGetNodes(graph, nullptr, &node_count));
  EXPECT_EQ(node_count, 2);
  EXPECT_EQ(read(cell.data()), 12);
  return expect::exit_status();
}
