// The CUDA Math API. The algorithms are in math/, and docs/math.md describes them.
#pragma once

#include "math_declarations.h"

#include <math.h>

// Every fused multiply-add below is written out, so results do not depend on -fmad.
#pragma STDC FP_CONTRACT OFF

#include "math/complex_arithmetic.h"
#include "math/conversions.h"
#include "math/extra_functions.h"
#include "math/intrinsics.h"
#include "math/standard_functions.h"

#pragma STDC FP_CONTRACT DEFAULT
