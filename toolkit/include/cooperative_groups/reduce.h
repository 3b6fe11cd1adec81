#pragma once

#include "../cooperative_groups.h"

#ifdef __HEDDLE_CUDA__
#include "../heddle/groups/collectives.h"
#endif
