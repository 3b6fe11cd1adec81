#include "check/regions.h"

#include <algorithm>

#include "check/objects.h"

namespace heddle::check {

using events::Region;

uint64_t span_of(const Region& region) {
  return (region.slices - 1) * region.slice_pitch + (region.rows - 1) * region.row_pitch +
         region.row_bytes;
}

uint64_t address_at(const Region& region, uint64_t offset) {
  uint64_t row = offset / region.row_bytes;
  return address_of(region.begin) + row / region.rows * region.slice_pitch +
         row % region.rows * region.row_pitch + offset % region.row_bytes;
}

bool overlaps(const Region& region, uint64_t address, uint64_t bytes) {
  uint64_t begin = address_of(region.begin);
  if (address + bytes <= begin || address >= begin + span_of(region)) return false;
  if (address <= begin) return true;
  // The row that begins at or before the address, or else the next one.
  uint64_t in_slice = region.slices > 1 ? (address - begin) % region.slice_pitch : address - begin;
  uint64_t row =
      region.rows > 1 ? std::min<uint64_t>(in_slice / region.row_pitch, region.rows - 1) : 0;
  uint64_t next = row + 1 < region.rows ? (row + 1) * region.row_pitch : region.slice_pitch;
  return in_slice - row * region.row_pitch < region.row_bytes || in_slice + bytes > next;
}

bool any_row(const Region& region, const std::function<bool(uint64_t, uint64_t)>& visit) {
  if (span_of(region) == region.bytes()) return visit(address_of(region.begin), region.bytes());
  for (size_t slice = 0; slice < region.slices; ++slice) {
    for (size_t row = 0; row < region.rows; ++row) {
      if (visit(address_of(region.begin) + slice * region.slice_pitch + row * region.row_pitch,
                region.row_bytes))
        return true;
    }
  }
  return false;
}

}  // namespace heddle::check
