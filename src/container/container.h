// The container of device code that `heddle cc` embeds in a program.
//
//   Header | Entry x count | the sections' bytes, each at a multiple of 8 and followed by a NUL
//
// Numbers are little-endian. Reading is inline and needs no library, because the static runtime
// does it inside users' programs.
#pragma once

#include <cstdint>
#include <cstring>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace heddle::container {

inline constexpr char kMagic[8] = {'\x7f', 'H', 'E', 'D', 'D', 'L', 'E', '\0'};
inline constexpr uint32_t kVersion = 1;

/// Readers skip kinds that they do not know, so a new kind needs no new version.
enum class Kind : uint32_t {
  Ptx = 1,
  CallChains = 2,   ///< For the PTX of the same target; see call_chains.h.
  Bitcode = 3,      ///< As Clang emitted it, before any optimisation; see compression.h.
  Relocatable = 4,  ///< Compressed bitcode that awaits the device link.
};

struct Section {
  Kind kind;
  uint32_t target;         ///< The compute capability: 75 for compute_75.
  std::string_view bytes;  ///< In a container that was read, a NUL follows them.
};

struct Header {
  char magic[8];
  uint32_t version;
  uint32_t section_count;
  uint64_t size;  ///< Of the whole container.
};

struct Entry {
  Kind kind;
  uint32_t target;
  uint64_t offset;
  uint64_t size;
};

/// What the host code of a program passes to __cudaRegisterFatBinary. Clang fixes this layout.
struct Wrapper {
  static constexpr uint32_t kMagic = 0x466243b1;
  uint32_t magic;
  uint32_t version;
  const void* container;
  const void* unused;
};

/// The bytes are damaged, or were written by another version of Heddle.
class FormatError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Whether an image of unknown size is a container. Reads nothing past the end of a C string.
inline bool is_container(const void* image) {
  return std::strncmp(static_cast<const char*>(image), kMagic, sizeof kMagic) == 0;
}

/// A checked view of a container. The bytes must outlive it.
class Container {
 public:
  /// Ignores whatever follows the container in `bytes`. Throws FormatError.
  explicit Container(std::string_view bytes) {
    Header header = read_header(bytes);
    if (header.size < sizeof(Header) || header.size > bytes.size() ||
        header.section_count > (header.size - sizeof(Header)) / sizeof(Entry)) {
      throw FormatError("the container of device code is truncated");
    }
    bytes_ = bytes.substr(0, header.size);
    for (size_t i = 0; i < header.section_count; ++i) sections_.push_back(read_section(i));
  }

  /// For an image that comes without a size, as in cuModuleLoadData. Throws FormatError.
  static Container at(const void* image) {
    if (!is_container(image)) throw FormatError(kForeign);
    const char* start = static_cast<const char*>(image);
    return Container({start, read_header({start, sizeof(Header)}).size});
  }

  std::string_view bytes() const { return bytes_; }
  const std::vector<Section>& sections() const { return sections_; }

  /// The section of that kind with the highest target that a device of `capability` can run.
  std::optional<Section> find(Kind kind, uint32_t capability) const {
    std::optional<Section> best;
    for (const Section& section : sections_) {
      if (section.kind != kind || section.target > capability) continue;
      if (!best || section.target > best->target) best = section;
    }
    return best;
  }

 private:
  static constexpr const char* kForeign = "the device code was not built by heddle cc";

  static Header read_header(std::string_view bytes) {
    if (bytes.size() < sizeof(Header) || !is_container(bytes.data())) throw FormatError(kForeign);
    Header header;
    std::memcpy(&header, bytes.data(), sizeof header);
    if (header.version != kVersion) {
      throw FormatError("the device code has container version " + std::to_string(header.version) +
                        ", but this Heddle reads version " + std::to_string(kVersion) +
                        "; rebuild the program");
    }
    return header;
  }

  Section read_section(size_t index) const {
    Entry entry;
    std::memcpy(&entry, bytes_.data() + sizeof(Header) + index * sizeof(Entry), sizeof entry);
    if (entry.offset >= bytes_.size() || entry.size >= bytes_.size() - entry.offset ||
        bytes_[entry.offset + entry.size] != '\0') {
      throw FormatError("the container of device code is damaged");
    }
    return {entry.kind, entry.target, bytes_.substr(entry.offset, entry.size)};
  }

  std::string_view bytes_;
  std::vector<Section> sections_;
};

/// The bytes of a container that holds these sections. Their count is a multiple of 8.
std::string write_container(const std::vector<Section>& sections);

}  // namespace heddle::container
