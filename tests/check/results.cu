// The host's use of results that no kernel has written. These cases need watchpoints.

#include <numeric>
#include <vector>

#include "cases.h"

constexpr int kCount = 1000;

__global__ void number(int* out) {
  if (TID < kCount) out[TID] = TID;
}

std::vector<int> download(const int* device, int count = kCount) {
  std::vector<int> host(count);
  cudaMemcpy(host.data(), device, count * sizeof(int), cudaMemcpyDefault);
  return host;
}

void sum_numbers(int blocks, int used) {
  Fresh<int> out(kCount);
  number<<<blocks, 256>>>(out.data);
  std::vector<int> host = download(out);
  long sum = 0;
  for (int i = 0; i < used; ++i) sum += host[i];  // grid_rounded_down: uninitialized
  std::printf("%ld\n", sum);
}
CASE(grid_rounded_down) { sum_numbers(kCount / 256, kCount); }
CASE(grid_rounded_up) { sum_numbers(kCount / 256 + 1, kCount); }
CASE(unwritten_tail_ignored) { sum_numbers(kCount / 256, kCount / 256 * 256); }

CASE(unwritten_result_copied) {
  std::vector<int> host = download(Fresh<int>(kCount));
  std::vector<int> twin = host;
  std::iota(host.begin(), host.end(), 0);
  std::printf("%d %zu\n", std::accumulate(host.begin(), host.end(), 0), twin.size());
}

__global__ void reverse(int* out) {
  __shared__ int tile[256];
  if (threadIdx.x < 128) tile[threadIdx.x] = 1;
  __syncthreads();
  out[TID] = tile[255 - threadIdx.x];  // undefined_copy_reaches_host: uninitialized
}
CASE(undefined_copy_reaches_host) {
  Array<int> out(256);
  reverse<<<1, 256>>>(out);
  std::vector<int> host = download(out, 256);
  std::printf("%ld\n", std::accumulate(host.begin(), host.end(), 0L));
}

struct Record {
  int key;
  double value;
};
__global__ void fill_records(Record* records) {
  records[TID].key = TID;
  records[TID].value = 1;
}
CASE(padding_reaches_host) {
  Fresh<Record> records(64);
  fill_records<<<1, 64>>>(records.data);
  Record host[64];
  cudaMemcpy(host, records, sizeof host, cudaMemcpyDefault);
  double sum = 0;
  for (Record record : host) sum += record.key * record.value;
  std::printf("%g\n", sum);
}
