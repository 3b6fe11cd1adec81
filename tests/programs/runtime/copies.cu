// Copies and fills in one, two and three dimensions, and of symbols.
#include <algorithm>
#include <numeric>

#include "expect.h"

constexpr auto kToDevice = cudaMemcpyHostToDevice;
constexpr auto kToHost = cudaMemcpyDeviceToHost;
constexpr auto kOnDevice = cudaMemcpyDeviceToDevice;

__constant__ int table[4] = {1, 2, 3, 4};
__device__ int total;
__global__ void sum_table() { total = table[0] + table[1] + table[2] + table[3]; }

std::vector<int> sequence(size_t count) {
  std::vector<int> values(count);
  std::iota(values.begin(), values.end(), 0);
  return values;
}

void test_one_dimension() {
  constexpr size_t kCount = 700'001;  // Several pieces, and a rest.
  std::vector<int> values = sequence(kCount);
  DeviceArray<int> a(values), b(kCount);
  EXPECT_OK(cudaMemcpy(b.data(), a.data(), kCount * 4, cudaMemcpyDefault));
  EXPECT_OK(cudaMemset(b.data() + 1, 0x1ff, (kCount - 2) * 4));
  std::fill(values.begin() + 1, values.end() - 1, -1);
  EXPECT(b.to_host() == values);

  DeviceArray<int> small(4);
  int* device = small.data();
  int host[8] = {}, other[8] = {5};
  EXPECT_OK(cudaMemcpy(host, other, 4, cudaMemcpyHostToHost));
  EXPECT_EQ(host[0], 5);
  EXPECT_ERROR(cudaMemcpy(device, host, 17, kToDevice), cudaErrorInvalidValue);
  EXPECT_ERROR(cudaMemcpy(host, device + 1, 16, kToHost), cudaErrorInvalidValue);
  EXPECT_ERROR(cudaMemset(device, 0, 17), cudaErrorInvalidValue);
  EXPECT_ERROR(cudaMemset(host, 0, 4), cudaErrorInvalidValue);
  EXPECT_ERROR(cudaMemcpy(device, nullptr, 4, kToDevice), cudaErrorInvalidValue);
  EXPECT_ERROR(cudaMemcpy(nullptr, device, 4, kToHost), cudaErrorInvalidValue);
  EXPECT_ERROR(cudaMemcpy(host, device, 4, kToDevice), cudaErrorInvalidValue);
  EXPECT_ERROR(cudaMemcpy(device, host, 4, kToHost), cudaErrorInvalidValue);
  EXPECT_ERROR(cudaMemcpy(device, host, 4, kOnDevice), cudaErrorInvalidValue);
  EXPECT_ERROR(cudaMemcpy(host, device, 4, kOnDevice), cudaErrorInvalidValue);
  EXPECT_ERROR(cudaMemcpy(host, other, 4, kToDevice), cudaErrorInvalidValue);
  EXPECT_ERROR(cudaMemcpy(host, other, 4, kToHost), cudaErrorInvalidValue);
  EXPECT_OK(cudaMemcpy(device, device + 1, 4, kToDevice));
  EXPECT_OK(cudaMemcpy(device, device + 1, 4, kToHost));
  EXPECT_OK(cudaMemcpy(device, host, 4, cudaMemcpyHostToHost));
  EXPECT_OK(cudaMemcpy(nullptr, nullptr, 0, kToDevice));
  EXPECT_ERROR(cudaMemcpy(device, host, 4, cudaMemcpyKind(7)), cudaErrorInvalidMemcpyDirection);
  EXPECT_OK(cudaMemcpy(device, host, 0, cudaMemcpyKind(7)));
  EXPECT_OK(cudaMemset(nullptr, 0, 0));
  EXPECT_OK(cudaMemcpyPeer(device, 0, device + 1, 0, 4));
  EXPECT_ERROR(cudaMemcpyPeer(device, 0, device + 1, 99, 4), cudaErrorInvalidDevice);
}

void test_pageable_source_is_read_at_once() {
  DeviceArray<int> cell(1);
  cudaStream_t stream;
  CHECK_CUDA(cudaStreamCreate(&stream));
  Gate gate(stream);
  int value = 1;
  EXPECT_OK(cudaMemcpyAsync(cell.data(), &value, 4, kToDevice, stream));
  value = 2;
  gate.open();
  EXPECT_OK(cudaMemcpyAsync(&value, cell.data(), 4, kToHost, stream));
  EXPECT_EQ(value, 1);
}

