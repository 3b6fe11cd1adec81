// The modifiers that floating-point instructions share.
#pragma once

#include "lift/floating.h"
#include "lift/operation.h"

namespace heddle::lift {

inline Expr flush_if_asked(const Operation& in, Expr value) {
  return in.has("ftz") ? flush_subnormal(value) : value;
}

/// An operand, after `.ftz`.
inline Expr float_operand(const Operation& in, std::string_view name) {
  return flush_if_asked(in, in[name]);
}

/// Applies `.sat` and `.relu`.
inline Expr limit_if_asked(const Operation& in, Expr value) {
  if (in.has("sat")) return round_to(value.type(), clamp(widen(value), 0, 1));
  if (in.has("relu")) return select(value.as_signed() < 0, 0, value);
  return value;
}

inline Expr float_result(const Operation& in, Expr value) {
  return limit_if_asked(in, flush_if_asked(in, value));
}

}  // namespace heddle::lift
