/* Marks the part of a program that a profiler should record. */
#pragma once

#include "cuda_runtime_api.h"

HEDDLE_BEGIN_C

cudaError_t cudaProfilerStart(void);
cudaError_t cudaProfilerStop(void);

HEDDLE_END_C
