// Refusing a problem that is too large, before any work.
#pragma once

#include <string>

#include "mri/geometry.h"

namespace mri {

/// `subject` begins each message: usually a file's name.
void require_indexable(const std::string& subject, Extent size, size_t samples, int coils);

/// As doubles, since a header can ask for more than 64 bits can count.
struct MemoryNeed {
  double device = 0, host = 0;
};

/// `processes` like this one share the host.
void require_memory(const std::string& subject, MemoryNeed need, int processes = 1);

}  // namespace mri
