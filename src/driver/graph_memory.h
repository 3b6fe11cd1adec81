// The memory of graphs' allocation nodes. Its address is fixed when the node is made, and stays
// reserved while it is live or any graph refers to it.
#pragma once

#include "driver/operation.h"

namespace heddle::driver {

Allocate reserve_graph_memory(size_t bytes, CUdevice device);

/// Throws unless a graph's allocation begins at `address`.
Free make_free(CUdeviceptr address);

void allocate_graph_memory(Block& block);

/// Throws unless it is live.
void free_graph_memory(Block& block);

}  // namespace heddle::driver
