// The device's heap, textures, graphs, values that streams wait for, and pipelines of copies.

#include <cuda.h>

#include <cassert>

#include "cases.h"

enum Mistake { kNone, kOverrun, kStale, kTwice, kForgotten, kUnwritten };

__global__ void use_scratch(int* out, Mistake mistake) {
  auto* scratch = static_cast<int*>(malloc(4 * sizeof(int)));  // heap_forgotten: leak
  int count = mistake == kOverrun ? 5 : mistake == kUnwritten ? 3 : 4;
  for (int i = 0; i < count; ++i) scratch[i] = i;  // heap_overrun: out-of-bounds
  if (mistake == kStale || mistake == kTwice) free(scratch);
  if (mistake != kTwice)
    out[TID] = scratch[3] + 1;  // heap_stale: use-after-free, heap_unwritten: uninitialized
  if (mistake != kStale && mistake != kForgotten) free(scratch);  // heap_twice: use-after-free
}
CASE(heap_overrun) { use_scratch<<<2, 32>>>(Array<int>(64), kOverrun); }
CASE(heap_stale) { use_scratch<<<2, 32>>>(Array<int>(64), kStale); }
CASE(heap_twice) { use_scratch<<<2, 32>>>(Array<int>(64), kTwice); }
CASE(heap_forgotten) { use_scratch<<<2, 32>>>(Array<int>(64), kForgotten); }
CASE(heap_unwritten) { use_scratch<<<2, 32>>>(Array<int>(64), kUnwritten); }
CASE(heap_tidy) { use_scratch<<<2, 32>>>(Array<int>(64), kNone); }

__global__ void share_scratch(int* out, bool waits) {
  __shared__ int* scratch;
  if (threadIdx.x == 0) scratch = new int[4096];
  __syncthreads();
  scratch[threadIdx.x] = 1;  // heap_race: race
  if (waits) __syncthreads();
  out[TID] = scratch[63 - threadIdx.x];
  __syncthreads();
  if (threadIdx.x == 0) delete[] scratch;
}
CASE(heap_race) { share_scratch<<<2, 64>>>(Array<int>(128), false); }
CASE(heap_reused) {
  cudaDeviceSetLimit(cudaLimitMallocHeapSize, 1 << 20);
  share_scratch<<<1024, 64>>>(Array<int>(1024 * 64), true);
}

struct Texture {
  explicit Texture(cudaResourceDesc resource) {
    cudaTextureDesc sampling = {};
    cudaCreateTextureObject(&handle, &resource, &sampling, nullptr);
  }
  Texture(float* data, size_t count)
      : Texture({cudaResourceTypeLinear,
                 {.linear = {data, cudaCreateChannelDesc<float>(), count * sizeof(float)}}}) {}
  ~Texture() { cudaDestroyTextureObject(handle); }
  operator cudaTextureObject_t() const { return handle; }

  cudaTextureObject_t handle = 0;
};

__global__ void diffuse(cudaTextureObject_t in, float* out) {
  int i = TID + 1;
  float next = tex1Dfetch<float>(in, i);  // texture_in_place: race, texture_stale: use-after-free
  out[TID] = next / 2;
}
CASE(texture_in_place) {
  Array<float> x(64);
  diffuse<<<1, 64>>>(Texture(x, 64), x);
}
CASE(texture_stale) {
  Texture texture(Array<float>(64), 64);
  diffuse<<<1, 64>>>(texture, Array<float>(64));
}
CASE(texture_beyond_its_end) {
  diffuse<<<1, 64>>>(Texture(Array<float>(64), 64), Array<float>(64));
}

__global__ void brighten(cudaTextureObject_t in, float* out) {
  out[TID] = 2 * tex2D<float>(in, TID % 8, TID / 8);  // array_half_copied: uninitialized
}
void sample_array(int rows, bool frees) {
  cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
  cudaArray_t array = nullptr;
  cudaMallocArray(&array, &format, 8, 8);  // array_forgotten: leak
  float image[64] = {};
  cudaMemcpy2DToArray(array, 0, 0, image, 32, 32, rows, cudaMemcpyHostToDevice);
  brighten<<<1, 64>>>(Texture({cudaResourceTypeArray, {.array = {array}}}), Array<float>(64));
  if (frees) cudaFreeArray(array);
}
CASE(array_half_copied) { sample_array(4, true); }
CASE(array_forgotten) { sample_array(8, false); }
CASE(array_sampled) { sample_array(8, true); }

__global__ void produce(int* x) { x[TID] = TID; }
__global__ void consume(const int* x, int* out) {
  out[TID] = x[TID] + 1;  // branches_not_joined: stream-race, value_not_awaited: stream-race
}

