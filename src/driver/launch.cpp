// Kernel launches.

#include <cstring>
#include <utility>

#include "driver/device.h"
#include "driver/function.h"
#include "driver/limits.h"
#include "driver/observed.h"
#include "driver/stream.h"
#include "support/demangle.h"
#include "support/error.h"

namespace heddle::driver {
namespace {

bool is_within(const Dim3& size, const Dim3& limit) {
  for (size_t axis = 0; axis < size.size(); ++axis) {
    if (size[axis] == 0 || size[axis] > limit[axis]) return false;
  }
  return true;
}

/// The buffer of packed parameters in a launch's list of keys and values.
std::span<const std::byte> find_buffer(void* const* extra) {
  const void* buffer = nullptr;
  const size_t* size = nullptr;
  for (; extra[0] != CU_LAUNCH_PARAM_END; extra += 2) {
    if (extra[0] == CU_LAUNCH_PARAM_BUFFER_POINTER) {
      buffer = extra[1];
    } else {
      ensure(extra[0] == CU_LAUNCH_PARAM_BUFFER_SIZE);
      size = static_cast<const size_t*>(extra[1]);
    }
  }
  return required(static_cast<const std::byte*>(buffer), size ? *size : 0);
}

std::vector<std::byte> pack_parameters(const engine::KernelInfo& info, void* const* arguments,
                                       void* const* extra) {
  ensure(!arguments || !extra);
  std::vector<std::byte> packed(info.parameter_bytes);
  if (extra) {
    std::span<const std::byte> buffer = find_buffer(extra);
    std::copy_n(buffer.begin(), std::min(buffer.size(), packed.size()), packed.begin());
    return packed;
  }
  for (size_t i = 0; auto* argument : required(arguments, info.parameters.size())) {
    auto [offset, size] = info.parameters[i++];
    std::memcpy(packed.data() + offset, &required(static_cast<const std::byte*>(argument)), size);
  }
  return packed;
}

void submit_launch(const CUDA_KERNEL_NODE_PARAMS& request, bool is_cooperative, CUstream handle) {
  Stream& stream = find_stream(handle);
  try {
    KernelLaunch launch = make_launch(request, is_cooperative);
    ensure(launch.function->context == stream.context, CUDA_ERROR_INVALID_HANDLE);
    submit(stream, std::move(launch));
  } catch (const Failure& failure) {
    if (stream.capture) stream.capture->invalidate(failure.result);
    throw;
  }
  if (are_launches_blocking() && !stream.capture) wait_for(stream);
}

std::string text_of(const Dim3& size) {
  return fmt::format("({},{},{})", size[0], size[1], size[2]);
}

[[noreturn]] void refuse_launch(const KernelLaunch& launch, std::string_view limit,
                                CUresult result = CUDA_ERROR_INVALID_VALUE) {
  refuse_quietly(result,
                 fmt::format("{} is launched with <<<{}, {}, {}>>>, but {}",
                             demangle(launch.function->info().name), text_of(launch.grid_size),
                             text_of(launch.block_size), launch.shared_bytes, limit));
}

}  // namespace

bool read_attributes(std::span<const CUlaunchAttribute> attributes) {
  bool is_cooperative = false;
  for (const auto& [id, value] : attributes) {
    if (id == CU_LAUNCH_ATTRIBUTE_COOPERATIVE) is_cooperative = value.cooperative != 0;
    if (id == CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_EVENT) refuse("programmatic events");
    if (id == CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION &&
        volume({value.clusterDim.x, value.clusterDim.y, value.clusterDim.z}) > 1)
      refuse("thread block clusters");
    if (id > CU_LAUNCH_ATTRIBUTE_MEM_SYNC_DOMAIN &&
        id != CU_LAUNCH_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT)
      refuse(fmt::format("launch attribute {}", static_cast<int>(id)));
  }
  return is_cooperative;
}

void check_shape(const KernelLaunch& launch) {
  const Function& function = *launch.function;
  const engine::KernelInfo& info = function.info();
  const Dim3& grid = launch.grid_size;
  const Dim3& block = launch.block_size;
  uint32_t most_threads = std::min(info.max_block_threads, kMaxBlockThreads);
  if (!is_within(grid, kMaxGridSize))
    refuse_launch(launch,
                  fmt::format("each side of a grid is from 1 to {}", text_of(kMaxGridSize)));
  if (!is_within(block, kMaxBlockSize))
    refuse_launch(launch,
                  fmt::format("each side of a block is from 1 to {}", text_of(kMaxBlockSize)));
  if (volume(block) > most_threads)
    refuse_launch(launch, fmt::format("its blocks may have {} threads", most_threads));
  if (info.required_block_size && block != info.required_block_size)
    refuse_launch(launch, fmt::format("its blocks must be {}", text_of(*info.required_block_size)));
  if (std::cmp_greater(launch.shared_bytes, function.max_dynamic_shared_bytes))
    refuse_launch(launch, fmt::format("it may have {} bytes of dynamic shared memory, unless "
                                      "cudaFuncSetAttribute allows more",
                                      function.max_dynamic_shared_bytes));
  if (!launch.is_cooperative) return;
  uint64_t resident =
      uint64_t{kProcessorCount} * resident_blocks(function, volume(block), launch.shared_bytes);
  if (volume(grid) > resident)
    refuse_launch(launch, fmt::format("only {} such blocks can run at once", resident),
                  CUDA_ERROR_COOPERATIVE_LAUNCH_TOO_LARGE);
}

KernelLaunch make_launch(const CUDA_KERNEL_NODE_PARAMS& request, bool is_cooperative) {
  KernelLaunch launch = {
      .function = share(find_function(request.func)),
      .grid_size = {request.gridDimX, request.gridDimY, request.gridDimZ},
      .block_size = {request.blockDimX, request.blockDimY, request.blockDimZ},
      .shared_bytes = request.sharedMemBytes,
      .is_cooperative = is_cooperative,
  };
  check_shape(launch);
  launch.parameters = pack_parameters(launch.function->info(), request.kernelParams, request.extra);
  return launch;
}

void enqueue(engine::Queue& queue, const KernelLaunch& launch) try {
  ObservedWork observed(queue, launch);
  queue.launch(*launch.function->kernel,
               {launch.grid_size, launch.block_size, launch.shared_bytes, launch.parameters,
                launch.is_cooperative, observed.observer()});
} catch (const UserError& error) {
  fail(CUDA_ERROR_INVALID_PTX, error.what());
}

}  // namespace heddle::driver

