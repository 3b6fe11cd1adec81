// Cooperative groups: grids, blocks, tiles and partitions of a warp.
#pragma once

#include "cuda_runtime.h"

#ifdef __HEDDLE_CUDA__
#include "heddle/groups/partitions.h"
#endif
