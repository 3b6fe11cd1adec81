/* Where the header was before NVTX 3. */
#pragma once

#include "nvtx3/nvToolsExtCudaRt.h"