using namespace heddle::driver;

CUresult cuLaunchKernel(CUfunction function, unsigned int grid_x, unsigned int grid_y,
                        unsigned int grid_z, unsigned int block_x, unsigned int block_y,
                        unsigned int block_z, unsigned int shared_bytes, CUstream stream,
                        void** arguments, void** extra) {
  return call([&] {
    submit_launch({function, grid_x, grid_y, grid_z, block_x, block_y, block_z, shared_bytes,
                   arguments, extra},
                  /*is_cooperative=*/false, stream);
  });
}

CUresult cuLaunchCooperativeKernel(CUfunction function, unsigned int grid_x, unsigned int grid_y,
                                   unsigned int grid_z, unsigned int block_x, unsigned int block_y,
                                   unsigned int block_z, unsigned int shared_bytes, CUstream stream,
                                   void** arguments) {
  return call([&] {
    submit_launch(
        {function, grid_x, grid_y, grid_z, block_x, block_y, block_z, shared_bytes, arguments},
        /*is_cooperative=*/true, stream);
  });
}

CUresult cuLaunchKernelEx(const CUlaunchConfig* config, CUfunction function, void** arguments,
                          void** extra) {
  return call([&] {
    const CUlaunchConfig& c = required(config);
    submit_launch({function, c.gridDimX, c.gridDimY, c.gridDimZ, c.blockDimX, c.blockDimY,
                   c.blockDimZ, c.sharedMemBytes, arguments, extra},
                  read_attributes(required(c.attrs, c.numAttrs)), c.hStream);
  });
}
