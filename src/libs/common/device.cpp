#include "libs/common/device.h"

#include <dlfcn.h>
#include <fmt/core.h>

#include <algorithm>

#include "libs/common/entry.h"
#include "runtime/driver_library.h"
#include "support/environment.h"

namespace heddle::libs {
namespace {

const driver::LibraryServices& services() {
  static const auto* const found = static_cast<const driver::LibraryServices*>(
      dlsym(runtime::driver_library().handle, driver::kLibraryServicesSymbol));
  ensure(found != nullptr, kLibrary.not_initialized);
  return *found;
}

}  // namespace

void enter_context() {
  CUdevice device = 0;
  if (cuCtxGetDevice(&device) == CUDA_SUCCESS) return;
  CUcontext context = nullptr;
  ensure(cuInit(0) == CUDA_SUCCESS && cuDevicePrimaryCtxRetain(&context, 0) == CUDA_SUCCESS &&
             cuCtxSetCurrent(context) == CUDA_SUCCESS,
         kLibrary.not_initialized);
}

void check(int result) {
  ensure(result != CUDA_ERROR_OUT_OF_MEMORY, kLibrary.out_of_memory);
  ensure(result == CUDA_SUCCESS, kLibrary.execution_failed);
}

unsigned worker_count() { return services().worker_count(); }

bool is_device_memory(const void* begin, size_t bytes) {
  return bytes == 0 || services().is_device_memory(begin, bytes);
}

void check_device_memory(const void* begin, size_t bytes) {
  if (is_device_memory(begin, bytes)) return;
  ensure(begin != nullptr);
  services().note_bad_range(begin, bytes);
  fail(kLibrary.execution_failed,
       is_device_memory(begin, 1)
           ? fmt::format("an argument of {} bytes runs past the end of its allocation", bytes)
           : "an argument does not point to device memory");
}

void submit(CUstream stream, std::vector<Stage> stages, std::vector<events::Operand> operands) {
  enter_context();
  check(services().submit(
      stream, {std::string(current_function()), std::move(stages), std::move(operands)}));
}

bool is_observed() {
  static const bool has_observer = environment_text("HEDDLE_OBSERVER").has_value();
  return has_observer;
}

void note_failure(int status) {
  if (is_observed() && runtime::driver_library().is_heddle)
    services().note_failure(std::string(current_function()).c_str(), status);
}

std::optional<events::Region> region_of(void* begin, int64_t element_bytes,
                                        std::vector<Axis> axes) {
  auto* first = static_cast<std::byte*>(begin);
  for (Axis& axis : axes) {
    if (axis.step < 0) first += (axis.length - 1) * axis.step;
    axis.step = std::abs(axis.step);
  }
  std::ranges::sort(axes, {}, &Axis::step);
  std::vector<Axis> merged = {{element_bytes, 1}};
  for (auto [length, step] : axes) {
    if (length == 1 || step == 0) continue;
    int64_t inner_bytes = merged.back().length * merged.back().step;
    if (step < inner_bytes) return std::nullopt;
    if (step == inner_bytes) {
      merged.back().length *= length;
    } else {
      merged.push_back({length, step});
    }
  }
  if (merged.size() > 3) return std::nullopt;
  merged.resize(3, {1, 0});
  return events::Region{.begin = first,
                        .row_bytes = static_cast<size_t>(merged[0].length),
                        .rows = static_cast<size_t>(merged[1].length),
                        .slices = static_cast<size_t>(merged[2].length),
                        .row_pitch = static_cast<size_t>(merged[1].step),
                        .slice_pitch = static_cast<size_t>(merged[2].step)};
}

void synchronize(CUstream stream) { check(cuStreamSynchronize(stream)); }

int64_t multiply_add(int64_t a, int64_t b, int64_t c) {
  int64_t result = 0;
  ensure(!__builtin_mul_overflow(a, b, &result) && !__builtin_add_overflow(result, c, &result));
  return result;
}

}  // namespace heddle::libs