void launch_twice(cudaGraph_t graph, cudaStream_t stream) {
  cudaGraphExec_t executable = nullptr;
  cudaGraphInstantiate(&executable, graph);
  for (int i = 0; i < 2; ++i) cudaGraphLaunch(executable, stream);
  cudaStreamSynchronize(stream);
  cudaGraphExecDestroy(executable);
  cudaGraphDestroy(graph);
}

void capture_branches(bool joins_first) {
  Array<int> x(64), y(64), out(64);
  Stream trunk, branch;
  cudaStreamBeginCapture(trunk, cudaStreamCaptureModeGlobal);
  cudaMemsetAsync(x, 0, 256, trunk);
  branch.wait_for(trunk);
  produce<<<1, 64, 0, branch>>>(x);
  produce<<<1, 64, 0, trunk>>>(y);
  if (joins_first) trunk.wait_for(branch);
  consume<<<1, 64, 0, trunk>>>(x, out);
  trunk.wait_for(branch);
  cudaGraph_t graph = nullptr;
  cudaStreamEndCapture(trunk, &graph);
  launch_twice(graph, trunk);
}
CASE(branches_not_joined) { capture_branches(false); }
CASE(branches_joined) { capture_branches(true); }

__global__ void count_down(int* x, cudaGraphConditionalHandle goes_on) {
  cudaGraphSetConditional(goes_on, --x[3] > 0);
}
CASE(conditional_loop) {
  Array<int> x(64), out(64);
  Stream stream;
  cudaGraph_t graph = nullptr;
  cudaGraphCreate(&graph, 0);
  cudaGraphNodeParams loop = {cudaGraphNodeTypeConditional};
  cudaGraphConditionalHandleCreate(&loop.conditional.handle, graph, 1, cudaGraphCondAssignDefault);
  loop.conditional.type = cudaGraphCondTypeWhile;
  loop.conditional.size = 1;
  cudaGraphNode_t node = nullptr;
  cudaGraphAddNode(&node, graph, nullptr, nullptr, 0, &loop);
  cudaGraph_t body = loop.conditional.phGraph_out[0];
  cudaStreamBeginCaptureToGraph(stream, body, nullptr, nullptr, 0, cudaStreamCaptureModeGlobal);
  count_down<<<1, 1, 0, stream>>>(x, loop.conditional.handle);
  cudaStreamEndCapture(stream, nullptr);
  produce<<<1, 64, 0, stream>>>(x);
  launch_twice(graph, stream);
  consume<<<1, 64, 0, stream>>>(x, out);
}

void hand_over(bool waits) {
  Array<int> x(64), flag(1);
  Pinned out(64);
  Stream writer, reader;
  auto address = reinterpret_cast<CUdeviceptr>(flag.data);
  if (waits) cuStreamWaitValue32(reader, address, 1, CU_STREAM_WAIT_VALUE_EQ);
  consume<<<1, 64, 0, reader>>>(x, out.data);
  produce<<<1, 64, 0, writer>>>(x);
  cuStreamWriteValue32(writer, address, 1, 0);
  cudaStreamSynchronize(reader);
  std::printf("%d\n", out.data[3]);
}
CASE(value_not_awaited) { hand_over(false); }
CASE(value_awaited) { hand_over(true); }

void collect_results(int awaited) {
  Array<int> x(2);
  Pinned results(2);
  Stream streams[2];
  for (int i = 0; i < 2; ++i)
    cudaMemcpyAsync(results.data + i, x.data + i, sizeof(int), cudaMemcpyDefault, streams[i]);
  for (int i = 0; i < awaited; ++i) cudaStreamSynchronize(streams[i]);
  std::printf("%d\n", results.data[0]);
  std::printf("%d\n", results.data[1]);  // second_result_on_same_page: stream-race
}
CASE(second_result_on_same_page) { collect_results(1); }
CASE(both_results_awaited) { collect_results(2); }

void double_buffer(bool waits) {
  Array<int> x(128), out(128);
  Pinned staging(128);
  Stream streams[2];
  for (int round = 0; round < 4; ++round) {
    int half = round % 2 * 64;
    if (waits) cudaStreamSynchronize(streams[round % 2]);
    for (int i = 0; i < 64; ++i) staging.data[half + i] = round;  // refilled_early: stream-race
    cudaMemcpyAsync(x + half, staging.data + half, 256, cudaMemcpyDefault, streams[round % 2]);
    consume<<<1, 64, 0, streams[round % 2]>>>(x + half, out + half);
  }
}
CASE(refilled_early) { double_buffer(false); }
CASE(double_buffered) { double_buffer(true); }

CASE(earlier_failure_unseen) {
  Array<int> x(2048);
  produce<<<1, 2048>>>(x);  // earlier_failure_unseen: api-error
  if (cudaSetDevice(99) != cudaSuccess) cudaGetLastError();
}

__global__ void check_index(int limit) {
  assert(TID < limit);  // assertion_fails: api-error
}
CASE(assertion_fails) { check_index<<<1, 32>>>(31); }
