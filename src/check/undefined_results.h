// uninitialized, where the host uses a result that no kernel has written.
//
// Copying it is no finding, and host code has no probes. So when poison reaches the host, a word of
// it is watched, and it is a finding if the program's own code reads the word.
#pragma once

#include "check/stream_order.h"

namespace heddle::check {

/// As a copy from device memory to the host begins.
void note_copy_to_host(const std::shared_ptr<const Operation>& copy, const events::Region& from,
                       const events::Region& to);

/// The calling thread has waited, and may now read what the finished copies have brought.
void watch_copied_results();

/// Likewise for managed memory that kernels have written only in part. It must not be guarded.
void watch_managed_results();

}  // namespace heddle::check
