// Conversions between types.
#include <cmath>

#include "lift/instructions/float_modifiers.h"

namespace heddle::lift {
namespace {

/// In a conversion, `.ftz` concerns f32 alone, and an H100 ignores it on the way to f16.
Expr flush_f32(const Operation& in, Expr value) {
  return value.type() == kF32 ? flush_if_asked(in, value) : value;
}

/// Narrows an integer to the nearest value of another integer type.
Expr saturate(Expr a, Type to) {
  Type from = a.type();
  if (from.is_signed() && (!to.is_signed() || to.bits < from.bits))
    a = max(a, least_value(to).to(from));
  if (to.bits - to.is_signed() < from.bits - from.is_signed())
    a = min(a, greatest_value(to).to(from));
  return a.to(to);
}

Expr lift_integer_to_integer(const Operation& in) {
  return in.has("sat") ? saturate(in["a"], in.type()) : in["a"].to(in.type());
}

Expr lift_float_to_integer(const Operation& in) {
  Type to = in.type();
  Expr x = widen(flush_f32(in, in["a"]));
  if (in.rounding() != Rounding::Zero) x = round_to_integral(x, in.rounding());
  double end = std::ldexp(1, to.bits - to.is_signed());
  double least = to.is_signed() ? -end : 0;
  Expr is_too_large = x >= end;
  Expr in_range = select(is_too_large, 0, select(x > least, x, least));
  Expr result = select(is_too_large, greatest_value(to), in_range.to(to));
  bool nan_sets_top_bit = in.type(1) == kF64 || to.bits == 64;
  return select(is_nan(x), nan_sets_top_bit ? sign_bit(to) : 0, result);
}

Expr largest_finite(Type type) { return from_bits(type, type == kF16 ? 0x7BFF : 0x7F7F); }

Expr to_float(const Operation& in, Type to, Expr a) {
  Expr result = round_to(to, to == kF16 ? a : flush_f32(in, a), in.rounding());
  if (a.type() == to && to.bits == 16) result = with_canonical_nan(result);
  if (in.has("satfinite")) {
    Expr is_infinite = (result.bits() & ~sign_bit(to)) == largest_finite(to).bits() + 1;
    result = (result.bits() - is_infinite.to(kB16)).as(to);
  }
  return limit_if_asked(in, flush_f32(in, result));
}

Expr lift_to_float(const Operation& in) { return to_float(in, in.type(), in["a"]); }

Expr lift_to_integral(const Operation& in) {
  return limit_if_asked(
      in, round_to(in.type(), round_to_integral(widen(flush_f32(in, in["a"])), in.rounding())));
}

Expr lift_to_pair(const Operation& in) {
  return concatenate(to_float(in, in.type().lane(), in["b"]),
                     to_float(in, in.type().lane(), in["a"]));
}

Expr lift_to_tf32(const Operation& in) {
  constexpr uint32_t kLastBit = 1 << 13;
  Expr bits = in["a"].bits();
  if (in.has("rna")) bits = select(is_nan(in["a"]), bits, bits + kLastBit / 2);
  if (in.has("rn")) bits = bits + (kLastBit / 2 - 1) + (bits / kLastBit & 1);
  bits = bits & -kLastBit;
  if (in.has("satfinite")) bits = select(abs(bits.as(kF32)) < kInfinity, bits, bits - kLastBit);
  return in.has("rna") ? bits
                       : limit_if_asked(in, select(is_nan(in["a"]), INT32_MAX & -kLastBit, bits));
}

Expr to_fp8(const Operation& in, Expr a) {
  return limit_if_asked(in, round_to_fp8(in.type().lane(), widen(a)));
}

Expr lift_pair_to_fp8(const Operation& in) {
  return concatenate(to_fp8(in, in["b"]), to_fp8(in, in["a"]));
}
Expr lift_half_to_fp8(const Operation& in) { return to_fp8(in, in["a"]); }

Expr lift_pack(const Operation& in) {
  Expr pair = concatenate(saturate(in["b"], in.type()), saturate(in["a"], in.type()));
  return in.has_operand("c") ? pair.to(kB32) | in["c"] << pair.type().bits : pair;
}

#define HEDDLE_INTEGERS "u8 u16 u32 u64 s8 s16 s32 s64"

constexpr Form kForms[] = {
    {"cvt.T.U d+, a:U+", HEDDLE_INTEGERS ";" HEDDLE_INTEGERS, lift_integer_to_integer},
    {"cvt.sat.T.U d+, a:U+", "u8; u16 u32 u64 s8 s16 s32 s64", lift_integer_to_integer},
    {"cvt.sat.T.U d+, a:U+", "u16; u32 u64 s8 s16 s32 s64", lift_integer_to_integer},
    {"cvt.sat.T.U d+, a:U+", "u32; u64 s8 s16 s32 s64", lift_integer_to_integer},
    {"cvt.sat.T.U d+, a:U+", "u64; s8 s16 s32 s64", lift_integer_to_integer},
    {"cvt.sat.T.U d+, a:U+", "s8; u8 u16 u32 u64 s16 s32 s64", lift_integer_to_integer},
    {"cvt.sat.T.U d+, a:U+", "s16; u16 u32 u64 s32 s64", lift_integer_to_integer},
    {"cvt.sat.T.U d+, a:U+", "s32; u32 u64 s64", lift_integer_to_integer},
    {"cvt.sat.T.U d+, a:U+", "s64; u64", lift_integer_to_integer},
    {"cvt.$irnd{.ftz}{.sat}.T.f32 d+, a:f32+", HEDDLE_INTEGERS, lift_float_to_integer},
    {"cvt.$irnd{.sat}.T.U d+, a:U+", HEDDLE_INTEGERS "; f16 f64", lift_float_to_integer},
    {"cvt.$irnd.T.bf16 d+, a:bf16", "u16 u32 u64 s16 s32 s64", lift_float_to_integer},
    {"cvt.$rnd{.ftz}{.sat}.T.U d+, a:U+", "f32;" HEDDLE_INTEGERS " f64", lift_to_float},
    {"cvt.$rnd{.sat}.T.U d+, a:U+", "f16 f64;" HEDDLE_INTEGERS, lift_to_float},
    {"cvt.$rnd{.ftz}{.sat}.f16.f32 d+, a:f32+", "", lift_to_float},
    {"cvt.$rnd{.sat}.f16.f64 d+, a:f64", "", lift_to_float},
    {"cvt.$rnd{.ftz}.bf16.f32 d, a:f32", "", lift_to_float},
    {"cvt.$rnd.T.U d, a:U+", "bf16; u16 u32 u64 s16 s32 s64 f64", lift_to_float},
    {"cvt{.$rnd}.bf16.f16 d, a:f16", "", lift_to_float},
    {"cvt{.$rnd}.f16.bf16 d, a:bf16", "", lift_to_float},
    {"cvt{.ftz}{.sat}.T.U d+, a:U+", "f32; f16 f32", lift_to_float},
    {"cvt{.ftz}{.sat}.f64.f32 d, a:f32+", "", lift_to_float},
    {"cvt{.sat}.T.U d+, a:U+", "f64; f16 f64", lift_to_float},
    {"cvt{.sat}.f16.f16 d+, a+", "", lift_to_float},
    {"cvt{.ftz}.f32.bf16 d, a:bf16", "", lift_to_float},
    {"cvt.T.bf16 d, a:bf16", "bf16 f64", lift_to_float},
    {"cvt.$irnd{.ftz}{.sat}.f32.f32 d+, a+", "", lift_to_integral},
    {"cvt.$irnd{.sat}.f64.f64 d, a", "", lift_to_integral},
    {"cvt.$irnd{.sat}.f16.f16 d+, a+", "", lift_to_integral},
    {"cvt.$irnd.bf16.bf16 d, a", "", lift_to_integral},
    {"cvt.rn|rz{.relu}{.satfinite}.T.f32 d, a:f32", "f16 bf16", lift_to_float},
    {"cvt.rn|rz{.relu}{.satfinite}.T.f32 d, a:f32, b:f32", "f16x2 bf16x2", lift_to_pair},
    {"cvt.rna{.satfinite}.tf32.f32 d, a:f32", "", lift_to_tf32},
    {"cvt.rn|rz{.relu}.tf32.f32 d, a:f32", "", lift_to_tf32},
    {"cvt.rn.satfinite{.relu}.T.f32 d, a:f32, b:f32", "e4m3x2 e5m2x2", lift_pair_to_fp8},
    {"cvt.rn.satfinite{.relu}.T.f16x2 d, a:f16x2", "e4m3x2 e5m2x2", lanewise<lift_half_to_fp8>},
    {"cvt.rn{.relu}.f16x2.U d, a:U", "e4m3x2 e5m2x2", lanewise<lift_to_float>},
    {"cvt.pack.sat.T.s32 d:u32, a:s32, b:s32", "u16 s16", lift_pack},
    {"cvt.pack.sat.T.s32.b32 d:u32, a:s32, b:s32, c:b32", "u8 s8 u4 s4 u2 s2", lift_pack},
};

#undef HEDDLE_INTEGERS

}  // namespace

constinit const Family families::kConvert = {"Conversion", kForms, true};

}  // namespace heddle::lift
