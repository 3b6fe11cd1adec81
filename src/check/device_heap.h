// malloc and free in kernels.
//
// For races and undefined values the heap is one object. Its pieces are known only here.
#pragma once

#include "check/block.h"

namespace heddle::check {

void add_device_heap(std::span<std::byte> heap);

void note_malloc(const Block& block, const WarpEvent& event);
void check_free(Block& block, const WarpEvent& event);

/// Of these lanes, whose accesses lie in the heap, gives those that have a finding.
uint32_t check_heap_access(Block& block, const WarpEvent& event, uint32_t lanes);

void report_heap_leaks();

}  // namespace heddle::check
