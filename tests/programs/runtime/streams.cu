// The order of work within and between streams, events, and many host threads.
#include "expect.h"

cudaStream_t make_stream(unsigned flags = cudaStreamDefault) {
  cudaStream_t stream;
  CHECK_CUDA(cudaStreamCreateWithFlags(&stream, flags));
  return stream;
}

void test_legacy_stream() {
  DeviceArray<int> cells(2);
  append<<<1, 1>>>(cells.data(), 0);  // Loading a kernel can wait for the device.
  CHECK_KERNELS();
  cudaStream_t first = make_stream(), second = make_stream(),
               aloof = make_stream(cudaStreamNonBlocking);
  Gate gate(first);
  append<<<1, 1, 0, first>>>(cells.data(), 1);
  EXPECT_EQ(cudaStreamQuery(nullptr), cudaErrorNotReady);
  EXPECT_OK(cudaGetLastError());
  EXPECT_OK(cudaStreamDestroy(first));
  append<<<1, 1>>>(cells.data(), 2);
  append<<<1, 1, 0, second>>>(cells.data(), 3);
  append<<<1, 1, 0, cudaStreamLegacy>>>(cells.data(), 4);
  append<<<1, 1, 0, cudaStreamPerThread>>>(cells.data(), 5);
  append<<<1, 1, 0, aloof>>>(cells.data() + 1, 9);
  EXPECT_OK(cudaStreamSynchronize(aloof));
  EXPECT_EQ(cudaStreamQuery(second), cudaErrorNotReady);
  gate.open();
  EXPECT_EQ(read(cells.data()), 12345);
  EXPECT_EQ(read(cells.data() + 1), 9);
}

void test_events() {
  DeviceArray<int> cell(1);
  cudaStream_t a = make_stream(cudaStreamNonBlocking), b = make_stream(cudaStreamNonBlocking);
  cudaEvent_t start, stop, untimed;
  CHECK_CUDA(cudaEventCreate(&start));
  CHECK_CUDA(cudaEventCreate(&stop, cudaEventBlockingSync));
  CHECK_CUDA(cudaEventCreateWithFlags(&untimed, cudaEventDisableTiming));
  EXPECT_OK(cudaEventSynchronize(stop));
  EXPECT_OK(cudaStreamWaitEvent(b, stop));
  CHECK_KERNELS();

  float milliseconds = -1;
  EXPECT_OK(cudaEventRecord(start, a));
  Gate gate(a);
  append<<<1, 1, 0, a>>>(cell.data(), 1);
  EXPECT_OK(cudaEventRecord(stop, a));
  EXPECT_OK(cudaEventRecord(untimed, a));
  EXPECT_OK(cudaStreamWaitEvent(b, untimed));
  // The wait is for that record, not for this one.
  EXPECT_OK(cudaEventRecord(untimed, nullptr));
  append<<<1, 1, 0, b>>>(cell.data(), 2);
  EXPECT_EQ(cudaEventQuery(stop), cudaErrorNotReady);
  EXPECT_EQ(cudaEventElapsedTime(&milliseconds, start, stop), cudaErrorNotReady);
  EXPECT_OK(cudaGetLastError());
  gate.open();
  EXPECT_EQ(cell.to_host()[0], 12);
  EXPECT_OK(cudaEventElapsedTime(&milliseconds, start, stop));
  EXPECT(milliseconds > 0);

  EXPECT_ERROR(cudaEventElapsedTime(&milliseconds, start, untimed), cudaErrorInvalidResourceHandle);
  EXPECT_ERROR(cudaEventElapsedTime(nullptr, start, stop), cudaErrorInvalidValue);
  EXPECT_ERROR(cudaEventCreateWithFlags(&start, 0x80), cudaErrorInvalidValue);
  EXPECT_ERROR(cudaEventCreateWithFlags(&start, cudaEventInterprocess), cudaErrorInvalidValue);
  EXPECT_ERROR(cudaEventRecord(nullptr), cudaErrorInvalidResourceHandle);
  EXPECT_ERROR(cudaEventQuery(nullptr), cudaErrorInvalidResourceHandle);
  EXPECT_ERROR(cudaEventDestroy(nullptr), cudaErrorInvalidResourceHandle);
  EXPECT_ERROR(cudaStreamWaitEvent(a, nullptr), cudaErrorInvalidResourceHandle);
  EXPECT_ERROR(cudaStreamWaitEvent(a, stop, 8), cudaErrorInvalidValue);
}

