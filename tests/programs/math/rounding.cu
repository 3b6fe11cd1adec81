// The intrinsics that name a rounding mode agree with the host's arithmetic in that mode, the
// conversions saturate, and the approximate intrinsics keep CUDA's bounds.
#include <cfenv>
#include <limits>
#include <random>

#include "table.h"

struct Input {
  float a, b, c;
  double x, y, z;
  long long n;
};

std::vector<Input> make_inputs() {
  const double edges[] = {0,      0.5,    1,      1.5,    2.5,    1e-40, 5e-324,  0x1.000001p0,
                          0x1p31, 0x1p32, 0x1p63, 0x1p64, 3.4e38, 1e300, INFINITY};
  std::mt19937_64 random(1);
  const auto number = [&] {
    const double magnitude = random() % 4 == 0
                                 ? edges[random() % std::size(edges)]
                                 : std::ldexp(double(random()), int(random() % 80) - 75);
    return random() % 2 ? magnitude : -magnitude;
  };
  std::vector<Input> inputs(2000);
  for (Input& in : inputs) {
    in = {float(number()),
          float(number()),
          float(number()),
          number(),
          number(),
          number(),
          static_cast<long long>(random()) >> random() % 64};
  }
  return inputs;
}

template <class Integer>
Integer saturated(long double x) {
  using Limits = std::numeric_limits<Integer>;
  return x >= static_cast<long double>(Limits::max()) ? Limits::max()
         : x <= Limits::min()                         ? Limits::min()
                                                      : Integer(rintl(x));
}

// The volatile operands and result keep the host's arithmetic between the changes of mode.
#define CHECK_MODE(mode, call, expected)                                                  \
  {                                                                                       \
    using Result = std::decay_t<decltype(expected)>;                                      \
    const auto got = on_device<Result>(inputs, [] __device__(Input in) { return call; }); \
    compare(                                                                              \
        #call, inputs.size(), [&](size_t i) { return got[i]; },                           \
        [&](size_t i) {                                                                   \
          const volatile Input& in = inputs[i];                                           \
          std::fesetround(mode);                                                          \
          const volatile Result result = expected;                                        \
          std::fesetround(FE_TONEAREST);                                                  \
          return Result(result);                                                          \
        });                                                                               \
  }
