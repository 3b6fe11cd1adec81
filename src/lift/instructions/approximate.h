#pragma once

#include "lift/expr.h"

namespace heddle::lift {

// Both take and give an f32, and are within two ulps.
Expr approximate_exp2(Expr x);
/// The operand must not be subnormal.
Expr approximate_log2(Expr x);

}  // namespace heddle::lift
