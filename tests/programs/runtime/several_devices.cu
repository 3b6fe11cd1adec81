// HEDDLE_DEVICE_COUNT and CUDA_VISIBLE_DEVICES. Each device has its own variables and faults.
#include "expect.h"

__device__ int counter;
__global__ void count() { ++counter; }

int count_on(int device) {
  int value = 0;
  CHECK_CUDA(cudaSetDevice(device));
  count<<<1, 1>>>();
  EXPECT_OK(cudaMemcpyFromSymbol(&value, counter, sizeof value));
  return value;
}

int main() {
  setenv("HEDDLE_DEVICE", "cpu", 1);
  setenv("HEDDLE_DEVICE_COUNT", "4", 1);
  setenv("CUDA_VISIBLE_DEVICES", "2,0,7,1", 1);
  int value = 0;
  EXPECT_OK(cudaGetDeviceCount(&value));
  EXPECT_EQ(value, 2);
  EXPECT_OK(cudaDeviceGetAttribute(&value, cudaDevAttrPciBusId, 0));
  EXPECT_EQ(value, 3);
  EXPECT_EQ(count_on(0), 1);
  EXPECT_EQ(count_on(1), 1);
  EXPECT_EQ(count_on(0), 2);

  DeviceArray<int> near(1);
  cudaStream_t near_stream;
  cudaEvent_t near_event;
  CHECK_CUDA(cudaStreamCreate(&near_stream));
  CHECK_CUDA(cudaEventCreate(&near_event));
  append<<<1, 1, 0, near_stream>>>(near.data(), 1);

  CHECK_CUDA(cudaSetDevice(1));
  std::thread([&] { EXPECT_OK(cudaGetDevice(&value)); }).join();
  EXPECT_EQ(value, 0);
  DeviceArray<int> far(1);
  cudaPointerAttributes attributes;
  EXPECT_OK(cudaPointerGetAttributes(&attributes, far.data()));
  EXPECT_EQ(attributes.device, 1);
  EXPECT_OK(cudaMemcpyPeer(far.data(), 1, near.data(), 0, sizeof(int)));
  EXPECT_EQ(read(far.data()), 1);

  EXPECT_OK(cudaDeviceCanAccessPeer(&value, 1, 0));
  EXPECT_EQ(value, 1);
  EXPECT_OK(cudaDeviceEnablePeerAccess(0, 0));
  EXPECT_ERROR(cudaDeviceEnablePeerAccess(0, 0), cudaErrorPeerAccessAlreadyEnabled);
  append<<<1, 1>>>(near.data(), 2);
  EXPECT_EQ(read(near.data()), 12);
  EXPECT_OK(cudaDeviceDisablePeerAccess(0));

  count<<<1, 1, 0, near_stream>>>();
  EXPECT_EQ(cudaGetLastError(), cudaErrorInvalidResourceHandle);
  EXPECT_ERROR(cudaEventRecord(near_event), cudaErrorInvalidResourceHandle);
  EXPECT_OK(cudaStreamWaitEvent(nullptr, near_event));

  append<<<1, 1>>>(nullptr, 1);
  EXPECT_ERROR(cudaDeviceSynchronize(), cudaErrorIllegalAddress);
  EXPECT_EQ(count_on(0), 3);
  return expect::exit_status();
}
