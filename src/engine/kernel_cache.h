// Compiled kernels on disk. Processes share them without locks: an entry appears by an atomic
// rename and carries a checksum. Whatever goes wrong here only costs a compilation.
#pragma once

#include <atomic>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "engine/compiled_kernel.h"
#include "support/cache_directory.h"

namespace heddle::engine {

/// A 128-bit hash, in hexadecimal.
std::string digest(std::string_view bytes);

/// Covers everything on which the compiler's output depends.
std::string cache_key(const CompileRequest& request, std::string_view source_digest);

class KernelCache {
 public:
  KernelCache();
  KernelCache(CacheDirectory directory, uint64_t limit_bytes);

  /// The entry may yet prove to be damaged.
  bool contains(const std::string& key) const;
  std::optional<CompiledKernel> find(const std::string& key) const;
  void store(const std::string& key, CompiledKernel kernel);

 private:
  void trim_after_writing(uint64_t bytes);

  CacheDirectory directory_;
  uint64_t limit_bytes_;
  std::atomic<uint64_t> written_bytes_ = 0;
};

}  // namespace heddle::engine
