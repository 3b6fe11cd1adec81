// The loads and stores of matrix fragments, and asynchronous copies.
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_pipeline.h>
#include <mma.h>

#include "buffers.h"

namespace wmma = nvcuda::wmma;
using Rows = wmma::row_major;
using Columns = wmma::col_major;

template <class In, class Sum, class LayoutA, class LayoutB, int m = 16, int n = 16, int k = 16,
          class Element = In>
__device__ void multiply(const In* a, const In* b, Sum* c, int stride, wmma::layout_t layout) {
  wmma::fragment<wmma::matrix_a, m, n, k, Element, LayoutA> left;
  wmma::fragment<wmma::matrix_b, m, n, k, Element, LayoutB> right;
  wmma::fragment<wmma::accumulator, m, n, k, Sum> sum;
  wmma::load_matrix_sync(left, a, stride);
  wmma::load_matrix_sync(right, b, stride);
  wmma::load_matrix_sync(sum, c, stride, layout);
  wmma::mma_sync(sum, left, right, sum);
  wmma::store_matrix_sync(c, sum, stride, layout);
}

template <class In, class Sum, class LayoutA, class LayoutB, wmma::layout_t layout, int m = 16,
          int n = 16, int k = 16, class Element = In>
__global__ void in_global(const In* a, const In* b, Sum* c, int stride) {
  multiply<In, Sum, LayoutA, LayoutB, m, n, k, Element>(a, b, c, stride, layout);
}

template <class In, class Sum, class LayoutA, class LayoutB, wmma::layout_t layout, int stride>
__global__ void in_shared() {
  extern __shared__ __align__(128) char bytes[];
  multiply<In, Sum, LayoutA, LayoutB>((In*)bytes, (In*)(bytes + 4096), (Sum*)(bytes + 8192), stride,
                                      layout);
}

__global__ void staged_multiply(const half* a, const half* b, float* c, int n) {
  __shared__ __align__(32) half as[32][40], bs[32][40];
  int row = threadIdx.x / 64 * 16, column = threadIdx.x / 32 % 2 * 16;
  wmma::fragment<wmma::accumulator, 16, 16, 16, float> sum;
  wmma::fill_fragment(sum, 0);
  for (int t = 0; t < n; t += 32) {
    for (int i = threadIdx.x; i < 1024; i += blockDim.x) {
      as[i / 32][i % 32] = a[i / 32 * n + t + i % 32];
      bs[i / 32][i % 32] = b[(t + i / 32) * n + i % 32];
    }
    __syncthreads();
    for (int k = 0; k < 32; k += 16) {
      wmma::fragment<wmma::matrix_a, 16, 16, 16, half, Rows> left;
      wmma::fragment<wmma::matrix_b, 16, 16, 16, half, Rows> right;
      wmma::load_matrix_sync(left, &as[row][k], 40);
      wmma::load_matrix_sync(right, &bs[k][column], 40);
      wmma::mma_sync(sum, left, right, sum);
    }
    __syncthreads();
  }
  wmma::store_matrix_sync(c + row * n + column, sum, n, wmma::mem_row_major);
}

template <int stride, bool transposes>
__global__ void load_matrices(unsigned* out) {
  extern __shared__ __align__(128) char bytes[];  // NOLINT(readability-redundant-declaration)
  unsigned address = __cvta_generic_to_shared(bytes + threadIdx.x * stride), r[4];
  if (transposes) {
    asm volatile("ldmatrix.sync.aligned.m8n8.x4.trans.shared.b16 {%0,%1,%2,%3}, [%4];"
                 : "=r"(r[0]), "=r"(r[1]), "=r"(r[2]), "=r"(r[3])
                 : "r"(address));
  } else {
    asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0,%1,%2,%3}, [%4];"
                 : "=r"(r[0]), "=r"(r[1]), "=r"(r[2]), "=r"(r[3])
                 : "r"(address));
  }
  out[threadIdx.x] = r[0] + r[1] + r[2] + r[3];
}

template <class T>
__global__ void copy_asynchronously(const T* in, T* out) {
  __shared__ T s[128];
  __pipeline_memcpy_async(&s[threadIdx.x], &in[global_index()], sizeof(T));
  __pipeline_commit();
  __pipeline_wait_prior(0);
  __syncthreads();
  out[global_index()] = s[127 - threadIdx.x];
}

int main() {
  Buffer a, b, c;
  constexpr auto kByRows = wmma::mem_row_major, kByColumns = wmma::mem_col_major;
  in_global<half, float, Rows, Columns, kByRows><<<1, 32>>>(a, b, c, 64);
  in_global<half, float, Rows, Rows, kByRows><<<1, 32>>>(a, b, c, 64);
  in_global<half, float, Columns, Columns, kByColumns><<<1, 32>>>(a, b, c, 64);
  in_global<half, half, Rows, Columns, kByRows><<<1, 32>>>(a, b, c, 64);
  in_global<half, half, Rows, Columns, kByColumns><<<1, 32>>>(a, b, c, 64);
  in_global<half, float, Rows, Rows, kByRows, 32, 8><<<1, 32>>>(a, b, c, 64);
  in_global<half, float, Rows, Columns, kByRows, 8, 32><<<1, 32>>>(a, b, c, 64);
  in_global<nv_bfloat16, float, Rows, Rows, kByRows><<<1, 32>>>(a, b, c, 64);
  in_global<signed char, int, Rows, Columns, kByRows><<<1, 32>>>(a, b, c, 64);
  in_global<signed char, int, Rows, Rows, kByRows><<<1, 32>>>(a, b, c, 64);
  in_global<float, float, Rows, Rows, kByRows, 16, 16, 8, wmma::precision::tf32>
      <<<1, 32>>>(a, b, c, 64);
  in_global<double, double, Rows, Columns, kByRows, 8, 8, 4><<<1, 32>>>(a, b, c, 64);
  in_shared<half, float, Rows, Columns, kByRows, 16><<<1, 32, 16384>>>();
  in_shared<half, float, Rows, Rows, kByRows, 64><<<1, 32, 16384>>>();
  in_shared<half, float, Columns, Rows, kByColumns, 72><<<1, 32, 16384>>>();
  in_shared<half, half, Rows, Rows, kByRows, 24><<<1, 32, 16384>>>();
  in_shared<signed char, int, Rows, Columns, kByRows, 32><<<1, 32, 16384>>>();
  staged_multiply<<<1, 128>>>(a, b, c, 64);
  load_matrices<16, false><<<1, 32, 4096>>>(c);
  load_matrices<64, false><<<1, 32, 4096>>>(c);
  load_matrices<32, true><<<1, 32, 4096>>>(c);
  copy_asynchronously<float><<<2, 128>>>(a, c);
  copy_asynchronously<float4><<<2, 128>>>(a, c);
  return finish();
}
