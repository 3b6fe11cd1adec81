// Floating-point arithmetic whose result PTX defines exactly.
#include "lift/instructions/float_modifiers.h"

namespace heddle::lift {
namespace {

/// NVIDIA's assembler may fuse a product and a sum that name no rounding. Heddle never does.
template <Expr (*Compute)(Expr, Expr, Rounding)>
Expr lift_binary(const Operation& in) {
  return float_result(in, Compute(float_operand(in, "a"), float_operand(in, "b"), in.rounding()));
}

Expr lift_fma(const Operation& in) {
  return float_result(in, multiply_add(float_operand(in, "a"), float_operand(in, "b"),
                                       float_operand(in, "c"), in.rounding()));
}

/// Most NaNs come from a quotient or a root, which are slow enough to hide the cost of giving them
/// a GPU's bits. The host's own may have their sign set, and then print as "-nan".
Expr slow_result(const Operation& in, Expr value) {
  return float_result(in, in.type() == kF32 ? with_canonical_nan(value) : value);
}

Expr lift_div(const Operation& in) {
  return slow_result(in, divide(float_operand(in, "a"), float_operand(in, "b"), in.rounding()));
}
Expr lift_rcp(const Operation& in) {
  return slow_result(in, divide(Expr(1).to(in.type()), float_operand(in, "a"), in.rounding()));
}
Expr lift_sqrt(const Operation& in) {
  return slow_result(in, square_root(float_operand(in, "a"), in.rounding()));
}

Expr lift_abs(const Operation& in) {
  return round_to(in.type(), abs(widen(float_operand(in, "a"))));
}
Expr lift_neg(const Operation& in) { return round_to(in.type(), -widen(float_operand(in, "a"))); }

Expr lift_min_or_max(const Operation& in) {
  Expr a = widen(float_operand(in, "a"));
  Expr b = widen(float_operand(in, "b"));
  auto choose = [&](Expr x, Expr y) { return in.opcode() == "min" ? min(x, y) : max(x, y); };
  Expr result = in.has("xorsign")
                    ? copy_sign(choose(abs(a), abs(b)), (a.bits() ^ b.bits()).as(kF32))
                    : choose(a, b);
  if (in.has("NaN")) result = select(is_nan(a) | is_nan(b), canonical_nan(kF32), result);
  return round_to(in.type(), result);
}

Expr lift_testp(const Operation& in) {
  Expr magnitude = abs(in["a"]);
  if (in.has("finite")) return magnitude < kInfinity;
  if (in.has("infinite")) return magnitude == kInfinity;
  if (in.has("number")) return !is_nan(magnitude);
  if (in.has("notanumber")) return is_nan(magnitude);
  Expr is_subnormal = (magnitude > 0) & (magnitude < (in.type() == kF32 ? 0x1p-126 : 0x1p-1022));
  return in.has("subnormal") ? is_subnormal : (magnitude < kInfinity) & !is_subnormal;
}

constexpr std::string_view kHalves = "f16 f16x2";
constexpr std::string_view kBrains = "bf16 bf16x2";
constexpr std::string_view kFlushable = "f32 f16 f16x2";
constexpr std::string_view kUnflushable = "f64 bf16 bf16x2";

constexpr Form kForms[] = {
    {"add{.$rnd}{.ftz}{.sat}.f32 d, a, b", "", lift_binary<add>},
    {"add{.$rnd}.f64 d, a, b", "", lift_binary<add>},
    {"add{.rn}{.ftz}{.sat}.T d, a, b", kHalves, lanewise<lift_binary<add>>},
    {"add{.rn}.T d, a, b", kBrains, lanewise<lift_binary<add>>},
    {"sub{.$rnd}{.ftz}{.sat}.f32 d, a, b", "", lift_binary<subtract>},
    {"sub{.$rnd}.f64 d, a, b", "", lift_binary<subtract>},
    {"sub{.rn}{.ftz}{.sat}.T d, a, b", kHalves, lanewise<lift_binary<subtract>>},
    {"sub{.rn}.T d, a, b", kBrains, lanewise<lift_binary<subtract>>},
    {"mul{.$rnd}{.ftz}{.sat}.f32 d, a, b", "", lift_binary<multiply>},
    {"mul{.$rnd}.f64 d, a, b", "", lift_binary<multiply>},
    {"mul{.rn}{.ftz}{.sat}.T d, a, b", kHalves, lanewise<lift_binary<multiply>>},
    {"mul{.rn}.T d, a, b", kBrains, lanewise<lift_binary<multiply>>},
    {"fma.$rnd{.ftz}{.sat}.f32 d, a, b, c", "", lift_fma},
    {"fma.$rnd.f64 d, a, b, c", "", lift_fma},
    {"fma.rn{.ftz}{.sat|relu}.T d, a, b, c", kHalves, lanewise<lift_fma>},
    {"fma.rn{.relu}.T d, a, b, c", kBrains, lanewise<lift_fma>},
    {"mad.$rnd{.ftz}{.sat}.f32 d, a, b, c", "", lift_fma},
    {"mad.$rnd.f64 d, a, b, c", "", lift_fma},
    {"div.$rnd{.ftz}.f32 d, a, b", "", lift_div},
    {"div.$rnd.f64 d, a, b", "", lift_div},
    {"rcp.$rnd{.ftz}.f32 d, a", "", lift_rcp},
    {"rcp.$rnd.f64 d, a", "", lift_rcp},
    {"sqrt.$rnd{.ftz}.f32 d, a", "", lift_sqrt},
    {"sqrt.$rnd.f64 d, a", "", lift_sqrt},
    {"abs{.ftz}.T d, a", kFlushable, lanewise<lift_abs>},
    {"abs.T d, a", kUnflushable, lanewise<lift_abs>},
    {"neg{.ftz}.T d, a", kFlushable, lanewise<lift_neg>},
    {"neg.T d, a", kUnflushable, lanewise<lift_neg>},
    {"min{.ftz}{.NaN}.T d, a, b", kFlushable, lanewise<lift_min_or_max>},
    {"max{.ftz}{.NaN}.T d, a, b", kFlushable, lanewise<lift_min_or_max>},
    {"min{.ftz}{.NaN}.xorsign.abs.T d, a, b", kFlushable, lanewise<lift_min_or_max>},
    {"max{.ftz}{.NaN}.xorsign.abs.T d, a, b", kFlushable, lanewise<lift_min_or_max>},
    {"min{.NaN}.T d, a, b", kBrains, lanewise<lift_min_or_max>},
    {"max{.NaN}.T d, a, b", kBrains, lanewise<lift_min_or_max>},
    {"min{.NaN}.xorsign.abs.T d, a, b", kBrains, lanewise<lift_min_or_max>},
    {"max{.NaN}.xorsign.abs.T d, a, b", kBrains, lanewise<lift_min_or_max>},
    {"min.f64 d, a, b", "", lift_min_or_max},
    {"max.f64 d, a, b", "", lift_min_or_max},
    {"copysign.T d, a, b", "f32 f64",
     [](const Operation& in) { return copy_sign(in["b"], in["a"]); }},
    {"testp.finite|infinite|number|notanumber|normal|subnormal.T p:pred, a", "f32 f64", lift_testp},
};

}  // namespace

constinit const Family families::kFloat = {"Floating-point arithmetic", kForms, true};

}  // namespace heddle::lift
