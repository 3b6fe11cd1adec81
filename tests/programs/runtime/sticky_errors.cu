// After a kernel faults, every call that needs its context fails.
#include "expect.h"

int main() {
  constexpr cudaError_t kFault = cudaErrorIllegalAddress;
  int* cell = nullptr;
  int host = 0;
  cudaStream_t stream;
  cudaEvent_t event;
  CHECK_CUDA(cudaMalloc(&cell, sizeof *cell));
  CHECK_CUDA(cudaStreamCreate(&stream));
  CHECK_CUDA(cudaEventCreate(&event));

  append<<<1, 1, 0, stream>>>(nullptr, 1);
  EXPECT_EQ(cudaDeviceSynchronize(), kFault);
  EXPECT_EQ(cudaPeekAtLastError(), kFault);
  EXPECT_EQ(cudaGetLastError(), kFault);
  EXPECT_OK(cudaGetLastError());
  std::thread([&] {
    EXPECT_OK(cudaGetLastError());
    EXPECT_EQ(cudaDeviceSynchronize(), kFault);
  }).join();

  void* other = nullptr;
  EXPECT_ERROR(cudaMalloc(&other, 4), kFault);
  EXPECT_ERROR(cudaMallocHost(&other, 4), kFault);
  EXPECT_ERROR(cudaMemcpy(&host, cell, 4, cudaMemcpyDeviceToHost), kFault);
  EXPECT_ERROR(cudaMemset(cell, 0, 4), kFault);
  EXPECT_ERROR(cudaFree(cell), kFault);
  EXPECT_ERROR(cudaFree(nullptr), kFault);
  EXPECT_ERROR(cudaStreamQuery(stream), kFault);
  EXPECT_ERROR(cudaStreamSynchronize(stream), kFault);
  EXPECT_ERROR(cudaEventRecord(event), kFault);
  EXPECT_ERROR(cudaEventQuery(event), kFault);
  EXPECT_ERROR(cudaEventDestroy(event), kFault);
  EXPECT_ERROR(cudaStreamDestroy(stream), kFault);
  append<<<1, 1>>>(cell, 1);
  EXPECT_EQ(cudaGetLastError(), kFault);

  cudaDeviceProp properties;
  EXPECT_OK(cudaGetDeviceCount(&host));
  EXPECT_OK(cudaGetDevice(&host));
  EXPECT_OK(cudaSetDevice(0));
  EXPECT_OK(cudaGetDeviceProperties(&properties, 0));

  EXPECT_OK(cudaDeviceReset());
  EXPECT_OK(cudaGetLastError());
  EXPECT_ERROR(cudaMalloc(&cell, sizeof *cell), cudaErrorDevicesUnavailable);
  return expect::exit_status();
}
