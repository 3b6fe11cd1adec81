// Instructions whose corner cases differ from LLVM's or the host's. Operands and results are bits.
#include "cases.h"

// Each row: the PTX, which reads the 64-bit %1 and %2 (or a and b, their low halves) and writes %0
// (or d), then the operands and the result.
#define ROWS(ROW)                                                                           \
  /* Predicates, bit fields and carries */                                                  \
  ROW("setp.eq.u32 p, a, b; setp.lt.and.u32 p, a, 9, !p; selp.u32 d, 5, 6, p;", 1, 2, 5)    \
  ROW("setp.eq.u32 p, a, b; not.pred p, p; selp.u32 d, 5, 6, p;", 1, 1, 6)                  \
  ROW("setp.eq.u32 p, a, b; mov.u32 d, 5; @!p mov.u32 d, 6;", 1, 2, 6)                      \
  ROW("bfe.u32 d, a, b, 8;", 0x80000001, 31, 1)                                             \
  ROW("bfe.u32 d, a, b, 8;", 0x80000001, 32, 0)                                             \
  ROW("bfe.u32 d, a, b, 8;", 0x80000001, 255, 0)                                            \
  ROW("bfe.s32 d, a, b, 8;", 0x80000000, 31, 0xffffffff)                                    \
  ROW("bfe.s32 d, a, b, 8;", 0x80000000, 32, 0xffffffff)                                    \
  ROW("bfe.s32 d, a, b, 8;", 0x7fffffff, 255, 0)                                            \
  ROW("add.u64 %0, %1, %2;", ~0ull, 2, 1)                                                   \
  ROW("add.u64 %0, %1, %2;", 0x7fffffffffffffff, 1, 0x8000000000000000)                     \
  /* Results that are narrower than their operands */                                       \
  ROW("clz.b64 d, %1;", 0, 0, 64)                                                           \
  ROW("clz.b64 d, %1;", 1, 0, 63)                                                           \
  ROW("clz.b64 d, %1;", 1ull << 63, 0, 0)                                                   \
  ROW("popc.b64 d, %1;", 0, 0, 0)                                                           \
  ROW("popc.b64 d, %1;", 1, 0, 1)                                                           \
  ROW("popc.b64 d, %1;", 1ull << 63, 0, 1)                                                  \
  ROW("bfind.u64 d, %1;", 0, 0, 0xffffffff)                                                 \
  ROW("bfind.u64 d, %1;", 1, 0, 0)                                                          \
  ROW("bfind.u64 d, %1;", 1ull << 63, 0, 63)                                                \
  /* 1 + 2^-30, 1 - 2^-30, 2^24 + 3 and -1 / 10, in each direction */                       \
  ROW("add.rm.f32 d, a, b;", 0x3f800000, 0x30800000, 0x3f800000)                            \
  ROW("add.rp.f32 d, a, b;", 0x3f800000, 0x30800000, 0x3f800001)                            \
  ROW("add.rn.f32 d, a, b;", 0x3f800000, 0xb0800000, 0x3f800000)                            \
  ROW("add.rz.f32 d, a, b;", 0x3f800000, 0xb0800000, 0x3f7fffff)                            \
  ROW("cvt.rz.f32.u32 d, a;", 0x1000003, 0, 0x4b800001)                                     \
  ROW("cvt.rn.f32.u32 d, a;", 0x1000003, 0, 0x4b800002)                                     \
  ROW("div.rn.f64 %0, %1, %2;", 0xbff0000000000000, 0x4024000000000000, 0xbfb999999999999a) \
  ROW("div.rz.f64 %0, %1, %2;", 0xbff0000000000000, 0x4024000000000000, 0xbfb9999999999999) \
  ROW("div.rm.f64 %0, %1, %2;", 0xbff0000000000000, 0x4024000000000000, 0xbfb999999999999a) \
  ROW("div.rp.f64 %0, %1, %2;", 0xbff0000000000000, 0x4024000000000000, 0xbfb9999999999999) \
  /* Subnormals, kept and flushed in one kernel */                                          \
  ROW("mul.f32 d, a, b;", 0x100, 0x40000000, 0x200)                                         \
  ROW("mul.ftz.f32 d, a, b;", 0x100, 0x40000000, 0)                                         \
  ROW("div.rn.f32 d, a, b;", 0x100, 0x40000000, 0x80)                                       \
  ROW("div.rn.f32 d, a, b;", 0x300, 0x100, 0x40400000)                                      \
  ROW("div.rn.ftz.f32 d, a, b;", 0x100, 0x40000000, 0)                                      \
  ROW("sqrt.rn.f32 d, a;", 2, 0, 0x1a800000)                                                \
  ROW("sqrt.rn.ftz.f32 d, a;", 2, 0, 0)                                                     \
  /* NaNs and signed zeros */                                                               \
  ROW("min.f32 d, a, b;", 0x7fc00000, 0x3f800000, 0x3f800000)                               \
  ROW("max.f32 d, a, b;", 0x3f800000, 0x7fc00000, 0x3f800000)                               \
  ROW("min.f32 d, a, b;", 0, 0x80000000, 0x80000000)                                        \
  ROW("min.f32 d, a, b;", 0x80000000, 0, 0x80000000)                                        \
  ROW("max.f32 d, a, b;", 0, 0x80000000, 0)                                                 \
  ROW("max.f32 d, a, b;", 0x80000000, 0, 0)

