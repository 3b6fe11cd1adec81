/* The runtime API declares its types beside the functions that take them. */
#pragma once

#include "cuda_runtime_api.h"
