// stream-race, leak and api-error.

#include "cases.h"

__global__ void produce(int* x) { x[TID] = TID; }
__global__ void consume(const int* x, int* out) {
  out[TID] = x[TID] + 1;  // unordered_kernels: stream-race, nonblocking_stream: stream-race
}

void produce_and_consume(bool is_ordered) {
  Array<int> x(64), out(64);
  Stream first, second;
  produce<<<1, 64, 0, first>>>(x);
  if (is_ordered) second.wait_for(first);
  consume<<<1, 64, 0, second>>>(x, out);
}
CASE(unordered_kernels) { produce_and_consume(false); }
CASE(kernels_ordered_by_event) { produce_and_consume(true); }

void after_default_stream(unsigned flags) {
  Array<int> x(64), out(64);
  Stream stream(flags);
  cudaDeviceSynchronize();
  produce<<<1, 64>>>(x);
  consume<<<1, 64, 0, stream>>>(x, out);
}
CASE(nonblocking_stream) { after_default_stream(cudaStreamNonBlocking); }
CASE(blocking_stream) { after_default_stream(cudaStreamDefault); }

CASE(work_outlives_its_stream) {
  Array<int> x(64), out(64);
  cudaDeviceSynchronize();
  produce<<<1, 64, 0, Stream(cudaStreamNonBlocking)>>>(x);
  cudaDeviceSynchronize();
  consume<<<1, 64>>>(x, out);
}

CASE(streams_share_halves) {
  Array<int> x(128);
  Pinned host(128);
  Stream streams[2];
  for (int i = 0; i < 2; ++i) {
    cudaMemcpyAsync(x.data + 64 * i, host.data + 64 * i, 256, cudaMemcpyDefault, streams[i]);
    produce<<<1, 64, 0, streams[i]>>>(x.data + 64 * i);
    cudaMemcpyAsync(host.data + 64 * i, x.data + 64 * i, 256, cudaMemcpyDefault, streams[i]);
  }
  for (int i = 0; i < 2; ++i) {
    cudaStreamSynchronize(streams[i]);
    std::printf("%d\n", host.data[64 * i]);
  }
}

void upload_and_consume(bool is_ordered) {
  Array<int> x(64), out(64);
  int pageable[64] = {};
  Stream copies, kernels;
  cudaMemcpyAsync(x, pageable, 256, cudaMemcpyDefault, copies);  // early_kernel: stream-race
  if (is_ordered) cudaStreamSynchronize(copies);
  consume<<<1, 64, 0, kernels>>>(x, out);
}
CASE(early_kernel) { upload_and_consume(false); }
CASE(kernel_follows_copy) { upload_and_consume(true); }

CASE(early_copy) {
  Array<int> x(64);
  Pinned host(64);
  Stream copies, kernels;
  produce<<<1, 64, 0, kernels>>>(x);
  cudaMemcpyAsync(host.data, x, 256, cudaMemcpyDefault, copies);  // early_copy: stream-race
}

void download(bool waits) {
  Array<int> x(64);
  Pinned host(64);
  Stream stream;
  cudaMemcpyAsync(host.data, x, 256, cudaMemcpyDefault, stream);
  while (waits && cudaStreamQuery(stream) == cudaErrorNotReady) continue;
  std::printf("%d\n", host.data[5]);  // read_before_copy_ends: stream-race
}
CASE(read_before_copy_ends) { download(false); }
CASE(read_after_query) { download(true); }

void upload(bool overwrites) {
  Array<int> x(4096);
  Pinned host(4096);
  cudaMemcpyAsync(x, host.data, 4096 * sizeof(int), cudaMemcpyDefault);
  std::printf("%d\n", host.data[7]);
  if (overwrites) host.data[2000] = 1;  // source_reused_early: stream-race
}
CASE(source_reused_early) { upload(true); }
CASE(source_only_read) { upload(false); }

void read_managed(int index) {
  int* x = nullptr;
  cudaMallocManaged(&x, 128 * sizeof(int));
  std::memset(x, 0, 128 * sizeof(int));
  produce<<<1, 64>>>(x);
  std::printf("%d\n", x[index]);  // managed_read_early: stream-race
  cudaFree(x);
}
CASE(managed_read_early) { read_managed(3); }
CASE(managed_read_elsewhere) { read_managed(100); }

__managed__ int answer;
__global__ void find_answer() { answer = 42; }
void read_variable(bool waits) {
  find_answer<<<1, 1>>>();
  if (waits) cudaDeviceSynchronize();
  std::printf("%d\n", answer);  // variable_read_early: stream-race
}
CASE(variable_read_early) { read_variable(false); }
CASE(variable_awaited) { read_variable(true); }

__global__ void wait_for_host(volatile int* flag) {
  while (*flag == 0) continue;
}
CASE(host_sets_flag) {
  Pinned flag(1);
  wait_for_host<<<1, 1>>>(flag.data);
  *static_cast<volatile int*>(flag.data) = 1;
}

void allocate_twice(bool frees_each) {
  int* x = nullptr;
  for (int i = 0; i < 2; ++i) {
    if (frees_each) cudaFree(x);
    cudaMalloc(&x, 256);  // pointer_overwritten: leak
  }
  cudaFree(x);
}
CASE(pointer_overwritten) { allocate_twice(false); }
CASE(freed_in_loop) { allocate_twice(true); }
CASE(pinned_left_to_reset) {
  int* x = nullptr;
  cudaMallocHost(&x, 256);  // pinned_left_to_reset: leak
  cudaDeviceReset();
}
struct Cache {
  ~Cache() { cudaFree(data); }
  int* data = nullptr;
} cache;
CASE(freed_by_static_destructor) { cudaMalloc(&cache.data, 256); }

CASE(launch_ignored) {
  Array<int> x(2048);
  produce<<<1, 2048>>>(x);  // launch_ignored: api-error
}
CASE(launch_retried) {
  Array<int> x(2048);
  produce<<<1, 2048>>>(x);
  if (cudaGetLastError() != cudaSuccess) produce<<<2, 1024>>>(x);
}
CASE(launch_error_cleared_unseen) {
  Array<int> x(2048);
  produce<<<1, 2048>>>(x);  // launch_error_cleared_unseen: api-error
  cudaGetLastError();
}

void time_kernel(bool waits) {
  Array<int> x(64);
  cudaEvent_t start = nullptr, end = nullptr;
  cudaEventCreate(&start);
  cudaEventCreate(&end);
  cudaEventRecord(start);
  produce<<<1, 64>>>(x);
  cudaEventRecord(end);
  if (waits) cudaEventSynchronize(end);
  float milliseconds = 0;
  cudaEventElapsedTime(&milliseconds, start, end);  // timed_too_early: api-error
}
CASE(timed_too_early) { time_kernel(false); }
CASE(timed_after_wait) { time_kernel(true); }

CASE(too_long) {
  Array<int> x(16);
  int host[64] = {};
  cudaMemcpy(x, host, 256, cudaMemcpyDefault);  // too_long: api-error, too_long: out-of-bounds
}
CASE(freed_twice) {
  int* x = Array<int>(16);
  cudaFree(x);  // freed_twice: api-error, freed_twice: use-after-free
}
CASE(allocation_ignored) {
  int* x = nullptr;
  cudaMalloc(&x, size_t{1} << 50);  // allocation_ignored: api-error
}
CASE(allocation_retried) {
  int* x = nullptr;
  if (cudaMalloc(&x, size_t{1} << 50) != cudaSuccess) cudaMalloc(&x, 256);
  cudaFree(x);
}
