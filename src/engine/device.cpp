#include "engine/device.h"

#include <atomic>

#include "engine/device_heap.h"
#include "engine/memory.h"
#include "engine/settings.h"
#include "support/cache_directory.h"

namespace heddle::engine {
namespace {

constexpr size_t kMaxStackBytes = 512 * 1024;

struct LimitValue {
  size_t initial;
  std::atomic<size_t> current = initial;
};

// In the order of Limit.
constinit LimitValue limits[] = {{1024}, {8650752}, {8 << 20}};

}  // namespace

unsigned worker_count() { return settings().workers; }

void check_settings() {
  settings();
  host::selected_vector_unit();
  cache_limit_bytes();
}

size_t limit(Limit limit) { return limits[static_cast<size_t>(limit)].current; }

bool set_limit(Limit limit, size_t value) {
  if (limit == Limit::StackBytes && value > kMaxStackBytes) return false;
  if (limit == Limit::HeapBytes && is_device_heap_in_use()) return false;
  if (value > memory_usage().total) return false;
  limits[static_cast<size_t>(limit)].current = value;
  return true;
}

void reset_device() {
  reset_device_heap();
  for (LimitValue& limit : limits) limit.current = limit.initial;
}

}  // namespace heddle::engine
