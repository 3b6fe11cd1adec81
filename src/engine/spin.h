// Going to sleep and waking up cost tens of microseconds, which is more than a small kernel takes.
// So a thread that expects a short wait spins first.
#pragma once

#include <chrono>
#include <mutex>

#include "host/processor.h"
#include "host/resources.h"

namespace heddle::engine {

using Clock = std::chrono::steady_clock;

/// Whether `is_done()` became true within `limit`.
template <class Predicate>
bool spin_until(Predicate is_done, Clock::duration limit) {
  if (is_done()) return true;
  // On one core, spinning only delays the thread that is awaited.
  static const bool has_company = host::affinity_cores() > 1;
  if (!has_company) return false;

  Clock::time_point deadline = Clock::now() + limit;
  do {
    for (int i = 0; i < 4; ++i) host::relax();
    if (is_done()) return true;
  } while (Clock::now() < deadline);
  return false;
}

/// Locks a mutex that is never held for long.
inline std::unique_lock<std::mutex> lock_eagerly(std::mutex& mutex) {
  std::unique_lock lock(mutex, std::defer_lock);
  if (!spin_until([&] { return lock.try_lock(); }, std::chrono::microseconds(5))) lock.lock();
  return lock;
}

}  // namespace heddle::engine
