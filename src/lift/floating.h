// IEEE arithmetic in every format and rounding direction. Nothing here branches or touches the
// host's floating-point environment: a directed result is the nearest one, moved by one step if
// the sign of its error says so.
#pragma once

#include "lift/expr.h"

namespace heddle::lift {

inline constexpr double kInfinity = __builtin_inf();

Expr is_nan(Expr a);

/// The NaN that a GPU produces: every bit but the sign.
Expr canonical_nan(Type type);
Expr with_canonical_nan(Expr a);

Expr sign_bit(Type type);

/// A subnormal becomes a zero of its sign.
Expr flush_subnormal(Expr a);

/// f16, bf16 and the 8-bit formats become f32; f32 and f64 stay as they are.
Expr widen(Expr a);

/// Converts any float or integer to f16, bf16, f32 or f64.
Expr round_to(Type type, Expr a, Rounding rounding = Rounding::Nearest);

/// Rounds an f32 to the nearest finite e4m3 or e5m2.
Expr round_to_fp8(Type type, Expr a);

// The operands have one type: f16, bf16, f32 or f64.
Expr add(Expr a, Expr b, Rounding rounding);
Expr subtract(Expr a, Expr b, Rounding rounding);
Expr multiply(Expr a, Expr b, Rounding rounding);
Expr multiply_add(Expr a, Expr b, Expr c, Rounding rounding);
Expr divide(Expr a, Expr b, Rounding rounding);
Expr square_root(Expr a, Rounding rounding);

/// Two to the power of an s32 that is the exponent of a normal number.
Expr power_of_two(Type type, Expr exponent);

}  // namespace heddle::lift
