// Comparison and selection.
#include "lift/instructions/float_modifiers.h"

namespace heddle::lift {
namespace {

Expr compare(const Operation& in) {
  Expr a = widen(float_operand(in, "a"));
  Expr b = widen(float_operand(in, "b"));
  if (in.has("eq")) return a == b;
  if (in.has("ne")) return a.type().is_floating() ? (a < b) | (a > b) : a != b;
  if (in.has("lt") || in.has("lo")) return a < b;
  if (in.has("le") || in.has("ls")) return a <= b;
  if (in.has("gt") || in.has("hi")) return a > b;
  if (in.has("ge") || in.has("hs")) return a >= b;
  if (in.has("equ")) return !((a < b) | (a > b));
  if (in.has("neu")) return a != b;
  if (in.has("ltu")) return !(a >= b);
  if (in.has("leu")) return !(a > b);
  if (in.has("gtu")) return !(a <= b);
  if (in.has("geu")) return !(a < b);
  Expr is_unordered = is_nan(a) | is_nan(b);
  return in.has("nan") ? is_unordered : !is_unordered;
}

Expr combine(const Operation& in, Expr outcome) {
  bool has_operator = in.has("and") || in.has("or") || in.has("xor");
  if (has_operator != in.has_operand("c"))
    throw UserError("a Boolean operator and a last predicate go together");
  if (!has_operator) return outcome;
  if (in.has("and")) return outcome & in["c"];
  return in.has("or") ? outcome | in["c"] : outcome ^ in["c"];
}

/// The second predicate is for the upper lane, or else for the opposite outcome.
Expr lift_setp(const Operation& in) {
  Expr outcome = compare(in.lane(0));
  Expr first = combine(in, outcome);
  if (in.has_operand("q"))
    in.set("q", combine(in, in.type().lanes == 2 ? compare(in.lane(1)) : !outcome));
  return first;
}

Expr lift_set(const Operation& in) {
  unsigned lanes = in.type(1).lanes;
  Type type = in.type(0).with_bits(in.type(0).bits / lanes);
  Expr truth = type.is_floating() ? round_to(type, Expr(1).to(kF32)) : from_bits(type, UINT64_MAX);
  Exprs results;
  for (unsigned i = 0; i < lanes; ++i)
    results.push_back(select(combine(in, compare(in.lane(i))), truth, 0));
  return lanes == 1 ? results.front() : concatenate(results);
}

Expr choose(const Operation& in, Expr condition) {
  Type type = in.natural_type("d");
  return select(condition, in["a"].as(type), in["b"].as(type));
}

Expr lift_slct(const Operation& in) { return choose(in, float_operand(in, "c") >= 0); }

constexpr Form kForms[] = {
    {"setp.eq|ne{.$bool}.T p|q:pred, a, b, c:pred?", "b16 b32 b64", lift_setp},
    {"setp.$order{.$bool}.T p|q:pred, a, b, c:pred?", "s16 s32 s64", lift_setp},
    {"setp.$order|lo|ls|hi|hs{.$bool}.T p|q:pred, a, b, c:pred?", "u16 u32 u64", lift_setp},
    {"setp.$fcmp{.$bool}{.ftz}.T p|q:pred, a, b, c:pred?", "f32 f16x2", lift_setp},
    {"setp.$fcmp{.$bool}.T p|q:pred, a, b, c:pred?", "f64 bf16x2", lift_setp},
    {"setp.$fcmp{.$bool}{.ftz}.f16 p:pred, a, b, c:pred?", "", lift_setp},
    {"setp.$fcmp{.$bool}.bf16 p:pred, a, b, c:pred?", "", lift_setp},
    {"set.eq|ne{.$bool}.T.U d, a:U, b:U, c:pred?", "u32 s32 f32 f16 bf16; b16 b32 b64", lift_set},
    {"set.$order{.$bool}.T.U d, a:U, b:U, c:pred?", "u32 s32 f32 f16 bf16; s16 s32 s64 u16 u32 u64",
     lift_set},
    {"set.lo|ls|hi|hs{.$bool}.T.U d, a:U, b:U, c:pred?", "u32 s32 f32; u16 u32 u64", lift_set},
    {"set.$fcmp{.$bool}{.ftz}.T.U d, a:U, b:U, c:pred?", "u32 s32 f32 f16; f32", lift_set},
    {"set.$fcmp{.$bool}.T.U d, a:U, b:U, c:pred?", "u32 s32 f32 f16; f64", lift_set},
    {"set.$fcmp{.$bool}{.ftz}.T.U d, a:U, b:U, c:pred?", "u16 s16 u32 s32 f16; f16", lift_set},
    {"set.$fcmp{.$bool}.T.U d, a:U, b:U, c:pred?", "bf16; f16 f32 f64", lift_set},
    {"set.$fcmp{.$bool}.T.U d, a:U, b:U, c:pred?", "u16 s16 u32 s32 bf16; bf16", lift_set},
    {"set.$fcmp{.$bool}{.ftz}.T.U d, a:U, b:U, c:pred?", "u32 s32 f16x2; f16x2", lift_set},
    {"set.$fcmp{.$bool}.T.U d, a:U, b:U, c:pred?", "u32 s32 bf16x2; bf16x2", lift_set},
    {"selp.T d, a, b, c:pred", "b16 b32 b64 u16 u32 u64 s16 s32 s64 f32 f64",
     [](const Operation& in) { return choose(in, in["c"]); }},
    {"slct.T.s32 d, a, b, c:s32", "b16 b32 b64 u16 u32 u64 s16 s32 s64 f32 f64", lift_slct},
    {"slct{.ftz}.T.f32 d, a, b, c:f32", "b16 b32 b64 u16 u32 u64 s16 s32 s64 f32 f64", lift_slct},
};

}  // namespace

constinit const Family families::kCompare = {"Comparison and selection", kForms, true};

}  // namespace heddle::lift
