// The host's use of results that no kernel has written. These cases need watchpoints.

#include <sys/resource.h>
#include <unistd.h>

#include <numeric>
#include <thread>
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

struct Hit {
  int is_found;
  float distance;
  float details[20];
};
__global__ void miss(Hit* hits) { hits[TID].is_found = 0; }
CASE(unused_members_reach_host) {
  Fresh<Hit> hits(32);
  miss<<<1, 32>>>(hits.data);
  Hit host[32];
  cudaMemcpy(host, hits, sizeof host, cudaMemcpyDefault);
  double sum = 0;
  for (Hit hit : host) sum += hit.is_found != 0 ? hit.distance : 0;
  std::printf("%g\n", sum);
}

void sum_managed(bool finishes_on_host) {
  int* out = nullptr;
  cudaMallocManaged(&out, kCount * sizeof(int));
  number<<<kCount / 256, 256>>>(out);
  cudaDeviceSynchronize();
  for (int i = kCount / 256 * 256; finishes_on_host && i < kCount; ++i) out[i] = i;
  long sum = 0;
  for (int i = 0; i < kCount; ++i) sum += out[i];  // managed_tail_unwritten: uninitialized
  std::printf("%ld\n", sum);
  cudaFree(out);
}
CASE(managed_tail_unwritten) { sum_managed(false); }
CASE(managed_tail_from_host) { sum_managed(true); }

CASE(watches_end_with_their_threads) {
  const rlimit few_files = {64, 64};
  setrlimit(RLIMIT_NOFILE, &few_files);
  Fresh<int> out(kCount);
  for (int i = 0; i < 100; ++i) std::thread([&] { download(out); }).join();
  if (dup(STDOUT_FILENO) < 0) std::abort();
}
