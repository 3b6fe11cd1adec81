#pragma once

#include <cstdint>

#include "engine/arena.h"
#include "engine/compiled_kernel.h"

namespace heddle::engine {

/// A compiled kernel, mapped into the process.
class Executable {
 public:
  /// Throws a UserError if the code cannot be mapped or an import is missing.
  explicit Executable(CompiledKernel kernel);
  Executable(const Executable&) = delete;
  Executable& operator=(const Executable&) = delete;
  ~Executable();

  const CompiledKernel& kernel() const { return kernel_; }
  bool is_vectorized() const { return kernel_.gang_width != 0; }

  KernelEntry entry() const {
    return reinterpret_cast<KernelEntry>(code_.begin + kernel_.image.entry_offset);
  }

  bool contains(uintptr_t instruction) const { return code_.contains(instruction); }

  /// Zero if it is not known.
  uint32_t ptx_line(uintptr_t instruction) const;

 private:
  CompiledKernel kernel_;
  AddressRange code_;
};

}  // namespace heddle::engine
