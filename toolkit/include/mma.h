// Matrix multiplication by a whole warp: nvcuda::wmma.
#pragma once

#include "cuda_bf16.h"
#include "cuda_fp16.h"
#include "cuda_runtime.h"

#ifdef __HEDDLE_CUDA__

namespace nvcuda {
namespace wmma {

struct row_major;
struct col_major;
struct matrix_a;
struct matrix_b;
struct accumulator;
enum layout_t { mem_row_major, mem_col_major };

namespace precision {
struct tf32;
}

namespace experimental {
namespace precision {
struct s4;
struct u4;
struct b1;
}  // namespace precision
enum bmmaBitOp { bmmaBitOpXOR = 1, bmmaBitOpAND = 2 };
enum bmmaAccumulateOp { bmmaAccumulateOpPOPC = 1 };
}  // namespace experimental

/// One lane's part of a matrix. Only the shapes and types listed below are defined.
template <class Use, int M, int N, int K, class T, class Layout = void>
class fragment;

namespace details {

/// `Packing` elements share one `Storage`. The instructions see the same bytes as `Register`s.
template <class Storage, class Register, int Count, int Packing = 1>
struct Fragment {
  using element_type = Storage;
  using storage_element_type = Storage;
  enum { num_elements = Count * Packing, num_storage_elements = Count };

  struct Registers {
    Register r[Count * sizeof(Storage) / sizeof(Register)];
  };
  __device__ __forceinline__ Registers get() const {
    Registers registers;
    __builtin_memcpy(&registers, x, sizeof x);
    return registers;
  }
  __device__ __forceinline__ void set(const Registers& registers) {
    __builtin_memcpy(static_cast<void*>(x), &registers, sizeof x);
  }