#define CHECK_MODES(name, arguments, expected)             \
  CHECK_MODE(FE_TONEAREST, name##_rn arguments, expected)  \
  CHECK_MODE(FE_TOWARDZERO, name##_rz arguments, expected) \
  CHECK_MODE(FE_UPWARD, name##_ru arguments, expected)     \
  CHECK_MODE(FE_DOWNWARD, name##_rd arguments, expected)

// Exact in long double, so that only the conversion to the result's type rounds.
long double exactly(long double x) {
  const volatile long double kept = x;
  return kept;
}

void check_rounding_modes() {
  using Unsigned64 = unsigned long long;
  const std::vector<Input> inputs = make_inputs();
  [[maybe_unused]] const Input in = {};  // Only for the types of expressions.
  CHECK_MODES(__fadd, (in.a, in.b), in.a + in.b)
  CHECK_MODES(__fsub, (in.a, in.b), in.a - in.b)
  CHECK_MODES(__fmul, (in.a, in.b), in.a * in.b)
  CHECK_MODES(__fdiv, (in.a, in.b), in.a / in.b)
  CHECK_MODES(__frcp, (in.a), 1 / in.a)
  CHECK_MODES(__fsqrt, (in.a), sqrtf(in.a))
  CHECK_MODES(__fmaf, (in.a, in.b, in.c), fmaf(in.a, in.b, in.c))
  CHECK_MODES(__dadd, (in.x, in.y), in.x + in.y)
  CHECK_MODES(__dsub, (in.x, in.y), in.x - in.y)
  CHECK_MODES(__dmul, (in.x, in.y), in.x * in.y)
  CHECK_MODES(__ddiv, (in.x, in.y), in.x / in.y)
  CHECK_MODES(__drcp, (in.x), 1 / in.x)
  CHECK_MODES(__dsqrt, (in.x), sqrt(in.x))
  CHECK_MODES(__fma, (in.x, in.y, in.z), fma(in.x, in.y, in.z))
  CHECK_MODES(__float2int, (in.a), saturated<int>(in.a))
  CHECK_MODES(__float2uint, (in.a), saturated<unsigned>(in.a))
  CHECK_MODES(__float2ll, (in.a), saturated<long long>(in.a))
  CHECK_MODES(__float2ull, (in.a), saturated<Unsigned64>(in.a))
  CHECK_MODES(__double2int, (in.x), saturated<int>(in.x))
  CHECK_MODES(__double2uint, (in.x), saturated<unsigned>(in.x))
  CHECK_MODES(__double2ll, (in.x), saturated<long long>(in.x))
  CHECK_MODES(__double2ull, (in.x), saturated<Unsigned64>(in.x))
  CHECK_MODES(__double2float, (in.x), float(in.x))
  CHECK_MODES(__int2float, (int(in.n)), float(exactly(int(in.n))))
  CHECK_MODES(__uint2float, (unsigned(in.n)), float(exactly(unsigned(in.n))))
  CHECK_MODES(__ll2float, (in.n), float(exactly(in.n)))
  CHECK_MODES(__ull2float, (in.n), float(exactly(Unsigned64(in.n))))
  CHECK_MODES(__ll2double, (in.n), double(exactly(in.n)))
  CHECK_MODES(__ull2double, (in.n), double(exactly(Unsigned64(in.n))))
  CHECK_MODE(FE_TONEAREST, __frsqrt_rn(in.a), float(1 / sqrtl(in.a)))
  CHECK_MODE(FE_TONEAREST, __saturatef(in.a), in.a > 1 ? 1 : in.a > 0 ? +in.a : 0)
  CHECK_MODE(FE_TONEAREST, llrint(in.x), saturated<long long>(in.x))
  CHECK_MODE(FE_TONEAREST, llroundf(in.a), saturated<long long>(roundf(in.a)))
}

// Within `bound`, which may depend on x and on the exact result y.
#define CHECK_NEAR(call, expected, low, high, bound)                                     \
  {                                                                                      \
    std::vector<float> inputs;                                                           \
    for (int i = 0; i <= 2000; ++i) inputs.push_back(low + (high - low) * (i / 2000.0)); \
    const auto got = on_device<float>(inputs, [] __device__(float x) { return call; });  \
    compare(                                                                             \
        #call, inputs.size(), [&](size_t i) { return got[i]; },                          \
        [&](size_t i) {                                                                  \
          const double x = inputs[i], y = expected;                                      \
          return fabs(got[i] - y) <= (bound) ? got[i] : y;                               \
        });                                                                              \
  }

void check_approximations() {
  const double ulp = 0x1p-23;
  CHECK_NEAR(__sinf(x), sin(x), -3.14, 3.14, exp2(-21.41))
  CHECK_NEAR(__cosf(x), cos(x), -3.14, 3.14, exp2(-21.19))
  CHECK_NEAR(__tanf(x), tan(x), -1, 1, 4e-6)
  CHECK_NEAR(__expf(x), exp(x), -80, 80, (2 + 1.173 * fabs(x)) * ulp * y)
  CHECK_NEAR(__exp10f(x), pow(10, x), -30, 30, (2 + 2.97 * fabs(x)) * ulp * y)
  CHECK_NEAR(__logf(x), log(x), 0.5, 2, exp2(-21.41))
  CHECK_NEAR(__log2f(x), log2(x), 2, 1e6, 2 * ulp * y)
  CHECK_NEAR(__log10f(x), log10(x), 2, 1e6, 3 * ulp * y)
  CHECK_NEAR(__powf(x, 2.5f), pow(x, 2.5), 0.1, 9, 20 * ulp * y)
  CHECK_NEAR(__tanhf(x), tanh(x), -9, 9, 0x1p-11 * fabs(y))
  CHECK_NEAR(__fdividef(3, x), 3 / x, 0.1, 99, 2 * ulp * y)
}

int main() {
  check_rounding_modes();
  check_approximations();
  return mismatches != 0;
}
