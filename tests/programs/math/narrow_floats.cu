// half, bfloat16 and the smaller formats, on the host and the device, against a model that rounds
// by searching the list of a format's values.
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_fp4.h>
#include <cuda_fp6.h>
#include <cuda_fp8.h>

#include <algorithm>
#include <limits>
#include <random>

#include "table.h"

using Exact = long double;
enum Mode { rn, rz, ru, rd };

class Model {
 public:
  // `count` codes are finite and not negative.
  Model(int fraction_bits, int bias, int count) {
    for (int code = 0; code <= count; ++code) {
      const int exponent = std::max(code >> fraction_bits, 1);
      values_.push_back(
          ldexpl(code - ((exponent - 1) << fraction_bits), exponent - bias - fraction_bits));
    }
  }

  Exact round(Exact x, Mode mode = rn) const {
    if (!std::isfinite(x)) return x;
    const Exact a = fminl(fabsl(x), values_.back());
    const size_t up = std::lower_bound(values_.begin(), values_.end(), a) - values_.begin();
    const size_t down = values_[up] == a && up + 1 < values_.size() ? up : up - 1;
    const Exact middle = (values_[up] + values_[down]) / 2;
    const bool outward =
        mode == rn ? a > middle || (a == middle && up % 2 == 0) : mode == (x < 0 ? rd : ru);
    const size_t code = outward ? up : down;
    return copysignl(code + 1 == values_.size() ? INFINITY : values_[code], x);
  }

  Exact saturate(Exact x) const {
    const Exact largest = values_.end()[-2];
    return fabsl(x) > largest ? copysignl(largest, x) : round(x);
  }

  // Any value, or a point halfway to the next one.
  Exact pick(std::mt19937_64& random) const {
    const Exact specials[] = {0, 1, 0.5, values_[1], values_.end()[-2], INFINITY, NAN};
    const size_t code = random() % (values_.size() - 1);
    const Exact magnitude = random() % 8 == 0   ? specials[random() % std::size(specials)]
                            : random() % 2 == 0 ? (values_[code] + values_[code + 1]) / 2
                                                : round(ldexpl(random(), random() % 12 - 68));
    return random() % 2 ? magnitude : -magnitude;
  }

 private:
  std::vector<Exact> values_;  // The last is where the format overflows.
};

// a, b and c are values of the format. f and d lie on or beside its ties.
struct Input {
  float a, b, c, f;
  double d;
  long long n;
};

std::vector<Input> make_inputs(const Model& model) {
  std::mt19937_64 random(1);
  const auto value = [&] { return float(model.round(model.pick(random))); };
  const auto nudge = [&](double step) { return 1 + step * (int(random() % 3) - 1); };
  std::vector<Input> inputs(4000);
  for (Input& in : inputs) {
    in = {value(),
          value(),
          value(),
          float(model.pick(random) * nudge(0x1p-22)),
          double(model.pick(random) * nudge(0x1p-50)),
          (static_cast<long long>(random() & ~0ull << 55) >> random() % 64) ^ int(random() % 2)};
  }
  return inputs;
}

template <class Integer>
Integer to_integer(Exact x, Mode mode) {
  using Limits = std::numeric_limits<Integer>;
  if (std::isnan(x)) return Integer(1ull << 63);
  x = mode == rn ? rintl(x) : mode == rz ? truncl(x) : mode == ru ? ceill(x) : floorl(x);
  return Integer(std::clamp(x, Exact(Limits::min()), Exact(Limits::max())));
}

// An addend far below the product could vanish even from a long double, and yet break a tie.
Exact fused(Exact a, Exact b, Exact c) {
  const Exact least = fabsl(a * b) * 0x1p-40L;
  return a * b + (c != 0 && fabsl(c) < least && std::isfinite(least) ? copysignl(least, c) : c);
}

Exact unit_range(Exact x) { return x > 0 ? fminl(x, 1) : 0; }
Exact smaller(Exact a, Exact b) { return a == b ? (std::signbit(a) ? a : b) : fminl(a, b); }

// `call` sees the input's a, b and c as Numbers, and the Pairs p = (a, b) and q = (b, c).
#define AS_NUMBERS(call)                    \
  (Input in) {                              \
    const Number a(in.a), b(in.b), c(in.c); \
    const Pair p(a, b), q(b, c);            \
    (void)p, (void)q;                       \
    return call;                            \
  }
#define COMPARE(side, call, got, expected)                         \
  compare(                                                         \
      side #call, inputs.size(), [&](size_t i) { return got; },    \
      [&](size_t i) {                                              \
        const Input& in = inputs[i];                               \
        [[maybe_unused]] const Exact a = in.a, b = in.b, c = in.c; \
        return expected;                                           \
      });
