// Clang's __mulsc3, __divsc3 and their double forms, which std::complex's operators call.
#pragma once

#include "manipulation.h"

#ifdef __CUDA_ARCH__
#define __nv_logb __heddle_math::logb
#define __nv_logbf __heddle_math::logb
#define __nv_scalbn __heddle_math::scalbn
#define __nv_scalbnf __heddle_math::scalbn
#include <__clang_cuda_complex_builtins.h>
#undef __nv_logb
#undef __nv_logbf
#undef __nv_scalbn
#undef __nv_scalbnf
#endif
