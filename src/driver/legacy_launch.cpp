// Launches as they were before cuLaunchKernel: the function keeps a shape and parameters for the
// next one. PyCUDA still sets the shape in this way.

#include <cstring>

#include "driver/function.h"

namespace heddle::driver {
namespace {

constexpr size_t kMostParameterBytes = 4096;

CUresult set_parameter(CUfunction function, int offset, const void* value, size_t bytes) {
  return call([&] {
    std::vector<std::byte>& parameters = find_function(function).next_launch.parameters;
    ensure(value != nullptr && offset >= 0 && offset + bytes <= kMostParameterBytes);
    parameters.resize(kMostParameterBytes);
    std::memcpy(parameters.data() + offset, value, bytes);
  });
}

}  // namespace
}  // namespace heddle::driver

using namespace heddle;
using namespace heddle::driver;

CUresult cuFuncSetBlockShape(CUfunction function, int x, int y, int z) {
  return call([&] {
    Function& found = find_function(function);
    ensure(x > 0 && y > 0 && z > 0);
    found.next_launch.block_size = {static_cast<uint32_t>(x), static_cast<uint32_t>(y),
                                    static_cast<uint32_t>(z)};
  });
}

CUresult cuFuncSetSharedSize(CUfunction function, unsigned int bytes) {
  return call([&] { find_function(function).next_launch.shared_bytes = bytes; });
}

CUresult cuParamSetSize(CUfunction function, unsigned int bytes) {
  return call([&] {
    Function& found = find_function(function);
    ensure(bytes <= kMostParameterBytes);
    found.next_launch.parameter_bytes = bytes;
  });
}

CUresult cuParamSeti(CUfunction function, int offset, unsigned int value) {
  return set_parameter(function, offset, &value, sizeof value);
}

CUresult cuParamSetf(CUfunction function, int offset, float value) {
  return set_parameter(function, offset, &value, sizeof value);
}

CUresult cuParamSetv(CUfunction function, int offset, void* value, unsigned int bytes) {
  return set_parameter(function, offset, value, bytes);
}

CUresult cuLaunchGridAsync(CUfunction function, int width, int height, CUstream stream) {
  Function::NextLaunch next;
  if (CUresult result = call([&] { next = find_function(function).next_launch; })) return result;
  next.parameters.resize(next.parameter_bytes);
  void* extra[] = {CU_LAUNCH_PARAM_BUFFER_POINTER, next.parameters.data(),
                   CU_LAUNCH_PARAM_BUFFER_SIZE, &next.parameter_bytes, CU_LAUNCH_PARAM_END};
  auto [x, y, z] = next.block_size;
  return cuLaunchKernel(function, width, height, 1, x, y, z, next.shared_bytes, stream, nullptr,
                        extra);
}

CUresult cuLaunchGrid(CUfunction function, int width, int height) {
  return cuLaunchGridAsync(function, width, height, nullptr);
}

CUresult cuLaunch(CUfunction function) { return cuLaunchGrid(function, 1, 1); }
