// The instructions for which PTX gives only an error bound. The polynomials are minimax fits.
#include "lift/instructions/approximate.h"

#include <numbers>

#include "lift/instructions/float_modifiers.h"

namespace heddle::lift {
namespace {

/// Adding this to a small f32 rounds it to an integer, which then stands in the sum's low bits.
constexpr double kIntegerShifter = 0x1.8p23;

/// The lowest coefficient comes first.
Expr polynomial(Expr x, std::initializer_list<double> coefficients) {
  Expr result = *std::rbegin(coefficients);
  for (auto next = std::rbegin(coefficients) + 1; next != std::rend(coefficients); ++next)
    result = fma(result, x, *next);
  return result;
}

/// The sine and the cosine of one value differ only in their polynomial, so LLVM shares the rest.
Expr lift_sin_or_cos(const Operation& in) {
  Expr half_turns = in["a"] * std::numbers::inv_pi;
  Expr r = half_turns - round_to_integral(half_turns, Rounding::Nearest);
  Expr sign = (half_turns + kIntegerShifter).bits() << 31;
  Expr value =
      in.opcode() == "sin"
          ? r * polynomial(r * r, {3.14159274, -5.16770983, 2.55006981, -0.598242044, 0.0775602609})
          : polynomial(r * r, {1, -4.93479538, 4.05845118, -1.33209372, 0.220080167});
  return (value.bits() ^ sign).as(kF32);
}

Expr lift_ex2(const Operation& in) {
  return round_to(in.type(), flush_if_asked(in, approximate_exp2(widen(in["a"]))));
}

Expr lift_lg2(const Operation& in) {
  Expr x = float_operand(in, "a");
  if (in.has("ftz")) return approximate_log2(x);
  Expr is_tiny = x < 0x1p-126;
  return approximate_log2(select(is_tiny, x * 0x1p24, x)) - select(is_tiny, 24.0, 0.0);
}

/// A Padé approximant, up to where it reaches one.
Expr lift_tanh(const Operation& in) {
  Expr x = widen(in["a"]);
  Expr ratio =
      polynomial(x * x, {135135, 17325, 378, 1}) / polynomial(x * x, {135135, 62370, 3150, 28});
  return round_to(in.type(), select(abs(x) > 4.97, copy_sign(1, x), x * ratio));
}

Expr lift_rsqrt(const Operation& in) {
  return builtin(Builtin::ReciprocalRoot, {float_operand(in, "a")});
}

Expr lift_div(const Operation& in) {
  Expr divisor = float_operand(in, "b");
  if (in.has("approx")) divisor = select(abs(divisor) > 0x1p126, divisor * kInfinity, divisor);
  return flush_if_asked(in, float_operand(in, "a") / divisor);
}

/// With `.ftz`, the f64 forms read and write only the upper word.
Expr upper_word_if_asked(const Operation& in, Expr value) {
  return in.has("ftz") ? flush_subnormal((value.bits() >> 32 << 32).as(kF64)) : value;
}

Expr lift_f64_reciprocal(const Operation& in) {
  Expr x = upper_word_if_asked(in, in["a"]);
  return upper_word_if_asked(
      in, select(is_nan(in["a"]), canonical_nan(kF64), 1 / (in.opcode() == "rsqrt" ? sqrt(x) : x)));
}

constexpr Tolerance kCircular = {.absolute = 0x1.6ap-21, .domain = 2 * std::numbers::pi};
constexpr Tolerance kUpperWord = {.ulps = 0x1p33};

constexpr Form kForms[] = {
    {"sin.approx{.ftz}.f32 d, a", "", lift_sin_or_cos, kCircular},
    {"cos.approx{.ftz}.f32 d, a", "", lift_sin_or_cos, kCircular},
    {"ex2.approx{.ftz}.f32 d, a", "", lift_ex2, {.ulps = 2}},
    {"ex2.approx.T d, a", "f16 f16x2", lanewise<lift_ex2>, {.ulps = 1}},
    {"ex2.approx.ftz.T d, a", "bf16 bf16x2", lanewise<lift_ex2>, {.ulps = 1}},
    {"lg2.approx{.ftz}.f32 d, a", "", lift_lg2, {.ulps = 2, .absolute = 0x1p-22}},
    {"tanh.approx.f32 d, a", "", lift_tanh, {.ulps = 0x1p12}},
    {"tanh.approx.T d, a", "f16 f16x2 bf16 bf16x2", lanewise<lift_tanh>, {.ulps = 1}},
    {"div.approx|full{.ftz}.f32 d, a, b", "", lift_div, {.ulps = 2}},
    {"rcp.approx{.ftz}.f32 d, a",
     "",
     [](const Operation& in) { return flush_if_asked(in, 1 / float_operand(in, "a")); },
     {.ulps = 1}},
    {"sqrt.approx{.ftz}.f32 d, a",
     "",
     [](const Operation& in) { return sqrt(float_operand(in, "a")); },
     {.ulps = 1}},
    {"rsqrt.approx{.ftz}.f32 d, a", "", lift_rsqrt, {.ulps = 2}},
    {"rsqrt.approx.f64 d, a", "", lift_f64_reciprocal, {.ulps = 1}},
    {"rsqrt.approx.ftz.f64 d, a", "", lift_f64_reciprocal, kUpperWord},
    {"rcp.approx.ftz.f64 d, a", "", lift_f64_reciprocal, kUpperWord},
};

}  // namespace

Expr approximate_exp2(Expr x) {
  // In this order, the comparisons let a NaN through.
  x = select(x < -152, -152, x);
  x = select(x > 129, 129, x);
  Expr shifted = x + kIntegerShifter;
  Expr fraction = polynomial(
      x - (shifted - kIntegerShifter),
      {1, 0.693147182, 0.240226477, 0.0555033237, 0.00961843692, 0.00133988785, 0.000153533751});
  // Two factors reach the subnormals and infinity.
  Expr exponent = shifted.as_signed() - Expr(kIntegerShifter).to(kF32).as_signed();
  Expr half = exponent >> 1;
  return fraction * power_of_two(kF32, half) * power_of_two(kF32, exponent - half);
}

Expr approximate_log2(Expr x) {
  constexpr int32_t kRootOfHalf = 0x3F3504F3;
  Expr exponent = (x.as_signed() - kRootOfHalf) >> 23;
  Expr f = (x.as_signed() - (exponent << 23)).as(kF32) - 1;
  Expr slope = polynomial(f, {1.44269502, -0.721347332, 0.480910659, -0.360703677, 0.287916183,
                              -0.23894462, 0.215716049, -0.207271457, 0.125837937});
  Expr result = select(x > 0, fma(f, slope, exponent.to(kF32)),
                       select(x == 0, -kInfinity, canonical_nan(kF32)));
  return select(x == kInfinity, x, result);
}

constinit const Family families::kApproximate = {"Approximate functions", kForms, true};

}  // namespace heddle::lift
