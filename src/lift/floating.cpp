#include "lift/floating.h"

#include <cmath>

#include "support/error.h"

namespace heddle::lift {
namespace {

bool is_narrow(Type type) { return type.bits < 32; }

unsigned fraction_bits(Type type) {
  if (type == kF64) return 52;
  if (type == kF32) return 23;
  if (type == kF16) return 10;
  if (type == kBF16) return 7;
  return type.kind == Type::E4M3 ? 3 : 2;
}

int exponent_bias(Type type) { return (1 << (type.bits - fraction_bits(type) - 2)) - 1; }

/// Drops the low `count` bits of an integer, rounding to nearest even.
Expr round_off_bits(Expr bits, unsigned count) {
  return (bits + ((1 << (count - 1)) - 1) + (bits >> count & 1)) >> count;
}

/// Turns the nearest result into a directed one. Only the sign of `error`, the exact result less
/// the nearest, matters; NaN stands for none.
Expr redirect(Expr nearest, Expr error, Rounding rounding) {
  Expr bits = nearest.as_signed();
  Expr is_negative = bits < 0;
  Expr too_low = error > 0;
  Expr too_high = error < 0;
  Expr truncated = bits - select(is_negative, too_low, too_high).to(bits.type());
  Expr upward = select(is_negative, -1, 1).as_signed().to(bits.type());
  switch (rounding) {
    case Rounding::Nearest: return nearest;
    case Rounding::Zero: return truncated.as(nearest.type());
    case Rounding::Down: return select(too_high, bits - upward, bits).as(nearest.type());
    case Rounding::Up: return select(too_low, bits + upward, bits).as(nearest.type());
    case Rounding::Odd:
      return (truncated | (too_low | too_high).to(bits.type())).as(nearest.type());
  }
  throw InternalError("unknown rounding");
}

/// A sum and its error, which is exact. After an overflow the error is the opposite infinity.
std::pair<Expr, Expr> two_sum(Expr a, Expr b) {
  Expr sum = a + b;
  return {sum, select(abs(a) < abs(b), a - (sum - b), b - (sum - a))};
}

/// A value with the sign of the exact sum (Shewchuk's growing of an expansion, 1997).
Expr sign_of_sum(std::initializer_list<Expr> terms) {
  Exprs expansion;
  for (Expr term : terms) {
    for (Expr& component : expansion) std::tie(term, component) = two_sum(term, component);
    expansion.push_back(term);
  }
  Expr leading = expansion.front();
  for (Expr component : expansion) leading = select(component != 0, component, leading);
  return leading;
}

/// The exponent of a finite f64 that is not zero.
Expr exponent_of(Expr a) {
  Expr is_tiny = abs(a) < 0x1p-1022;
  Expr biased = (select(is_tiny, a * 0x1p64, a).bits() >> 52 & 0x7FF).to(kS32);
  return biased - select(is_tiny, 1023 + 64, 1023);
}

/// Multiplies an f64 by two to the power of at most three times the greatest exponent.
Expr scale(Expr a, Expr exponent) {
  Expr third = exponent / 3;
  return a * power_of_two(kF64, third) * power_of_two(kF64, third) *
         power_of_two(kF64, exponent - 2 * third);
}

Expr is_finite_nonzero(Expr a) { return (abs(a) < kInfinity) & (a != 0); }

// The error of an f64 operation can itself overflow or underflow, so these three scale everything
// until the operands lie between 1 and 2.

Expr product_error(Expr a, Expr b, Expr nearest) {
  Expr a_scale = -exponent_of(a);
  Expr b_scale = -exponent_of(b);
  return fma(scale(a, a_scale), scale(b, b_scale), -scale(nearest, a_scale + b_scale));
}

Expr quotient_error(Expr a, Expr b, Expr nearest) {
  Expr a_scale = -exponent_of(a);
  Expr b_scale = -exponent_of(b);
  Expr remainder = fma(-scale(nearest, a_scale - b_scale), scale(b, b_scale), scale(a, a_scale));
  return select(is_finite_nonzero(a) & is_finite_nonzero(b), remainder * copy_sign(1, b), 0);
}

Expr fma_error(Expr a, Expr b, Expr c, Expr nearest) {
  constexpr double kNegligible = 0x1p-200;
  Expr a_scale = -exponent_of(a);
  Expr b_scale = -exponent_of(b);
  Expr x = scale(a, a_scale);
  Expr y = scale(b, b_scale);
  Expr product = x * y;
  Expr addend = scale(c, a_scale + b_scale);
  // Of a term that is far smaller than the other, only the sign matters.
  addend = select((c != 0) & (abs(addend) < kNegligible), copy_sign(kNegligible, c), addend);
  Expr error =
      sign_of_sum({fma(x, y, -product), product, addend, -scale(nearest, a_scale + b_scale)});
  error = select(abs(addend) > 1 / kNegligible, product, error);
  error = select(abs(nearest) == kInfinity, -nearest, error);
  return select(is_finite_nonzero(a) & is_finite_nonzero(b) & (abs(c) < kInfinity), error, 0);
}

Expr integer_to_float(Type type, Expr a, Rounding rounding) {
  if (rounding == Rounding::Nearest && !is_narrow(type)) return a.to(type);
  if (a.type().bits <= 16) return round_to(type, a.to(kF32), rounding);
  if (a.type().bits == 32) return round_to(type, a.to(kF64), rounding);
  Expr high = (a >> 32).to(a.type().with_bits(32)).to(kF64) * 0x1p32;
  auto [sum, error] = two_sum(high, a.to(kU32).to(kF64));
  return round_to(type, redirect(sum, error, type == kF64 ? rounding : Rounding::Odd), rounding);
}

}  // namespace

Expr is_nan(Expr a) {
  Expr wide = widen(a);
  return wide != wide;  // NOLINT(misc-redundant-expression): this emits a comparison.
}

Expr sign_bit(Type type) {
  return from_bits(type.with_kind(Type::Bits), uint64_t{1} << (type.bits - 1));
}
Expr canonical_nan(Type type) { return (~sign_bit(type)).as(type); }
Expr with_canonical_nan(Expr a) { return select(is_nan(a), canonical_nan(a.type()), a); }

Expr power_of_two(Type type, Expr exponent) {
  return ((exponent + exponent_bias(type)).to(type.with_kind(Type::Bits)) << fraction_bits(type))
      .as(type);
}

Expr flush_subnormal(Expr a) {
  if (a.type() == kF32) return builtin(Builtin::FlushSubnormal, {a});
  Expr sign = a.bits() & sign_bit(a.type());
  return select((a.bits() ^ sign) < uint64_t{1} << fraction_bits(a.type()), sign.as(a.type()), a);
}

Expr widen(Expr a) {
  Type type = a.type();
  if (type == kF16) return a.to(kF32);
  if (type == kBF16) return (a.bits().to(kB32) << 16).as(kF32);
  if (type.kind == Type::E5M2) return widen((a.bits().to(kB16) << 8).as(kF16));
  if (type.kind != Type::E4M3) return a;
  Expr bits = a.bits().to(kB16);
  Expr scaled_down = ((bits & 0x80) << 8 | (bits & 0x7F) << 7).as(kF16);
  return select((bits & 0x7F) == 0x7F, canonical_nan(kF32), widen(scaled_down) * 256);
}

Expr round_to(Type type, Expr a, Rounding rounding) {
  if (a.type() == type) return a;
  if (a.type().is_integer()) return integer_to_float(type, a, rounding);
  a = widen(a);
  if (type.bits >= a.type().bits) return a.to(type);
  if (is_narrow(type)) a = round_to(kF32, a, Rounding::Odd);
  Expr nearest = type == kBF16 ? round_off_bits(a.bits(), 16).piece(kBF16, 0) : a.to(type);
  Expr result = rounding == Rounding::Nearest
                    ? nearest
                    : redirect(nearest, a - widen(nearest).to(a.type()), rounding);
  return is_narrow(type) ? select(is_nan(a), canonical_nan(type), result) : result;
}

Expr round_to_fp8(Type type, Expr a) {
  unsigned dropped = fraction_bits(kF32) - fraction_bits(type);
  double least_normal = std::ldexp(1, 1 - exponent_bias(type));
  Expr magnitude = clamp(abs(a), 0, type.kind == Type::E4M3 ? 448 : 57344);
  Expr normal = round_off_bits(magnitude.bits(), dropped) -
                ((exponent_bias(kF32) - exponent_bias(type)) << fraction_bits(type));
  // The sum's last bit is worth as much as a subnormal's.
  Expr subnormal = (magnitude + std::ldexp(least_normal, static_cast<int>(dropped))).bits() & 0x7F;
  Expr bits = select(magnitude < least_normal, subnormal, normal) | (a.bits() >> 24 & 0x80);
  return select(is_nan(a), canonical_nan(type), bits.piece(type, 0));
}

// f32 has more than twice the precision of the narrow formats, and f64 of f32, so that rounding a
// sum, a product, a quotient or a root twice does no harm. A sum that is exactly zero is negative
// only when rounding down, which is why that direction is the mirror image of rounding up.

Expr add(Expr a, Expr b, Rounding rounding) {
  if (is_narrow(a.type())) return round_to(a.type(), widen(a) + widen(b));
  if (rounding == Rounding::Nearest) return a + b;
  if (rounding == Rounding::Down) return -add(-a, -b, Rounding::Up);
  auto [sum, error] = two_sum(a, b);
  return redirect(sum, error, rounding);
}

Expr subtract(Expr a, Expr b, Rounding rounding) {
  if (is_narrow(a.type())) return round_to(a.type(), widen(a) - widen(b));
  return rounding == Rounding::Nearest ? a - b : add(a, -b, rounding);
}

Expr multiply(Expr a, Expr b, Rounding rounding) {
  if (is_narrow(a.type())) return round_to(a.type(), widen(a) * widen(b));
  if (rounding == Rounding::Nearest) return a * b;
  if (a.type() == kF32) return round_to(kF32, a.to(kF64) * b.to(kF64), rounding);
  Expr nearest = a * b;
  return redirect(nearest, product_error(a, b, nearest), rounding);
}

Expr multiply_add(Expr a, Expr b, Expr c, Rounding rounding) {
  Type type = a.type();
  if (rounding == Rounding::Nearest && !is_narrow(type)) return fma(a, b, c);
  if (rounding == Rounding::Down) return -multiply_add(-a, b, -c, Rounding::Up);
  if (type == kF64) {
    Expr nearest = fma(a, b, c);
    return redirect(nearest, fma_error(a, b, c, nearest), rounding);
  }
  auto exact = [&](Expr x) { return round_to(type == kF16 ? kF32 : kF64, x); };
  return round_to(type, add(exact(a) * exact(b), exact(c), Rounding::Odd), rounding);
}

Expr divide(Expr a, Expr b, Rounding rounding) {
  if (rounding == Rounding::Nearest) return a / b;
  if (a.type() == kF32) return round_to(kF32, a.to(kF64) / b.to(kF64), rounding);
  Expr nearest = a / b;
  return redirect(nearest, quotient_error(a, b, nearest), rounding);
}

Expr square_root(Expr a, Rounding rounding) {
  if (rounding == Rounding::Nearest) return sqrt(a);
  if (a.type() == kF32) return round_to(kF32, sqrt(a.to(kF64)), rounding);
  Expr nearest = sqrt(a);
  Expr factor = select(a < 0x1p-500, Expr(0x1p200).to(kF64), 1);
  Expr root = nearest * factor;
  return redirect(nearest, fma(-root, root, a * factor * factor), rounding);
}

}  // namespace heddle::lift
