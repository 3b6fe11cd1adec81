#include "driver/graph_memory.h"

#include <array>
#include <utility>

#include "driver/context.h"
#include "driver/device.h"
#include "driver/memory_pool.h"

namespace heddle::driver {
namespace {

struct GraphMemory {
  std::vector<std::shared_ptr<Block>> blocks;
  Gauge used;
  Gauge reserved;
};

GraphMemory& graph_memory(CUdevice device) {
  find_device(device);
  return lasting<std::array<GraphMemory, kMaxDevices>>()[device];
}

/// Releases the blocks that only the two lists of blocks still know.
void trim(GraphMemory& memory) {
  std::erase_if(memory.blocks, [&](const auto& block) {
    if (block->is_live || block.use_count() > 2) return false;
    remove_block(*block);
    memory.reserved.current -= block->size;
    release_when_idle(block->storage);
    return true;
  });
}

Gauge& gauge_for(CUdevice device, CUgraphMem_attribute attribute) {
  ensure(attribute <= CU_GRAPH_MEM_ATTR_RESERVED_MEM_HIGH);
  GraphMemory& memory = graph_memory(device);
  return attribute <= CU_GRAPH_MEM_ATTR_USED_MEM_HIGH ? memory.used : memory.reserved;
}

bool is_high_mark(CUgraphMem_attribute attribute) {
  return attribute == CU_GRAPH_MEM_ATTR_USED_MEM_HIGH ||
         attribute == CU_GRAPH_MEM_ATTR_RESERVED_MEM_HIGH;
}

}  // namespace

Allocate reserve_graph_memory(size_t bytes, CUdevice device) {
  ensure(bytes != 0);
  GraphMemory& memory = graph_memory(device);
  trim(memory);
  std::shared_ptr<Block> block = allocate_block(bytes, device);
  block->origin = Block::Origin::Graph;
  block->is_live = false;
  add_block(block);
  memory.blocks.push_back(block);
  memory.reserved.add(bytes);
  return {block};
}

Free make_free(CUdeviceptr address) {
  std::shared_ptr<Block> block = find_block_at(pointer_to(address));
  ensure(block->origin == Block::Origin::Graph);
  return {block};
}

void allocate_graph_memory(Block& block) {
  if (!std::exchange(block.is_live, true)) graph_memory(block.device).used.add(block.size);
}

void free_graph_memory(Block& block) {
  ensure(std::exchange(block.is_live, false));
  graph_memory(block.device).used.current -= block.size;
}

}  // namespace heddle::driver

using namespace heddle::driver;

CUresult cuDeviceGetGraphMemAttribute(CUdevice device, CUgraphMem_attribute attribute,
                                      void* value) {
  return call([&] {
    const Gauge& gauge = gauge_for(device, attribute);
    required(static_cast<cuuint64_t*>(value)) =
        is_high_mark(attribute) ? gauge.high : gauge.current;
  });
}

CUresult cuDeviceSetGraphMemAttribute(CUdevice device, CUgraphMem_attribute attribute,
                                      void* value) {
  return call([&] {
    ensure(is_high_mark(attribute));
    gauge_for(device, attribute).reset_high(value);
  });
}

CUresult cuDeviceGraphMemTrim(CUdevice device) {
  return call([&] { trim(graph_memory(device)); });
}