void test_two_dimensions() {
  std::vector<int> image = sequence(7 * 5), back(9 * 5, -2);
  int* device = nullptr;
  size_t pitch = 0;
  CHECK_CUDA(cudaMallocPitch(&device, &pitch, 7 * 4, 5));
  EXPECT_OK(cudaMemcpy2D(device, pitch, image.data(), 7 * 4, 7 * 4, 5, kToDevice));
  EXPECT_OK(cudaMemset2D(device + 1, pitch, 0xff, 2 * 4, 3));
  EXPECT_OK(cudaMemcpy2D(back.data(), 9 * 4, device, pitch, 7 * 4, 5, kToHost));
  for (int y = 0; y < 5; ++y) {
    for (int x = 0; x < 9; ++x) {
      EXPECT_EQ(back[y * 9 + x], x >= 7 ? -2 : y < 3 && (x == 1 || x == 2) ? -1 : y * 7 + x);
    }
  }
  DeviceArray<int> packed(7 * 5);
  EXPECT_OK(cudaMemcpy2D(packed.data(), 7 * 4, device, pitch, 7 * 4, 5, kOnDevice));
  EXPECT_EQ(packed.to_host()[34], 34);
  EXPECT_ERROR(cudaMemcpy2D(device, pitch, image.data(), 4, 8, 2, kToDevice),
               cudaErrorInvalidPitchValue);
  EXPECT_ERROR(cudaMemcpy2D(device, pitch, image.data(), 4, 8, 1, kToDevice),
               cudaErrorInvalidValue);
  EXPECT_ERROR(cudaMemcpy2D(device, pitch, image.data(), 4, 4, 6, kToDevice),
               cudaErrorInvalidValue);
  EXPECT_ERROR(cudaMemcpy2D(back.data(), 4, device, pitch, 4, 2, kToDevice), cudaErrorInvalidValue);
  EXPECT_ERROR(cudaMemset2D(device, 4, 0, 8, 2), cudaErrorInvalidValue);
  EXPECT_OK(cudaMemcpy2D(device, pitch, image.data(), 4, 0, 2, kToDevice));
  EXPECT_OK(cudaMemset2D(device, pitch, 0, 4, 0));
}

void test_three_dimensions() {
  const cudaExtent whole = make_cudaExtent(4 * 4, 5, 6);
  std::vector<int> volume = sequence(4 * 5 * 6), back(volume.size());
  cudaPitchedPtr device;
  CHECK_CUDA(cudaMalloc3D(&device, whole));
  EXPECT_OK(cudaMemset3D(device, 0xff, whole));
  EXPECT_OK(cudaMemset3D(device, 0, make_cudaExtent(4, 2, 2)));

  cudaMemcpy3DParms in = {};
  in.srcPtr = make_cudaPitchedPtr(volume.data(), 4 * 4, 4, 5);
  in.srcPos = make_cudaPos(4, 0, 1);
  in.dstPtr = device;
  in.dstPos = make_cudaPos(8, 2, 3);
  in.extent = make_cudaExtent(8, 3, 2);
  in.kind = kToDevice;
  EXPECT_OK(cudaMemcpy3DAsync(&in));
  cudaMemcpy3DParms out = {};
  out.srcPtr = device;
  out.dstPtr = make_cudaPitchedPtr(back.data(), 4 * 4, 4, 5);
  out.extent = whole;
  out.kind = kToHost;
  EXPECT_OK(cudaMemcpy3D(&out));
  for (int i = 0; i < 4 * 5 * 6; ++i) {
    int x = i % 4, y = i / 4 % 5, z = i / 20;
    bool is_copied = x >= 2 && y >= 2 && (z == 3 || z == 4);
    EXPECT_EQ(back[i], is_copied ? i - 1 - 2 * 4 - 2 * 20 : x == 0 && y < 2 && z < 2 ? 0 : -1);
  }
  in.dstPos.z = 5;
  EXPECT_ERROR(cudaMemcpy3D(&in), cudaErrorInvalidValue);
  in.extent.height = 50;
  EXPECT_ERROR(cudaMemcpy3D(&in), cudaErrorInvalidPitchValue);
  out.dstPtr.pitch = 8;
  EXPECT_ERROR(cudaMemcpy3D(&out), cudaErrorInvalidPitchValue);
  out.dstPtr.ptr = nullptr;
  EXPECT_ERROR(cudaMemcpy3D(&out), cudaErrorInvalidValue);
  EXPECT_ERROR(cudaMemcpy3D(nullptr), cudaErrorInvalidValue);
}

void test_symbols() {
  int value = 30;
  EXPECT_OK(cudaMemcpyToSymbol(table, &value, 4, 8));
  sum_table<<<1, 1>>>();
  EXPECT_OK(cudaMemcpyFromSymbol(&value, total, 4));
  EXPECT_EQ(value, 37);
  void* address = nullptr;
  size_t bytes = 0;
  EXPECT_OK(cudaGetSymbolAddress(&address, total));
  EXPECT_OK(cudaMemcpyToSymbolAsync(table, address, 4, 0, kOnDevice));
  EXPECT_OK(cudaMemcpyFromSymbolAsync(&value, table, 4, 0, cudaMemcpyDefault));
  EXPECT_EQ(value, 37);
  EXPECT_OK(cudaGetSymbolSize(&bytes, table));
  EXPECT_EQ(bytes, 16);
  EXPECT_ERROR(cudaFree(address), cudaErrorInvalidValue);
  EXPECT_ERROR(cudaMemcpyToSymbol(table, &value, 4, 13), cudaErrorInvalidValue);
  EXPECT_ERROR(cudaMemcpyToSymbol(table, &value, 4, 0, kToHost), cudaErrorInvalidMemcpyDirection);
  EXPECT_ERROR(cudaMemcpyFromSymbol(&value, table, 4, 0, kToDevice),
               cudaErrorInvalidMemcpyDirection);
  EXPECT_ERROR(cudaMemcpyToSymbol(value, &value, 4), cudaErrorInvalidSymbol);
  EXPECT_ERROR(cudaMemcpyToSymbol("table", &value, 4), cudaErrorInvalidSymbol);
  EXPECT_ERROR(cudaGetSymbolAddress(&address, value), cudaErrorInvalidSymbol);
  EXPECT_ERROR(cudaMemcpy(&value, &total, 4, kToHost), cudaErrorInvalidValue);
}

int main() {
  test_one_dimension();
  test_pageable_source_is_read_at_once();
  test_two_dimensions();
  test_three_dimensions();
  test_symbols();
  return expect::exit_status();
}
