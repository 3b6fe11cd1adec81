// Hints about managed memory. Host and device share one memory, so they are only checked and kept.

#include <algorithm>
#include <bit>

#include "driver/device.h"
#include "driver/memory.h"
#include "driver/stream.h"

namespace heddle::driver {
namespace {

constexpr size_t kPageBytes = 4096;

std::span<PageAdvice> pages_of(CUdeviceptr address, size_t bytes) {
  current_context();
  std::shared_ptr<Block> block = find_block(pointer_to(address));
  ensure(block && block->kind == Block::Kind::Managed && bytes != 0 &&
         block->has_room(pointer_to(address), bytes));
  block->advice.resize(round_up(block->size, kPageBytes) / kPageBytes);
  size_t offset = pointer_to(address) - block->begin;
  size_t first = offset / kPageBytes;
  return std::span(block->advice).subspan(first, (offset + bytes - 1) / kPageBytes - first + 1);
}

int16_t device_at(CUmemLocation location) {
  ensure(location.type >= CU_MEM_LOCATION_TYPE_DEVICE &&
         location.type <= CU_MEM_LOCATION_TYPE_HOST_NUMA_CURRENT);
  if (location.type != CU_MEM_LOCATION_TYPE_DEVICE) return CU_DEVICE_CPU;
  find_device(location.id);
  return static_cast<int16_t>(location.id);
}

void advise(PageAdvice& page, CUmem_advise advice, CUmemLocation location) {
  auto bit = [&] { return 1U << (device_at(location) + 1); };
  switch (advice) {
    case CU_MEM_ADVISE_SET_READ_MOSTLY: page.is_read_mostly = true; return;
    case CU_MEM_ADVISE_UNSET_READ_MOSTLY: page.is_read_mostly = false; return;
    case CU_MEM_ADVISE_SET_PREFERRED_LOCATION:
      page.preferred_location = device_at(location);
      return;
    case CU_MEM_ADVISE_UNSET_PREFERRED_LOCATION:
      page.preferred_location = CU_DEVICE_INVALID;
      return;
    case CU_MEM_ADVISE_SET_ACCESSED_BY: page.accessed_by |= bit(); return;
    case CU_MEM_ADVISE_UNSET_ACCESSED_BY: page.accessed_by &= ~bit(); return;
  }
  throw Failure{CUDA_ERROR_INVALID_VALUE};
}

/// What holds for all of the pages.
PageAdvice common_advice(std::span<const PageAdvice> pages) {
  PageAdvice common = pages.front();
  for (const PageAdvice& page : pages) {
    common.is_read_mostly &= page.is_read_mostly;
    common.accessed_by &= page.accessed_by;
    for (auto location : {&PageAdvice::preferred_location, &PageAdvice::last_prefetch_location}) {
      if (page.*location != common.*location) common.*location = CU_DEVICE_INVALID;
    }
  }
  return common;
}

void give_attribute(std::span<int> out, CUmem_range_attribute attribute, PageAdvice advice) {
  ensure(out.size() == 1 || attribute == CU_MEM_RANGE_ATTRIBUTE_ACCESSED_BY);
  switch (attribute) {
    case CU_MEM_RANGE_ATTRIBUTE_READ_MOSTLY: out[0] = advice.is_read_mostly; return;
    case CU_MEM_RANGE_ATTRIBUTE_PREFERRED_LOCATION: out[0] = advice.preferred_location; return;
    case CU_MEM_RANGE_ATTRIBUTE_LAST_PREFETCH_LOCATION:
      out[0] = advice.last_prefetch_location;
      return;
    case CU_MEM_RANGE_ATTRIBUTE_ACCESSED_BY:
      for (int& device : out) {
        device = advice.accessed_by ? std::countr_zero(advice.accessed_by) - 1 : CU_DEVICE_INVALID;
        advice.accessed_by &= advice.accessed_by - 1;
      }
      return;
  }
  throw Failure{CUDA_ERROR_INVALID_VALUE};
}

}  // namespace
}  // namespace heddle::driver

using namespace heddle::driver;

CUresult cuMemAdvise(CUdeviceptr address, size_t bytes, CUmem_advise advice,
                     CUmemLocation location) {
  return call([&] {
    for (PageAdvice& page : pages_of(address, bytes)) advise(page, advice, location);
  });
}

CUresult cuMemPrefetchAsync(CUdeviceptr address, size_t bytes, CUmemLocation location,
                            unsigned int flags, CUstream stream) {
  return call([&] {
    find_stream(stream);
    ensure(flags == 0);
    int16_t device = device_at(location);
    for (PageAdvice& page : pages_of(address, bytes)) page.last_prefetch_location = device;
  });
}

CUresult cuMemRangeGetAttribute(void* data, size_t data_bytes, CUmem_range_attribute attribute,
                                CUdeviceptr address, size_t bytes) {
  return call([&] {
    ensure(data && data_bytes != 0 && data_bytes % sizeof(int) == 0);
    give_attribute({static_cast<int*>(data), data_bytes / sizeof(int)}, attribute,
                   common_advice(pages_of(address, bytes)));
  });
}

CUresult cuStreamAttachMemAsync(CUstream stream, CUdeviceptr address, size_t bytes,
                                unsigned int flags) {
  return call([&] {
    bool is_legacy = find_stream(stream).is_legacy();
    std::shared_ptr<Block> block = find_block_at(pointer_to(address));
    ensure(block->kind == Block::Kind::Managed && (bytes == 0 || bytes == block->size));
    ensure(flags == CU_MEM_ATTACH_GLOBAL || flags == CU_MEM_ATTACH_HOST ||
           (flags == CU_MEM_ATTACH_SINGLE && !is_legacy));
  });
}
