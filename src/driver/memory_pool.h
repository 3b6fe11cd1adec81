// Pools keep freed blocks, so that a stream can reuse its memory without waiting for the device.
#pragma once

#include <algorithm>
#include <map>

#include "driver/memory.h"

namespace heddle::driver {

/// A number of bytes, and the most that it has been.
struct Gauge {
  cuuint64_t current = 0;
  cuuint64_t high = 0;

  void add(size_t bytes) { high = std::max(high, current += bytes); }

  /// `value` points to the program's new high mark, which can only be 0.
  void reset_high(const void* value) {
    ensure(required(static_cast<const cuuint64_t*>(value)) == 0);
    high = current;
  }
};

struct MemoryPool : ObjectWith<CUmemoryPool> {
  CUdevice device = 0;
  size_t max_bytes = SIZE_MAX;
  cuuint64_t release_threshold = 0;
  Gauge used;
  Gauge reserved;
  std::map<CUmemPool_attribute, int> reuse_policies;
  std::map<CUdevice, CUmemAccess_flags> peer_access;
};

/// Throws unless the properties describe memory that a pool or a graph can have here.
CUdevice device_of(const CUmemPoolProps& properties);

/// Takes back a block that no queued work uses.
void return_to_pool(std::shared_ptr<Block> block);

/// Releases the idle memory above each pool's threshold.
void shrink_pools();

/// Releases all idle memory.
void empty_pools();

}  // namespace heddle::driver