struct Row {
  const char* text;
  u64 a, b, result;
};

#define DESCRIBE(text, a, b, result) {text, a, b, result},
constexpr Row kRows[] = {ROWS(DESCRIBE)};
constexpr int kRowCount = sizeof kRows / sizeof *kRows;

#define EXECUTE(text, ...)                                                      \
  asm volatile(                                                                 \
      "{ .reg .b32 a, b, d; .reg .b64 wide; .reg .pred p;"                      \
      "cvt.u32.u64 a, %1; cvt.u32.u64 b, %2; mov.b32 d, 0; mov.b64 %0, 0;" text \
      "cvt.u64.u32 wide, d; or.b64 %0, %0, wide; }"                             \
      : "=&l"(row->result)                                                      \
      : "l"(row->a), "l"(row->b));                                              \
  ++row;

__global__ void execute(Row* rows) {
  Row* row = rows + threadIdx.x * kRowCount;
  ROWS(EXECUTE)
}

CASE(corner_cases) {
  constexpr int kCount = 3 * kRowCount;
  Array<Row> rows(kCount, [](int i) {
    return Row{nullptr, kRows[i % kRowCount].a, kRows[i % kRowCount].b, 0xbad};
  });
  execute<<<1, 3>>>(rows);
  const auto got = rows.to_host();
  for (int i = 0; i < kCount; ++i) {
    check::equal(got[i].result, kRows[i % kRowCount].result, kRows[i % kRowCount].text, __FILE__,
                 __LINE__);
  }
}

__device__ __noinline__ float add(float x, float y) { return x + y; }

// No instruction's mode may leak into its neighbors, in a loop or through a call.
__global__ void mix_modes(u32* out, float small, float subnormal, int rounds) {
  float nearest = 1, toward_zero = 1, called = 1, flushed;
  for (int i = 0; i < rounds; ++i) {
    nearest = __fadd_rn(nearest, -small);
    toward_zero = __fadd_rz(toward_zero, -small);
    called = add(called, -small);
  }
  asm volatile("add.ftz.f32 %0, %1, %1;" : "=f"(flushed) : "f"(subnormal));
  const float results[] = {nearest, toward_zero, called, flushed, add(subnormal, subnormal)};
  for (int i = 0; i < 5; ++i) out[i] = __float_as_uint(results[i]);
}

CASE(modes_belong_to_one_instruction) {
  Array<u32> out(5);
  mix_modes<<<1, 1>>>(out, 0x1p-30f, 0x1p-149f, 4);
  const u32 want[] = {0x3f800000, 0x3f7ffffc, 0x3f800000, 0, 2};
  const auto got = out.to_host();
  for (int i = 0; i < 5; ++i) CHECK_EQ(got[i], want[i]);
}

__global__ void mark_failed_roots(const double* in, u64* out) {
  const double root = sqrt(in[threadIdx.x]);
  out[threadIdx.x] = root != root ? ~0ull : __double_as_longlong(root);
}

CASE(bits_that_look_like_a_nan_are_kept) {
  Array<double> in(2, [](int i) { return i == 0 ? -4 : 4; });
  Array<u64> out(2);
  mark_failed_roots<<<1, 2>>>(in, out);
  CHECK(out.to_host() == std::vector<u64>{~0ull, 0x4000000000000000});
}
