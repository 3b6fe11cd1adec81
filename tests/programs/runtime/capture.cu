// Stream capture, and each way of breaking its rules.
#include <functional>

#include "expect.h"

cudaStream_t origin, side;
cudaEvent_t event;
int* digits;

void fork_to_side() {
  EXPECT_OK(cudaEventRecord(event, origin));
  EXPECT_OK(cudaStreamWaitEvent(side, event));
}

void test_fork_and_join() {
  int* scratch = nullptr;
  int result = 0;
  cudaStreamCaptureStatus status;
  EXPECT_OK(cudaStreamBeginCapture(origin, cudaStreamCaptureModeGlobal));
  EXPECT_OK(cudaMallocAsync(&scratch, 4, origin));
  EXPECT_OK(cudaMemsetAsync(scratch, 0, 4, origin));
  fork_to_side();
  EXPECT_OK(cudaStreamIsCapturing(side, &status));
  EXPECT_EQ(status, cudaStreamCaptureStatusActive);
  append<<<1, 1, 0, side>>>(scratch, 1);
  append<<<1, 1, 0, origin>>>(digits, 2);
  EXPECT_OK(cudaEventRecord(event, side));
  EXPECT_OK(cudaStreamWaitEvent(origin, event));
  size_t count = 0;
  const cudaGraphNode_t* frontier = nullptr;
  EXPECT_OK(
      cudaStreamGetCaptureInfo(origin, &status, nullptr, nullptr, &frontier, nullptr, &count));
  EXPECT_EQ(count, 2);
  EXPECT_OK(cudaMemcpyAsync(&result, scratch, 4, cudaMemcpyDeviceToHost, origin));
  EXPECT_OK(cudaFreeAsync(scratch, origin));
  cudaGraph_t graph;
  CHECK_CUDA(cudaStreamEndCapture(origin, &graph));
  EXPECT_OK(cudaGraphGetNodes(graph, nullptr, &count));
  EXPECT_EQ(count, 6);
  EXPECT_OK(cudaGraphGetEdges(graph, nullptr, nullptr, nullptr, &count));
  EXPECT_EQ(count, 6);
  EXPECT_EQ(read(digits), 0);

  cudaGraphExec_t executable;
  CHECK_CUDA(cudaGraphInstantiate(&executable, graph, nullptr, nullptr, 0));
  EXPECT_OK(cudaGraphLaunch(executable, origin));
  EXPECT_OK(cudaGraphLaunch(executable, side));
  EXPECT_EQ(read(digits), 22);
  EXPECT_EQ(result, 1);
  EXPECT_ERROR(cudaEventQuery(event), cudaErrorInvalidValue);

  // A launch in a capturing stream.
  EXPECT_OK(cudaStreamBeginCapture(origin, cudaStreamCaptureModeGlobal));
  EXPECT_ERROR(cudaGraphLaunch(executable, origin), cudaErrorStreamCaptureUnsupported);
  EXPECT_ERROR(cudaStreamEndCapture(origin, &graph), cudaErrorStreamCaptureInvalidated);
}

/// The result of ending a capture in which `action` has run.
cudaError_t capture_with(const std::function<void()>& action,
                         cudaStreamCaptureMode mode = cudaStreamCaptureModeGlobal) {
  CHECK_CUDA(cudaStreamBeginCapture(origin, mode));
  append<<<1, 1, 0, origin>>>(digits, 1);
  action();
  cudaGraph_t graph;
  cudaError_t result = cudaStreamEndCapture(origin, &graph);
  cudaGetLastError();
  return result;
}

#define EXPECT_BREAKS(call, error) \
  EXPECT_EQ(capture_with([&] { EXPECT_EQ(call, error); }), cudaErrorStreamCaptureInvalidated)

void test_rules() {
  constexpr auto kUnsupported = cudaErrorStreamCaptureUnsupported;
  void* memory = nullptr;
  cudaGraph_t graph;
  EXPECT_BREAKS(cudaStreamSynchronize(origin), kUnsupported);
  EXPECT_BREAKS(cudaStreamQuery(origin), kUnsupported);
  EXPECT_BREAKS(cudaDeviceSynchronize(), kUnsupported);
  EXPECT_BREAKS(cudaMalloc(&memory, 4), kUnsupported);
  EXPECT_BREAKS(cudaStreamSynchronize(side), kUnsupported);
  EXPECT_BREAKS(cudaLaunchKernel((void*)append, 1, 2000, nullptr, 0, origin),
                cudaErrorInvalidValue);
  EXPECT_BREAKS(cudaMemset(digits, 0, 4), cudaErrorStreamCaptureImplicit);
  EXPECT_BREAKS(cudaMemcpy(&memory, digits, 4, cudaMemcpyDeviceToHost),
                cudaErrorStreamCaptureImplicit);
  EXPECT_BREAKS((cudaEventRecord(event, origin), cudaEventQuery(event)), cudaErrorCapturedEvent);
  EXPECT_BREAKS((cudaEventRecord(event, side), cudaStreamWaitEvent(origin, event)),
                cudaErrorStreamCaptureIsolation);
  EXPECT_BREAKS((fork_to_side(), cudaStreamEndCapture(side, &graph)),
                cudaErrorStreamCaptureUnmatched);
  EXPECT_BREAKS((cudaStreamQuery(origin), cudaMemsetAsync(digits, 0, 4, origin)),
                cudaErrorStreamCaptureInvalidated);

  EXPECT_OK(capture_with([&] { EXPECT_OK(cudaMalloc(&memory, 4)); }, cudaStreamCaptureModeRelaxed));
  EXPECT_OK(capture_with([&] { std::thread([&] { EXPECT_OK(cudaMalloc(&memory, 4)); }).join(); },
                         cudaStreamCaptureModeThreadLocal));
  EXPECT_OK(capture_with([] {
    EXPECT_EQ(cudaStreamBeginCapture(origin, cudaStreamCaptureModeGlobal), cudaErrorIllegalState);
  }));

  EXPECT_OK(capture_with([] {
    EXPECT_EQ(cudaMemcpyAsync(digits, digits, 1 << 30, cudaMemcpyDefault, origin),
              cudaErrorInvalidValue);
  }));
  EXPECT_OK(capture_with(fork_to_side));
  EXPECT_EQ(capture_with([] { fork_to_side(), append<<<1, 1, 0, side>>>(digits, 1); }),
            cudaErrorStreamCaptureUnjoined);
  EXPECT_ERROR(cudaStreamEndCapture(origin, &graph), cudaErrorIllegalState);
  EXPECT_ERROR(cudaStreamBeginCapture(nullptr, cudaStreamCaptureModeGlobal), kUnsupported);
  EXPECT_EQ(read(digits), 22);
}

int main() {
  DeviceArray<int> cell(1);
  digits = cell.data();
  CHECK_CUDA(cudaStreamCreate(&origin));
  CHECK_CUDA(cudaStreamCreate(&side));
  CHECK_CUDA(cudaEventCreate(&event));
  test_fork_and_join();
  test_rules();
  return expect::exit_status();
}