void test_properties() {
  int least = 1, greatest = 1, priority = 1;
  unsigned flags = 9;
  cudaStream_t stream;
  EXPECT_OK(cudaDeviceGetStreamPriorityRange(&least, &greatest));
  EXPECT_EQ(least, 0);
  EXPECT_EQ(greatest, -5);
  EXPECT_OK(cudaStreamCreateWithPriority(&stream, cudaStreamNonBlocking, -100));
  EXPECT_OK(cudaStreamGetPriority(stream, &priority));
  EXPECT_EQ(priority, greatest);
  EXPECT_OK(cudaStreamGetFlags(stream, &flags));
  EXPECT_EQ(flags, cudaStreamNonBlocking);
  cudaStreamAttrValue value = {};
  value.syncPolicy = cudaSyncPolicyYield;
  EXPECT_OK(cudaStreamSetAttribute(stream, cudaStreamAttributeSynchronizationPolicy, &value));
  value = {};
  EXPECT_OK(cudaStreamGetAttribute(stream, cudaStreamAttributeSynchronizationPolicy, &value));
  EXPECT_EQ(value.syncPolicy, cudaSyncPolicyYield);
  EXPECT_ERROR(cudaStreamCreateWithFlags(&stream, 4), cudaErrorInvalidValue);
  EXPECT_ERROR(cudaStreamCreate(nullptr), cudaErrorInvalidValue);
  EXPECT_ERROR(cudaStreamDestroy(nullptr), cudaErrorInvalidResourceHandle);
  EXPECT_ERROR(cudaStreamDestroy(cudaStreamPerThread), cudaErrorInvalidResourceHandle);
  EXPECT_ERROR(cudaLaunchHostFunc(stream, nullptr, nullptr), cudaErrorInvalidValue);
}

void test_calls_from_a_callback() {
  static cudaError_t result = cudaSuccess;
  auto synchronize = [](cudaStream_t stream, cudaError_t, void*) {
    result = cudaStreamSynchronize(stream);
  };
  cudaStream_t stream = make_stream();
  EXPECT_OK(cudaStreamAddCallback(stream, synchronize, nullptr, 0));
  EXPECT_OK(cudaStreamSynchronize(stream));
  EXPECT_EQ(result, cudaErrorNotPermitted);
}

void work_on_a_thread(int digit) {
  for (int round = 0; round < 50; ++round) {
    DeviceArray<int> cell(1);
    cudaStream_t stream = make_stream();
    cudaEvent_t event;
    CHECK_CUDA(cudaEventCreate(&event));
    append<<<1, 1, 0, stream>>>(cell.data(), digit);
    EXPECT_OK(cudaEventRecord(event, stream));
    EXPECT_OK(cudaStreamDestroy(stream));
    EXPECT_OK(cudaStreamWaitEvent(cudaStreamPerThread, event));
    EXPECT_OK(cudaEventDestroy(event));
    append<<<1, 1, 0, cudaStreamPerThread>>>(cell.data(), 9);
    EXPECT_EQ(read(cell.data()), digit * 10 + 9);
  }
}

void test_many_threads() {
  std::vector<std::thread> threads;
  for (int digit = 1; digit <= 8; ++digit) threads.emplace_back(work_on_a_thread, digit);
  for (std::thread& thread : threads) thread.join();
}

int main() {
  test_legacy_stream();
  test_events();
  test_properties();
  test_many_threads();
  test_calls_from_a_callback();
  return expect::exit_status();
}
