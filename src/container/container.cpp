#include "container/container.h"

#include <bit>

namespace heddle::container {

static_assert(std::endian::native == std::endian::little, "as CUDA itself requires of a host");
static_assert(sizeof(Header) == 24 && sizeof(Entry) == 24, "the format has no padding");

std::string write_container(const std::vector<Section>& sections) {
  std::string bytes(sizeof(Header) + sections.size() * sizeof(Entry), '\0');
  size_t entry_offset = sizeof(Header);
  for (const Section& section : sections) {
    Entry entry{section.kind, section.target, bytes.size(), section.bytes.size()};
    std::memcpy(bytes.data() + entry_offset, &entry, sizeof entry);
    entry_offset += sizeof entry;
    bytes += section.bytes;
    bytes.append(8 - bytes.size() % 8, '\0');
  }
  Header header{{}, kVersion, static_cast<uint32_t>(sections.size()), bytes.size()};
  std::memcpy(header.magic, kMagic, sizeof kMagic);
  std::memcpy(bytes.data(), &header, sizeof header);
  return bytes;
}

}  // namespace heddle::container
