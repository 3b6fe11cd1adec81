// The hash that stored files carry, which can therefore never change.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace app {

/// 64-bit FNV-1a, of the values' bytes.
template <class T>
uint64_t fnv1a(std::span<T> values) {
  uint64_t hash = 0xcbf29ce484222325;
  for (std::byte byte : std::as_bytes(values)) hash = (hash ^ uint64_t(byte)) * 0x100000001b3;
  return hash;
}

}  // namespace app
