// The heap behind malloc and free in kernels. It has the fixed size of Limit::HeapBytes.
#pragma once

#include <cstdint>

namespace heddle::engine {

/// Zero if the heap is full.
uint64_t device_malloc(uint64_t size);

/// False unless `address` is zero or comes from device_malloc.
bool device_free(uint64_t address);

bool is_device_heap_in_use();

void reset_device_heap();

}  // namespace heddle::engine
