#include "engine/kernel_cache.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <fstream>
#include <sstream>
#include <type_traits>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "engine/compiler_library.h"
#include "support/environment.h"
#include "support/log.h"

namespace heddle::engine {
namespace {

constexpr size_t kDigestLength = 32;

// One list of fields for each type serves both reading and writing.

void fields(auto& visit, CodeImage::Fixup& fixup) { visit(fixup.offset, fixup.import); }
void fields(auto& visit, CodeImage::Line& line) { visit(line.offset, line.ptx_line); }
void fields(auto& visit, CompiledKernel::Remark& remark) { visit(remark.ptx_line, remark.text); }
void fields(auto& visit, CodeImage& image) {
  visit(image.bytes, image.entry_offset, image.fixups, image.lines);
}
void fields(auto& visit, CompiledKernel& kernel) {
  visit(kernel.image, kernel.gang_width, kernel.fused_blocks, kernel.frame_bytes,
        kernel.stack_bytes, kernel.stack_grows, kernel.yields, kernel.threads_wait, kernel.sites,
        kernel.refusal, kernel.remarks);
}

/// Hands each run of bytes in a value to `Transfer`, which either fills it or copies it.
template <class Transfer>
struct Archive {
  void operator()(auto&... values) { (visit(values), ...); }

  template <class T>
  void visit(T& value) {
    if constexpr (std::is_arithmetic_v<T> || std::is_same_v<T, events::Site>) {
      transfer(reinterpret_cast<char*>(&value), sizeof value);
    } else if constexpr (requires { value.resize(0); }) {
      auto size = static_cast<uint32_t>(value.size());
      visit(size);
      value.resize(size);
      if constexpr (std::is_same_v<T, std::string>) {
        transfer(value.data(), size);
      } else {
        for (auto& element : value) visit(element);
      }
    } else {
      fields(*this, value);
    }
  }

  Transfer transfer;
};

/// The checksum covers the key, so an entry under another's name is refused too.
std::string checksum(const std::string& key, std::string_view body) {
  return digest(key + digest(body));
}

std::string encode(const std::string& key, CompiledKernel& kernel) {
  std::string body;
  auto write = [&](const char* bytes, size_t size) { body.append(bytes, size); };
  Archive<decltype(write)>{write}(kernel);
  return checksum(key, body) + body;
}

std::optional<CompiledKernel> decode(const std::string& key, std::string_view entry) {
  if (entry.size() < kDigestLength) return std::nullopt;
  std::string_view body = entry.substr(kDigestLength);
  if (!entry.starts_with(checksum(key, body))) return std::nullopt;
  CompiledKernel kernel;
  auto read = [&](char* bytes, size_t size) { body.remove_prefix(body.copy(bytes, size)); };
  Archive<decltype(read)>{read}(kernel);
  return kernel;
}

bool write_atomically(const std::filesystem::path& path, std::string_view bytes) {
  std::string temporary = path.string() + ".XXXXXX";
  int file = mkostemp(temporary.data(), O_CLOEXEC);
  if (file < 0) return false;
  bool is_whole = write(file, bytes.data(), bytes.size()) == std::ssize(bytes);
  if (close(file) == 0 && is_whole && rename(temporary.c_str(), path.c_str()) == 0) return true;
  unlink(temporary.c_str());
  return false;
}

}  // namespace

std::string digest(std::string_view bytes) {
  XXH128_hash_t hash = XXH3_128bits(bytes.data(), bytes.size());
  return fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
}

std::string cache_key(const CompileRequest& request, std::string_view source_digest) {
  const auto& [block_size, arena_parameters, unshared_parameters, parameter_alignment,
               only_arena_memory, only_small_allocations] = request.facts;
  return digest(fmt::format(
      "{}\n{} {}\n{} {} {} {} {} {}\n{} {} {} {}\n{}", compiler_identity(), source_digest,
      request.kernel, fmt::join(block_size, ","), arena_parameters, unshared_parameters,
      parameter_alignment, only_arena_memory, only_small_allocations,
      request.vector_unit->fingerprint, static_cast<int>(request.path), request.gang_width,
      static_cast<int>(request.probes), environment_text("HEDDLE_SKIP").value_or("")));
}

KernelCache::KernelCache() : KernelCache(open_cache_directory("kernels"), cache_limit_bytes()) {}

KernelCache::KernelCache(CacheDirectory directory, uint64_t limit_bytes)
    : directory_(std::move(directory)), limit_bytes_(limit_bytes) {
  if (!directory_.is_usable()) {
    log(Topic::Cache, "not using the cache '{}': {}", directory_.path.string(), directory_.problem);
  }
}

bool KernelCache::contains(const std::string& key) const {
  return directory_.is_usable() && access((directory_.path / key).c_str(), R_OK) == 0;
}

std::optional<CompiledKernel> KernelCache::find(const std::string& key) const {
  if (!directory_.is_usable()) return std::nullopt;
  std::filesystem::path path = directory_.path / key;
  std::ifstream file(path, std::ios::binary);
  if (!file) return std::nullopt;
  std::ostringstream entry;
  entry << file.rdbuf();

  std::optional<CompiledKernel> kernel = decode(key, entry.view());
  if (kernel) {
    // Trimming removes what was modified longest ago.
    utimensat(AT_FDCWD, path.c_str(), nullptr, 0);
  } else {
    log(Topic::Cache, "the cache entry '{}' is damaged, and will be rebuilt", path.string());
  }
  return kernel;
}

void KernelCache::store(const std::string& key, CompiledKernel kernel) {
  if (!directory_.is_usable()) return;
  std::string entry = encode(key, kernel);
  if (write_atomically(directory_.path / key, entry)) {
    trim_after_writing(entry.size());
  } else {
    log(Topic::Cache, "cannot write to the cache '{}'", directory_.path.string());
  }
}

/// Measuring a full cache takes longer than a compilation, so a process does so after its first
/// entry and then only when it has added a sixteenth of the limit.
void KernelCache::trim_after_writing(uint64_t bytes) {
  uint64_t step = limit_bytes_ / 16 + 1;
  uint64_t before = written_bytes_.fetch_add(bytes);
  if (before != 0 && before / step == (before + bytes) / step) return;
  if (size_t removed = trim_directory(directory_.path, limit_bytes_)) {
    log(Topic::Cache, "evicted {} entries from the cache", removed);
  }
}

}  // namespace heddle::engine
