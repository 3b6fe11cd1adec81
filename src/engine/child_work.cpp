#include "engine/child_work.h"

#include <algorithm>
#include <cstring>

#include "engine/device.h"
#include "engine/loaded_module.h"
#include "engine/memory.h"

namespace heddle::engine {
namespace {

/// The third argument of DeviceRuntimeCall::LaunchChild points to this.
struct LaunchShape {
  Dim3 grid_size;
  Dim3 block_size;
  uint32_t dynamic_shared_bytes;
};

std::byte* pointer(uint64_t address) { return reinterpret_cast<std::byte*>(address); }

bool is_device_range(uint64_t address, uint64_t size) {
  std::optional<Allocation> found = find_allocation(pointer(address));
  return found && size <= found->size - (pointer(address) - found->begin);
}

bool is_within(const Dim3& extent, const Dim3& most) {
  return std::ranges::equal(extent, most, [](uint32_t a, uint32_t b) { return a >= 1 && a <= b; });
}

bool fits(const LaunchShape& shape, const KernelInfo& kernel) {
  return is_within(shape.grid_size, kMaxGridSize) && is_within(shape.block_size, kMaxBlockSize) &&
         volume(shape.block_size) <= kernel.max_block_threads &&
         shape.block_size == kernel.required_block_size.value_or(shape.block_size) &&
         uint64_t{shape.dynamic_shared_bytes} + kernel.static_shared_bytes <= kMaxSharedBytes;
}

std::optional<ChildLaunch> read_launch(const ServiceRequest& request, LoadedModule& module) {
  auto [function, buffer, shape_address, is_tail] = request.arguments;
  LaunchShape shape = {};
  std::memcpy(&shape, pointer(shape_address), sizeof shape);

  std::optional<ChildLaunch> child;
  Kernel* kernel = module.kernel_at(function);
  size_t size = kernel == nullptr ? 0 : kernel->info().parameter_bytes;
  if (kernel != nullptr && fits(shape, kernel->info()) &&
      (size == 0 || is_device_range(buffer, size))) {
    child = {kernel,
             {shape.grid_size, shape.block_size, shape.dynamic_shared_bytes},
             {pointer(buffer), pointer(buffer) + size}};
  }
  if (auto found = find_allocation(pointer(buffer)); found && found->tag == 0) {
    deallocate(pointer(buffer));
  }
  return child;
}

}  // namespace

uint64_t allocate_parameter_buffer(uint64_t size) {
  return reinterpret_cast<uint64_t>(allocate(std::max<uint64_t>(size, 1), 0));
}

std::optional<ChildWork> read_child_work(ir::DeviceRuntimeCall call, const ServiceRequest& request,
                                         LoadedModule& module) {
  auto [to, source, size, is_tail] = request.arguments;
  if (call == ir::DeviceRuntimeCall::LaunchChild) {
    std::optional<ChildLaunch> child = read_launch(request, module);
    if (!child) return std::nullopt;
    return ChildWork{std::move(*child), is_tail != 0};
  }
  bool is_copy = call == ir::DeviceRuntimeCall::QueueCopy;
  if (size == 0) return ChildWork{ChildCopy()};
  if (!is_device_range(to, size) || (is_copy && !is_device_range(source, size)))
    return std::nullopt;
  ChildCopy copy = {pointer(to), is_copy ? pointer(source) : nullptr, size,
                    static_cast<int>(source)};
  return ChildWork{copy, is_tail != 0};
}

}  // namespace heddle::engine
