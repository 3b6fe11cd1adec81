#pragma once

#include "check/objects.h"
#include "observe/source_map.h"

namespace heddle::check {

/// The library in which a site lies, where that changes how it is checked.
enum class Origin : uint8_t {
  Other,
  /// Thrust, CUB or libcu++, which compute with the unwritten shared memory of a partial tile and
  /// let lanes leave, on purpose.
  Cccl,
  /// One of libcu++'s atomics, which the user has called, with an order of their choice.
  CcclAtomic,
  /// Where a launch takes a barrier for its grid. That orders nothing that the program may count
  /// on.
  GridBarrierClaim,
};

/// What does not change from one launch of a kernel to the next.
struct CheckedKernel {
  /// Lasts until the process ends. The first of a module adds its variables to the address space.
  static const CheckedKernel& of(const events::GridInfo& grid);

  /// Of the kernels so far: an atomic that may be in global memory has the scope of a block.
  static inline std::atomic<bool> any_has_block_scope = false;

  uint32_t number = 0;
  std::string name;
  std::vector<events::Site> sites;
  /// For each site.
  std::vector<Origin> origins;
  const observe::SourceMap* source = nullptr;
  std::vector<ObjectPointer> static_shared;
  uint32_t dynamic_shared_offset = 0;
  /// It was rebuilt from bitcode, so its returns and its pointers' objects are known.
  bool is_annotated = false;

  bool is_in_cccl(uint32_t site) const {
    return origins[site] == Origin::Cccl || origins[site] == Origin::CcclAtomic;
  }

  /// A number for the site that no other kernel's has.
  uint64_t key(uint32_t site) const { return uint64_t{number} << 32 | site; }
};

}  // namespace heddle::check
