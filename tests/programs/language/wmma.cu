// nvcc: -arch=sm_80
// Each kind of fragment, on small integers, whose sums are exact in any order.
#include <mma.h>

#include "check.h"

namespace wmma = nvcuda::wmma;

/// D = A * B + 1, with A row-major and both B and D column-major.
template <int M, int N, int K, class Tag, class In, class Out>
__global__ void multiply(Out* d, const In* a, const In* b) {
  wmma::fragment<wmma::matrix_a, M, N, K, Tag, wmma::row_major> left;
  wmma::fragment<wmma::matrix_b, M, N, K, Tag, wmma::col_major> right;
  wmma::fragment<wmma::accumulator, M, N, K, Out> sums;
  wmma::load_matrix_sync(left, a, K);
  wmma::load_matrix_sync(right, b, K);
  wmma::fill_fragment(sums, 1);
  wmma::mma_sync(sums, left, right, sums);
  wmma::store_matrix_sync(d, sums, M, wmma::mem_col_major);
}

int left_at(int index) { return index * 7 % 5; }
int right_at(int index) { return index * 5 % 3; }

/// `Packing` elements share each `In`.
template <class In, int Packing>
std::vector<In> matrix(int elements, int (*at)(int)) {
  std::vector<In> values;
  for (int first = 0; first < elements; first += Packing) {
    int packed = 0;
    for (int i = 0; i < Packing; ++i) packed |= at(first + i) << (32 / Packing * i);
    values.push_back(In(packed));
  }
  return values;
}

template <int M, int N, int K, class In, class Out, class Tag = In, int Packing = 1>
void check_product() {
  DeviceArray<In> a(matrix<In, Packing>(M * K, left_at)), b(matrix<In, Packing>(N * K, right_at));
  DeviceArray<Out> d(M * N);
  multiply<M, N, K, Tag><<<1, 32>>>(d.data(), a.data(), b.data());
  std::vector<Out> result = d.to_host();
  for (int i = 0; i < M * N; ++i) {
    int expected = 1;
    for (int k = 0; k < K; ++k) expected += left_at(i % M * K + k) * right_at(i / M * K + k);
    CHECK_EQ(static_cast<float>(result[i]), expected);
  }
}

int main() {
  check_product<16, 16, 16, half, half>();
  check_product<32, 8, 16, half, float>();
  check_product<8, 32, 16, __nv_bfloat16, float>();
  check_product<32, 8, 16, unsigned char, int>();
  check_product<16, 16, 8, float, float, wmma::precision::tf32>();
  check_product<8, 8, 4, double, double>();
  check_product<8, 8, 32, int, int, wmma::experimental::precision::s4, 8>();
}