#define ON_DEVICE(Result, call, expected)                                               \
  {                                                                                     \
    const auto got =                                                                    \
        on_device<Result>(inputs, [] __device__ AS_NUMBERS(static_cast<Result>(call))); \
    COMPARE("device ", call, got[i], expected)                                          \
  }
#define EVERYWHERE(Result, call, expected) \
  ON_DEVICE(Result, call, expected)        \
  COMPARE("host ", call, [] AS_NUMBERS(static_cast<Result>(call))(inputs[i]), expected)

#define CONVERSIONS(word, mode)                                                     \
  EVERYWHERE(float, __float2##word##_##mode(in.f), model.round(in.f, mode))         \
  EVERYWHERE(float, __int2##word##_##mode(int(in.n)), model.round(int(in.n), mode)) \
  EVERYWHERE(float, __ll2##word##_##mode(in.n), model.round(in.n, mode))            \
  ON_DEVICE(int, __##word##2int_##mode(a), to_integer<int>(a, mode))                \
  ON_DEVICE(unsigned short, __##word##2ushort_##mode(a), to_integer<unsigned short>(a, mode))

// clang-format off
#define CHECK_FAMILY(word)                                                                         \
  const std::vector<Input> inputs = make_inputs(model);                                            \
  CONVERSIONS(word, rn)                                                                            \
  CONVERSIONS(word, rz)                                                                            \
  CONVERSIONS(word, ru)                                                                            \
  CONVERSIONS(word, rd)                                                                            \
  EVERYWHERE(float, Number(in.d), model.round(in.d))                                               \
  EVERYWHERE(float, Number(size_t(in.n)), model.round(size_t(in.n)))                               \
  EVERYWHERE(long long, a, to_integer<long long>(a, rz))                                           \
  EVERYWHERE(signed char, a, to_integer<signed char>(a, rz))                                       \
  EVERYWHERE(float, a + b, model.round(a + b))                                                     \
  EVERYWHERE(float, (p - q).y, model.round(b - c))                                                 \
  EVERYWHERE(float, __hmul2_rn(p, q).x, model.round(a * b))                                        \
  EVERYWHERE(float, a / b, model.round(a / b))                                                     \
  EVERYWHERE(float, __habs2(-p).y, fabsl(b))                                                       \
  EVERYWHERE(float, __hsub_sat(a, b), unit_range(model.round(a - b)))                              \
  EVERYWHERE(float, __hmin(a, b), smaller(a, b))                                                   \
  EVERYWHERE(float, __hmax2_nan(p, q).y, std::isunordered(b, c) ? NAN : -smaller(-b, -c))          \
  EVERYWHERE(int, (a < b) + 2 * (a != b) + 4 * __hgeu(a, b) + 8 * __hne(a, b),                     \
             (a < b) + 2 * (a != b) + 4 * !(a < b) + 8 * std::islessgreater(a, b))                 \
  EVERYWHERE(unsigned, __hle2_mask(p, q), (a <= b) * 0xffffu + (b <= c) * 0xffff0000u)             \
  EVERYWHERE(float, __hgt2(p, q).y, b > c)                                                         \
  EVERYWHERE(int, __hisinf(a) + 3 * __hisnan(a),                                                   \
             std::isnan(a) ? 3 : (a == INFINITY) - (a == -INFINITY))                               \
  EVERYWHERE(float, __high2float(__lows2##word##2(p, __lowhigh2highlow(q))), c)                    \
  ON_DEVICE(float, __hfma(a, b, c), model.round(fused(a, b, c)))                                   \
  ON_DEVICE(float, __hfma2_sat(p, q, p).y, unit_range(model.round(fused(b, c, b))))                \
  ON_DEVICE(float, __hfma_relu(a, b, c), fused(a, b, c) <= 0 ? 0 : model.round(fused(a, b, c)))    \
  ON_DEVICE(float, __hcmadd(p, q, q).x, model.round(fused(-b, c, model.round(fused(a, b, b)))))    \
  ON_DEVICE(float, h2floor(p).y, floorl(b))                                                        \
  ON_DEVICE(float, hsqrt(a), model.round(sqrtl(a)))                                                \
  ON_DEVICE(float, hlog2(a), model.round(log2l(a)))
// clang-format on

void check_half() {
  using Number = half;
  using Pair = half2;
  const Model model(10, 15, 0x7c00);
  CHECK_FAMILY(half)
}

void check_bfloat16() {
  using Number = nv_bfloat16;
  using Pair = nv_bfloat162;
  const Model model(7, 127, 0x7f80);
  CHECK_FAMILY(bfloat16)
}

#define CHECK_FP8(name, format, overflow)                                                     \
  const std::vector<Input> inputs = make_inputs(model);                                       \
  EVERYWHERE(float, __nv_fp8_##name(in.f), model.saturate(in.f))                              \
  EVERYWHERE(float, __nv_fp8_##name(in.d), model.saturate(in.d))                              \
  EVERYWHERE(int, __nv_fp8_##name(in.n), int(model.saturate(in.n)))                           \
  EVERYWHERE(float, half2(__nv_fp8x2_##name(p)).y, model.saturate(b))                         \
  EVERYWHERE(float, float4(__nv_fp8x4_##name(p, q)).w, model.saturate(c))                     \
  EVERYWHERE(                                                                                 \
      float,                                                                                  \
      half(__nv_cvt_fp8_to_halfraw(__nv_cvt_float_to_fp8(in.f, __NV_NOSAT, format), format)), \
      std::isinf(model.round(in.f)) ? overflow : model.round(in.f))

void check_fp8() {
  using Number = half;
  using Pair = half2;
  {
    const Model model(3, 7, 0x7f);
    CHECK_FP8(e4m3, __NV_E4M3, NAN)
  }
  {
    const Model model(2, 15, 0x7c);
    CHECK_FP8(e5m2, __NV_E5M2, copysignl(INFINITY, in.f))
  }
  const std::vector<Input> inputs = make_inputs(Model(7, 127, 0x7f80));
  EVERYWHERE(
      float, __nv_fp8_e8m0(in.f),
      exp2l(std::isnan(in.f) ? NAN : std::clamp<Exact>(ceill(log2l(fabsl(in.f))), -127, 127)))
}

// These have no NaN, and take it to their largest number.
#define CHECK_SMALL(family, name, format, ...)                                                   \
  {                                                                                              \
    const Model model(__VA_ARGS__);                                                              \
    const std::vector<Input> inputs = make_inputs(model);                                        \
    const auto number = [](Exact x) { return std::isnan(x) ? INFINITY : x; };                    \
    EVERYWHERE(float, __nv_##family##_##name(in.d), model.saturate(number(in.d)))                \
    EVERYWHERE(float, float4(__nv_##family##x4_##name(p, q)).w, model.saturate(number(c)))       \
    EVERYWHERE(                                                                                  \
        float,                                                                                   \
        half2(__nv_cvt_##family##x2_to_halfraw2(                                                 \
                  __nv_cvt_float2_to_##family##x2({in.a, in.f}, format, cudaRoundZero), format)) \
            .y,                                                                                  \
        model.saturate(model.round(number(in.f), rz)))                                           \
  }

void check_fp6_and_fp4() {
  using Number = half;
  using Pair = half2;
  CHECK_SMALL(fp6, e2m3, __NV_E2M3, 3, 1, 32)
  CHECK_SMALL(fp6, e3m2, __NV_E3M2, 2, 3, 32)
  CHECK_SMALL(fp4, e2m1, __NV_E2M1, 1, 1, 8)
}

template <class Number, class Pair>
__global__ void cooperate(Pair* sums) {
  __shared__ volatile Number shared[32];
  shared[threadIdx.x] = Number(threadIdx.x % 4);
  __syncwarp();
  Number mine = shared[threadIdx.x ^ 1];
  const Pair neighbor = __shfl_down_sync(~0u, Pair(mine, Number(0.5f)), 1, 4);
  atomicAdd(sums, neighbor);
  atomicAdd(&sums[1].y, ++mine - __shfl_xor_sync(~0u, __ldg(&sums[2].x), 1));
}

template <class Number, class Pair>
void check_cooperation() {
  const DeviceArray<Pair> device(3);
  cooperate<Number><<<2, 32>>>(device.data());
  const std::vector<Pair> sums = device.to_host();
  const float got[] = {sums[0].x, sums[0].y, sums[1].x, sums[1].y};
  const float expected[] = {16 * (0 + 3 + 2 + 2), 32, 0, 16 * (1 + 2 + 3 + 4)};
  compare(
      "shuffles and atomics", 4, [&](size_t i) { return got[i]; },
      [&](size_t i) { return expected[i]; });
}

int main() {
  check_half();
  check_bfloat16();
  check_fp8();
  check_fp6_and_fp4();
  check_cooperation<half, half2>();
  check_cooperation<nv_bfloat16, nv_bfloat162>();
  return mismatches != 0;
}
