// The notation in which an instruction's meaning is written. An Expr is an LLVM value with a PTX
// type, and each operator emits IR at once, through the thread's current builder (see builder.h):
//
//   select(count < 32, value << (count & 31), 0)
//
// The left operand's type decides between signed, unsigned and floating-point operations, and a
// literal takes the type of the other operand. Only f32 and f64 are LLVM floats: the narrow and the
// packed formats are held as bits, and floating.h computes with them.
#pragma once

#include <concepts>
#include <cstdint>
#include <initializer_list>
#include <span>
#include <vector>

#include "ir/builtins.h"
#include "ptx/type.h"

namespace heddle::lift {

using ir::Builtin;
using ptx::kB16, ptx::kB32, ptx::kB64, ptx::kB8, ptx::kBF16, ptx::kF16, ptx::kF32, ptx::kF64;
using ptx::kPred, ptx::kS16, ptx::kS32, ptx::kS64, ptx::kS8, ptx::kTF32;
using ptx::kU16, ptx::kU32, ptx::kU64, ptx::kU8;
using ptx::Type;

class Expr {
 public:
  Expr() = default;
  Expr(llvm::Value* value, Type type) : value_(value), type_(type) {}
  template <std::integral Integer>
  Expr(Integer literal) : Expr(integer_literal(static_cast<int64_t>(literal))) {}
  Expr(double literal);

  llvm::Value* value() const { return value_; }
  Type type() const { return type_; }
  bool is_literal() const { return is_literal_; }

  /// The same bits, in a type of the same width.
  Expr as(Type type) const;
  Expr bits() const { return as(type_.with_kind(Type::Bits)); }
  Expr as_signed() const { return as(type_.with_kind(Type::Signed)); }
  Expr as_unsigned() const { return as(type_.with_kind(Type::Unsigned)); }

  /// Converts as C++ does. A float must be in the range of the integer that it becomes.
  Expr to(Type type) const;

  /// The `index`-th piece, counting from the low end in pieces as wide as `type`.
  Expr piece(Type type, unsigned index) const;

 private:
  static Expr integer_literal(int64_t literal);

  llvm::Value* value_ = nullptr;
  Type type_;
  bool is_literal_ = false;
};

using Exprs = std::vector<Expr>;

/// A constant that has these bits.
Expr from_bits(Type type, uint64_t bits);
Expr least_value(Type integer);
Expr greatest_value(Type integer);

Expr operator+(Expr a, Expr b);
Expr operator-(Expr a, Expr b);
Expr operator*(Expr a, Expr b);
/// An integer division must neither overflow nor be by zero.
Expr operator/(Expr a, Expr b);
Expr operator%(Expr a, Expr b);
Expr operator&(Expr a, Expr b);
Expr operator|(Expr a, Expr b);
Expr operator^(Expr a, Expr b);
/// The count, of any integer type, must be less than the width.
Expr operator<<(Expr a, Expr count);
Expr operator>>(Expr a, Expr count);
Expr operator-(Expr a);
Expr operator~(Expr a);
inline Expr operator!(Expr predicate) { return ~predicate; }

// As in C++, only != holds for a NaN.
Expr operator==(Expr a, Expr b);
Expr operator!=(Expr a, Expr b);
Expr operator<(Expr a, Expr b);
Expr operator<=(Expr a, Expr b);
inline Expr operator>(Expr a, Expr b) { return b < a; }
inline Expr operator>=(Expr a, Expr b) { return b <= a; }

/// Two literals give a u32 or an f32.
Expr select(Expr condition, Expr if_true, Expr if_false);

/// Of floats, these ignore a NaN and put -0 below +0.
Expr min(Expr a, Expr b);
Expr max(Expr a, Expr b);
/// A NaN becomes `least`.
Expr clamp(Expr value, Expr least, Expr most);
Expr abs(Expr a);

/// Joins pieces, the lowest first.
Expr concatenate(std::span<const Expr> pieces);
inline Expr concatenate(Expr low, Expr high) { return concatenate({{low, high}}); }
/// The upper half of `high:low` shifted left, or the lower half of it shifted right. The count is
/// taken modulo the width.
Expr funnel_shift_left(Expr high, Expr low, Expr count);
Expr funnel_shift_right(Expr high, Expr low, Expr count);
Expr reverse_bits(Expr a);
// These three give a u32.
Expr count_ones(Expr a);
Expr count_leading_zeros(Expr a);
Expr count_trailing_zeros(Expr a);

enum class Rounding {
  Nearest,
  Zero,
  Down,
  Up,
  Odd,  ///< An inexact result gets an odd last bit, so that it can be rounded again correctly.
};

Expr fma(Expr a, Expr b, Expr c);
Expr sqrt(Expr a);
Expr copy_sign(Expr magnitude, Expr sign);
Expr round_to_integral(Expr a, Rounding rounding);

/// A result that is a pointer becomes a u64; an integer is unsigned.
Expr builtin(Builtin builtin, std::initializer_list<Expr> arguments = {});

}  // namespace heddle::lift