  alignas(Register) Storage x[Count];
};

// The builtins' code for a layout.
template <class Layout>
struct IsColumnMajor;
template <>
struct IsColumnMajor<row_major> {
  enum { value = 0 };
};
template <>
struct IsColumnMajor<col_major> {
  enum { value = 1 };
};

}  // namespace details

#define __HEDDLE_OPERAND(Use, M, N, K, T, Memory, load, Storage, Register, ...)  \
  template <class Layout>                                                        \
  class fragment<Use, M, N, K, T, Layout>                                        \
      : public details::Fragment<Storage, Register, __VA_ARGS__> {};             \
  template <class Layout>                                                        \
  __HEDDLE_DEVICE__ void load_matrix_sync(fragment<Use, M, N, K, T, Layout>& to, \
                                          const Memory* from, unsigned stride) { \
    decltype(to.get()) loaded;                                                   \
    load(loaded.r, reinterpret_cast<const Register*>(from), stride,              \
         details::IsColumnMajor<Layout>::value);                                 \
    to.set(loaded);                                                              \
  }

#define __HEDDLE_OPERANDS(M, N, K, T, Memory, prefix, suffix, Register, a_count, b_count)          \
  __HEDDLE_OPERAND(matrix_a, M, N, K, T, Memory, prefix##_ld_a##suffix, Memory, Register, a_count) \
  __HEDDLE_OPERAND(matrix_b, M, N, K, T, Memory, prefix##_ld_b##suffix, Memory, Register, b_count)

#define __HEDDLE_ACCUMULATOR(M, N, K, T, Register, count, load, store)                           \
  template <>                                                                                    \
  class fragment<accumulator, M, N, K, T> : public details::Fragment<T, Register, count> {};     \
  __HEDDLE_DEVICE__ void load_matrix_sync(fragment<accumulator, M, N, K, T>& to, const T* from,  \
                                          unsigned stride, layout_t layout) {                    \
    decltype(to.get()) loaded;                                                                   \
    auto* address = reinterpret_cast<const Register*>(from);                                     \
    layout == mem_row_major ? load(loaded.r, address, stride, 0)                                 \
                            : load(loaded.r, address, stride, 1);                                \
    to.set(loaded);                                                                              \
  }                                                                                              \
  __HEDDLE_DEVICE__ void store_matrix_sync(T* to, const fragment<accumulator, M, N, K, T>& from, \
                                           unsigned stride, layout_t layout) {                   \
    auto stored = from.get();                                                                    \
    auto* address = reinterpret_cast<Register*>(to);                                             \
    layout == mem_row_major ? store(address, stored.r, stride, 0)                                \
                            : store(address, stored.r, stride, 1);                               \
  }

// `saturates` is 1 where the instruction has a form that clamps its sums.
#define __HEDDLE_PRODUCT(M, N, K, T, D, C, multiply, saturates)                               \
  template <class LayoutA, class LayoutB>                                                     \
  __HEDDLE_DEVICE__ void mma_sync(                                                            \
      fragment<accumulator, M, N, K, D>& d, const fragment<matrix_a, M, N, K, T, LayoutA>& a, \
      const fragment<matrix_b, M, N, K, T, LayoutB>& b,                                       \
      const fragment<accumulator, M, N, K, C>& c, bool saturate = false) {                    \
    constexpr int layouts =                                                                   \
        2 * details::IsColumnMajor<LayoutA>::value + details::IsColumnMajor<LayoutB>::value;  \
    decltype(d.get()) sums;                                                                   \
    saturate ? multiply(sums.r, a.get().r, b.get().r, c.get().r, layouts, saturates)          \
             : multiply(sums.r, a.get().r, b.get().r, c.get().r, layouts, 0);                 \
    d.set(sums);                                                                              \
    if (saturate && !saturates) details::clamp_to_finite(d.x);                                \
  }

namespace details {

__HEDDLE_DEVICE__ float largest_finite(__half) { return 65504; }
__HEDDLE_DEVICE__ float largest_finite(float) { return __FLT_MAX__; }
__HEDDLE_DEVICE__ double largest_finite(double) { return __DBL_MAX__; }
__HEDDLE_DEVICE__ double largest_finite(int) { return __INT_MAX__; }

/// An infinity becomes the largest finite value of its sign, and a NaN becomes 0.
template <class T, int Count>
__HEDDLE_DEVICE__ void clamp_to_finite(T (&values)[Count]) {
  for (T& value : values) {
    auto limit = largest_finite(value);
    decltype(limit) wide = value;
    value = wide != wide ? 0 : fmin(fmax(wide, -limit), limit);
  }
}

}  // namespace details

// The shapes for 16-bit and 8-bit operands. A lane holds a 32nd of each matrix, except that it
// holds 16 elements of any half operand.
#define __HEDDLE_SHAPE(M, N, shape)                                                             \
  __HEDDLE_ACCUMULATOR(M, N, 16, __half, int, 8, __hmma_##shape##_ld_c_f16,                     \
                       __hmma_##shape##_st_c_f16)                                               \
  __HEDDLE_ACCUMULATOR(M, N, 16, float, float, 8, __hmma_##shape##_ld_c_f32,                    \
                       __hmma_##shape##_st_c_f32)                                               \
  __HEDDLE_ACCUMULATOR(M, N, 16, int, int, 8, __imma_##shape##_ld_c, __imma_##shape##_st_c_i32) \
  __HEDDLE_OPERANDS(M, N, 16, __half, __half, __hmma_##shape, , int, 16, 16)                    \
  __HEDDLE_OPERANDS(M, N, 16, __nv_bfloat16, __nv_bfloat16, __mma_bf16_##shape, , int, M / 2,   \
                    N / 2)                                                                      \
  __HEDDLE_OPERANDS(M, N, 16, signed char, signed char, __imma_##shape, _s8, int, M / 2, N / 2) \
  __HEDDLE_OPERANDS(M, N, 16, unsigned char, unsigned char, __imma_##shape, _u8, int, M / 2,    \
                    N / 2)                                                                      \
  __HEDDLE_PRODUCT(M, N, 16, __half, __half, __half, __hmma_##shape##_mma_f16f16, 0)            \
  __HEDDLE_PRODUCT(M, N, 16, __half, __half, float, __hmma_##shape##_mma_f16f32, 0)             \
  __HEDDLE_PRODUCT(M, N, 16, __half, float, __half, __hmma_##shape##_mma_f32f16, 0)             \
  __HEDDLE_PRODUCT(M, N, 16, __half, float, float, __hmma_##shape##_mma_f32f32, 0)              \
  __HEDDLE_PRODUCT(M, N, 16, __nv_bfloat16, float, float, __mma_bf16_##shape##_mma_f32, 0)      \
  __HEDDLE_PRODUCT(M, N, 16, signed char, int, int, __imma_##shape##_mma_s8, 1)                 \
  __HEDDLE_PRODUCT(M, N, 16, unsigned char, int, int, __imma_##shape##_mma_u8, 1)
__HEDDLE_SHAPE(16, 16, m16n16k16)
__HEDDLE_SHAPE(32, 8, m32n8k16)
__HEDDLE_SHAPE(8, 32, m8n32k16)

__HEDDLE_ACCUMULATOR(16, 16, 8, float, float, 8, __mma_tf32_m16n16k8_ld_c, __mma_m16n16k8_st_c_f32)
__HEDDLE_OPERANDS(16, 16, 8, precision::tf32, float, __mma_tf32_m16n16k8, , int, 4, 4)
__HEDDLE_PRODUCT(16, 16, 8, precision::tf32, float, float, __mma_tf32_m16n16k8_mma_f32, 0)

__HEDDLE_ACCUMULATOR(8, 8, 4, double, double, 2, __dmma_m8n8k4_ld_c, __dmma_m8n8k4_st_c_f64)
__HEDDLE_OPERANDS(8, 8, 4, double, double, __dmma_m8n8k4, , double, 1, 1)
__HEDDLE_PRODUCT(8, 8, 4, double, double, double, __dmma_m8n8k4_mma_f64, 0)

// Operands of less than a byte. A is row-major, and B column-major.
#define __HEDDLE_SUB_BYTE_OPERANDS(K, type, prefix, Storage)                                     \
  __HEDDLE_OPERAND(matrix_a, 8, 8, K, experimental::precision::type, void, prefix##_ld_a_##type, \
                   Storage, int, 1, K / 4)                                                       \
  __HEDDLE_OPERAND(matrix_b, 8, 8, K, experimental::precision::type, void, prefix##_ld_b_##type, \
                   Storage, int, 1, K / 4)
__HEDDLE_ACCUMULATOR(8, 8, 32, int, int, 2, __imma_m8n8k32_ld_c, __imma_m8n8k32_st_c_i32)
__HEDDLE_SUB_BYTE_OPERANDS(32, s4, __imma_m8n8k32, int)
__HEDDLE_SUB_BYTE_OPERANDS(32, u4, __imma_m8n8k32, unsigned)
__HEDDLE_PRODUCT(8, 8, 32, experimental::precision::s4, int, int, __imma_m8n8k32_mma_s4, 1)
__HEDDLE_PRODUCT(8, 8, 32, experimental::precision::u4, int, int, __imma_m8n8k32_mma_u4, 1)
__HEDDLE_ACCUMULATOR(8, 8, 128, int, int, 2, __bmma_m8n8k128_ld_c, __bmma_m8n8k128_st_c_i32)
__HEDDLE_SUB_BYTE_OPERANDS(128, b1, __bmma_m8n8k128, unsigned)

#undef __HEDDLE_SUB_BYTE_OPERANDS
#undef __HEDDLE_SHAPE
#undef __HEDDLE_PRODUCT
#undef __HEDDLE_ACCUMULATOR
#undef __HEDDLE_OPERANDS
#undef __HEDDLE_OPERAND

__HEDDLE_DEVICE__ void bmma_sync(
    fragment<accumulator, 8, 8, 128, int>& d,
    const fragment<matrix_a, 8, 8, 128, experimental::precision::b1, row_major>& a,
    const fragment<matrix_b, 8, 8, 128, experimental::precision::b1, col_major>& b,
    const fragment<accumulator, 8, 8, 128, int>& c,
    experimental::bmmaBitOp operation = experimental::bmmaBitOpXOR,
    experimental::bmmaAccumulateOp = experimental::bmmaAccumulateOpPOPC) {
  if (operation == experimental::bmmaBitOpXOR) {
    __bmma_m8n8k128_mma_xor_popc_b1(d.x, a.get().r, b.get().r, c.x, 1);
  } else {
#if __CUDA_ARCH__ >= 800
    __bmma_m8n8k128_mma_and_popc_b1(d.x, a.get().r, b.get().r, c.x, 1);
#else
    __trap();
#endif
  }
}

template <class Storage, class Register, int Count>
__HEDDLE_DEVICE__ void fill_fragment(
    details::Fragment<Storage, Register, Count>& to,
    const typename details::Fragment<Storage, Register, Count>::element_type& value) {
#pragma unroll
  for (Storage& element : to.x) element = value;
}

template <class Storage, int Packing, class = char[Packing - 1]>
__HEDDLE_DEVICE__ void fill_fragment(details::Fragment<Storage, int, 1, Packing>& to,
                                     unsigned value) {
  constexpr unsigned kElementMask = (1u << 32 / Packing) - 1;
  to.x[0] = (value & kElementMask) * (~0u / kElementMask);
}

/// Rounds to ten bits of fraction, with ties away from zero.
__HEDDLE_DEVICE__ float __float_to_tf32(float value) {
  unsigned bits;
  asm("cvt.rna.tf32.f32 %0, %1;" : "=r"(bits) : "f"(value));
  return __builtin_bit_cast(float, bits);
}

}  // namespace wmma
}  // namespace nvcuda

#endif
