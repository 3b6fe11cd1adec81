// Copies and fills.

#include "runtime/copy.h"

#include <algorithm>
#include <optional>

#include "runtime/array.h"

namespace heddle::runtime {
namespace {

/// The stream of an asynchronous function, or none for its blocking twin.
using Order = std::optional<cudaStream_t>;
constexpr Order kBlocking = std::nullopt;

/// Calls one of a pair of driver functions that differ only in the stream parameter.
template <class Blocking, class Async, class... Arguments>
void submit(Order order, Blocking blocking, Async async, Arguments... arguments) {
  CUstream stream = resolve(order.value_or(nullptr));
  if (!order && !stream) return check(blocking(arguments...));
  check(async(arguments..., stream));
  if (!order) check(cuStreamSynchronize(stream));
}

struct Direction {
  CUmemorytype from;
  CUmemorytype to;
};

/// By cudaMemcpyKind.
constexpr Direction kDirections[] = {
    {CU_MEMORYTYPE_HOST, CU_MEMORYTYPE_HOST},       {CU_MEMORYTYPE_HOST, CU_MEMORYTYPE_DEVICE},
    {CU_MEMORYTYPE_DEVICE, CU_MEMORYTYPE_HOST},     {CU_MEMORYTYPE_DEVICE, CU_MEMORYTYPE_DEVICE},
    {CU_MEMORYTYPE_UNIFIED, CU_MEMORYTYPE_UNIFIED},
};

Direction direction_of(cudaMemcpyKind kind) {
  auto index = alike<unsigned>(kind);
  ensure(index < std::size(kDirections), cudaErrorInvalidMemcpyDirection);
  return kDirections[index];
}

/// One side of a copy. Its x counts bytes, even in an array.
struct Side {
  CUarray array = nullptr;
  cudaPitchedPtr memory = {};
  cudaPos position = {};
};

Side in_memory(const void* data, size_t pitch) {
  return {.memory = {const_cast<void*>(data), pitch, 0, 0}};
}

Side in_array(cudaArray_const_t array, size_t x, size_t y) {
  ensure(array != nullptr, cudaErrorInvalidResourceHandle);
  return {.array = to_driver(array), .position = {x, y, 0}};
}

/// Checks that the side suits the copy, and tells the driver what it is.
CUmemorytype memory_type(const Side& side, CUmemorytype claimed, cudaExtent extent) {
  if (side.array) {
    ensure(claimed != CU_MEMORYTYPE_HOST, cudaErrorInvalidMemcpyDirection);
    return CU_MEMORYTYPE_ARRAY;
  }
  bool has_several_rows = extent.height > 1 || extent.depth > 1;
  ensure(!has_several_rows || extent.width <= side.memory.pitch, cudaErrorInvalidPitchValue);
  ensure(extent.depth <= 1 || extent.height <= side.memory.ysize, cudaErrorInvalidPitchValue);
  return claimed;
}

CUDA_MEMCPY3D describe(const Side& to, const Side& from, cudaExtent extent, cudaMemcpyKind kind) {
  Direction direction = direction_of(kind);
  return {
      .srcXInBytes = from.position.x,
      .srcY = from.position.y,
      .srcZ = from.position.z,
      .srcMemoryType = memory_type(from, direction.from, extent),
      .srcHost = from.memory.ptr,
      .srcDevice = address_of(from.memory.ptr),
      .srcArray = from.array,
      .srcPitch = from.memory.pitch,
      .srcHeight = from.memory.ysize,
      .dstXInBytes = to.position.x,
      .dstY = to.position.y,
      .dstZ = to.position.z,
      .dstMemoryType = memory_type(to, direction.to, extent),
      .dstHost = to.memory.ptr,
      .dstDevice = address_of(to.memory.ptr),
      .dstArray = to.array,
      .dstPitch = to.memory.pitch,
      .dstHeight = to.memory.ysize,
      .WidthInBytes = extent.width,
      .Height = extent.height,
      .Depth = extent.depth,
  };
}

/// What a width or an x counts: elements in an array, and bytes elsewhere.
size_t unit_of(CUarray array) { return array ? element_bytes(shape_of(array)) : 1; }

void copy_1d(void* to, const void* from, size_t bytes, cudaMemcpyKind kind, Order order) {
  if (bytes == 0) return;
  direction_of(kind);
  switch (kind) {
    case cudaMemcpyHostToDevice:
      return submit(order, cuMemcpyHtoD, cuMemcpyHtoDAsync, address_of(to), from, bytes);
    case cudaMemcpyDeviceToHost:
      return submit(order, cuMemcpyDtoH, cuMemcpyDtoHAsync, to, address_of(from), bytes);
    case cudaMemcpyDeviceToDevice:
      return submit(order, cuMemcpyDtoD, cuMemcpyDtoDAsync, address_of(to), address_of(from),
                    bytes);
    default: return submit(order, cuMemcpy, cuMemcpyAsync, address_of(to), address_of(from), bytes);
  }
}

void copy_3d(const CUDA_MEMCPY3D& copy, Order order) {
  if (copy.WidthInBytes == 0 || copy.Height == 0 || copy.Depth == 0) return;
  submit(order, cuMemcpy3D, cuMemcpy3DAsync, &copy);
}

void copy_2d(const Side& to, const Side& from, size_t width, size_t height, cudaMemcpyKind kind,
             Order order) {
  copy_3d(describe(to, from, {width, height, 1}, kind), order);
}

void copy_between_peers(void* to, int to_device, const void* from, int from_device, size_t bytes,
                        Order order) {
  CUcontext to_context = primary_context(to_device);
  CUcontext from_context = primary_context(from_device);
  if (bytes == 0) return;
  submit(order, cuMemcpyPeer, cuMemcpyPeerAsync, address_of(to), to_context, address_of(from),
         from_context, bytes);
}

/// Addresses are unified, so the driver can tell each side's device by itself.
CUDA_MEMCPY3D describe(const cudaMemcpy3DPeerParms& copy) {
  check_device(copy.srcDevice);
  check_device(copy.dstDevice);
  return to_driver(cudaMemcpy3DParms{copy.srcArray, copy.srcPos, copy.srcPtr, copy.dstArray,
                                     copy.dstPos, copy.dstPtr, copy.extent,
                                     cudaMemcpyDeviceToDevice});
}

enum class Toward { Array, Memory };

/// Copies bytes that are consecutive in memory, and that wrap from row to row in the array.
void copy_wrapping(Toward toward, Side array, const void* memory, size_t bytes, cudaMemcpyKind kind,
                   Order order) {
  CUDA_ARRAY3D_DESCRIPTOR shape = shape_of(array.array);
  size_t row = shape.Width * element_bytes(shape);
  ensure(array.position.x < row);
  for (size_t done = 0; done < bytes;) {
    size_t width = std::min(bytes - done, row - array.position.x);
    size_t height = width == row ? (bytes - done) / row : 1;
    Side linear = in_memory(static_cast<const char*>(memory) + done, width);
    bool to_array = toward == Toward::Array;
    copy_2d(to_array ? array : linear, to_array ? linear : array, width, height, kind, order);
    done += width * height;
    array.position = {0, array.position.y + height, 0};
  }
}

void fill_1d(void* to, int value, size_t bytes, Order order) {
  if (bytes != 0) submit(order, cuMemsetD8, cuMemsetD8Async, address_of(to), value, bytes);
}

void fill_2d(CUdeviceptr to, size_t pitch, int value, size_t width, size_t height, Order order) {
  if (width == 0 || height == 0) return;
  submit(order, cuMemsetD2D8, cuMemsetD2D8Async, to, pitch, value, width, height);
}

void fill_3d(cudaPitchedPtr to, int value, cudaExtent extent, Order order) {
  ensure(extent.depth <= 1 || extent.height <= to.ysize);
  if (extent.height == to.ysize) {
    return fill_2d(address_of(to.ptr), to.pitch, value, extent.width, extent.height * extent.depth,
                   order);
  }
  for (size_t z = 0; z < extent.depth; ++z) {
    fill_2d(address_of(to.ptr) + z * to.pitch * to.ysize, to.pitch, value, extent.width,
            extent.height, order);
  }
}

void* symbol_range(Context& context, const void* symbol, size_t offset, size_t bytes,
                   CUmemorytype claimed) {
  Variable variable = context.variable(symbol);
  ensure(offset <= variable.size && bytes <= variable.size - offset);
  ensure(claimed != CU_MEMORYTYPE_HOST, cudaErrorInvalidMemcpyDirection);
  return pointer_to(variable.address + offset);
}

}  // namespace

CUDA_MEMCPY3D to_driver(const cudaMemcpy3DParms& copy) {
  Side from = {to_driver(copy.srcArray), copy.srcPtr, copy.srcPos};
  Side to = {to_driver(copy.dstArray), copy.dstPtr, copy.dstPos};
  ensure(!from.array != !from.memory.ptr && !to.array != !to.memory.ptr);
  size_t from_unit = unit_of(from.array);
  size_t to_unit = unit_of(to.array);
  ensure(!from.array || !to.array || from_unit == to_unit);
  from.position.x *= from_unit;
  to.position.x *= to_unit;
  cudaExtent extent = copy.extent;
  extent.width *= std::max(from_unit, to_unit);
  return describe(to, from, extent, copy.kind);
}

cudaMemcpy3DParms from_driver(const CUDA_MEMCPY3D& copy) {
  auto array = [](CUmemorytype type, CUarray array) {
    return type == CU_MEMORYTYPE_ARRAY ? array : nullptr;
  };
  auto memory = [&](CUmemorytype type, const void* host, CUdeviceptr device, size_t pitch,
                    size_t height) {
    if (type == CU_MEMORYTYPE_ARRAY) return cudaPitchedPtr{};
    return cudaPitchedPtr{pointer_to(type == CU_MEMORYTYPE_HOST ? address_of(host) : device), pitch,
                          copy.WidthInBytes, height};
  };
  CUarray from = array(copy.srcMemoryType, copy.srcArray);
  CUarray to = array(copy.dstMemoryType, copy.dstArray);
  cudaMemcpy3DParms out = {
      .srcArray = from_driver(from),
      .srcPos = {copy.srcXInBytes / unit_of(from), copy.srcY, copy.srcZ},
      .srcPtr =
          memory(copy.srcMemoryType, copy.srcHost, copy.srcDevice, copy.srcPitch, copy.srcHeight),
      .dstArray = from_driver(to),
      .dstPos = {copy.dstXInBytes / unit_of(to), copy.dstY, copy.dstZ},
      .dstPtr =
          memory(copy.dstMemoryType, copy.dstHost, copy.dstDevice, copy.dstPitch, copy.dstHeight),
      .extent = {copy.WidthInBytes / unit_of(from ? from : to), copy.Height, copy.Depth},
      .kind = cudaMemcpyDefault,
  };
  for (unsigned kind = 0; kind < std::size(kDirections); ++kind) {
    if (kDirections[kind].from == (from ? CU_MEMORYTYPE_DEVICE : copy.srcMemoryType) &&
        kDirections[kind].to == (to ? CU_MEMORYTYPE_DEVICE : copy.dstMemoryType)) {
      out.kind = alike<cudaMemcpyKind>(kind);
    }
  }
  return out;
}

void* symbol_destination(Context& context, const void* symbol, size_t offset, size_t bytes,
                         cudaMemcpyKind kind) {
  return symbol_range(context, symbol, offset, bytes, direction_of(kind).to);
}

void* symbol_source(Context& context, const void* symbol, size_t offset, size_t bytes,
                    cudaMemcpyKind kind) {
  return symbol_range(context, symbol, offset, bytes, direction_of(kind).from);
}

}  // namespace heddle::runtime

using namespace heddle::runtime;

cudaError_t cudaMemcpy(void* to, const void* from, size_t bytes, cudaMemcpyKind kind) {
  return call([&] { copy_1d(to, from, bytes, kind, kBlocking); });
}

cudaError_t cudaMemcpyAsync(void* to, const void* from, size_t bytes, cudaMemcpyKind kind,
                            cudaStream_t stream) {
  return call([&] { copy_1d(to, from, bytes, kind, stream); });
}

cudaError_t cudaMemcpyPeer(void* to, int to_device, const void* from, int from_device,
                           size_t bytes) {
  return call([&] { copy_between_peers(to, to_device, from, from_device, bytes, kBlocking); });
}

cudaError_t cudaMemcpyPeerAsync(void* to, int to_device, const void* from, int from_device,
                                size_t bytes, cudaStream_t stream) {
  return call([&] { copy_between_peers(to, to_device, from, from_device, bytes, stream); });
}

cudaError_t cudaMemcpyToSymbol(const void* symbol, const void* from, size_t bytes, size_t offset,
                               cudaMemcpyKind kind) {
  return call([&](Context& context) {
    copy_1d(symbol_destination(context, symbol, offset, bytes, kind), from, bytes, kind, kBlocking);
  });
}

cudaError_t cudaMemcpyToSymbolAsync(const void* symbol, const void* from, size_t bytes,
                                    size_t offset, cudaMemcpyKind kind, cudaStream_t stream) {
  return call([&](Context& context) {
    copy_1d(symbol_destination(context, symbol, offset, bytes, kind), from, bytes, kind, stream);
  });
}

cudaError_t cudaMemcpyFromSymbol(void* to, const void* symbol, size_t bytes, size_t offset,
                                 cudaMemcpyKind kind) {
  return call([&](Context& context) {
    copy_1d(to, symbol_source(context, symbol, offset, bytes, kind), bytes, kind, kBlocking);
  });
}

cudaError_t cudaMemcpyFromSymbolAsync(void* to, const void* symbol, size_t bytes, size_t offset,
                                      cudaMemcpyKind kind, cudaStream_t stream) {
  return call([&](Context& context) {
    copy_1d(to, symbol_source(context, symbol, offset, bytes, kind), bytes, kind, stream);
  });
}

cudaError_t cudaMemcpy2D(void* to, size_t to_pitch, const void* from, size_t from_pitch,
                         size_t width, size_t height, cudaMemcpyKind kind) {
  return call([&] {
    copy_2d(in_memory(to, to_pitch), in_memory(from, from_pitch), width, height, kind, kBlocking);
  });
}

cudaError_t cudaMemcpy2DAsync(void* to, size_t to_pitch, const void* from, size_t from_pitch,
                              size_t width, size_t height, cudaMemcpyKind kind,
                              cudaStream_t stream) {
  return call([&] {
    copy_2d(in_memory(to, to_pitch), in_memory(from, from_pitch), width, height, kind, stream);
  });
}

cudaError_t cudaMemcpy2DToArray(cudaArray_t to, size_t x, size_t y, const void* from, size_t pitch,
                                size_t width, size_t height, cudaMemcpyKind kind) {
  return call(
      [&] { copy_2d(in_array(to, x, y), in_memory(from, pitch), width, height, kind, kBlocking); });
}

cudaError_t cudaMemcpy2DToArrayAsync(cudaArray_t to, size_t x, size_t y, const void* from,
                                     size_t pitch, size_t width, size_t height, cudaMemcpyKind kind,
                                     cudaStream_t stream) {
  return call(
      [&] { copy_2d(in_array(to, x, y), in_memory(from, pitch), width, height, kind, stream); });
}

cudaError_t cudaMemcpy2DFromArray(void* to, size_t pitch, cudaArray_const_t from, size_t x,
                                  size_t y, size_t width, size_t height, cudaMemcpyKind kind) {
  return call(
      [&] { copy_2d(in_memory(to, pitch), in_array(from, x, y), width, height, kind, kBlocking); });
}

cudaError_t cudaMemcpy2DFromArrayAsync(void* to, size_t pitch, cudaArray_const_t from, size_t x,
                                       size_t y, size_t width, size_t height, cudaMemcpyKind kind,
                                       cudaStream_t stream) {
  return call(
      [&] { copy_2d(in_memory(to, pitch), in_array(from, x, y), width, height, kind, stream); });
}

cudaError_t cudaMemcpy2DArrayToArray(cudaArray_t to, size_t to_x, size_t to_y,
                                     cudaArray_const_t from, size_t from_x, size_t from_y,
                                     size_t width, size_t height, cudaMemcpyKind kind) {
  return call([&] {
    copy_2d(in_array(to, to_x, to_y), in_array(from, from_x, from_y), width, height, kind,
            kBlocking);
  });
}

cudaError_t cudaMemcpyToArray(cudaArray_t to, size_t x, size_t y, const void* from, size_t bytes,
                              cudaMemcpyKind kind) {
  return call(
      [&] { copy_wrapping(Toward::Array, in_array(to, x, y), from, bytes, kind, kBlocking); });
}

cudaError_t cudaMemcpyToArrayAsync(cudaArray_t to, size_t x, size_t y, const void* from,
                                   size_t bytes, cudaMemcpyKind kind, cudaStream_t stream) {
  return call([&] { copy_wrapping(Toward::Array, in_array(to, x, y), from, bytes, kind, stream); });
}

cudaError_t cudaMemcpyFromArray(void* to, cudaArray_const_t from, size_t x, size_t y, size_t bytes,
                                cudaMemcpyKind kind) {
  return call(
      [&] { copy_wrapping(Toward::Memory, in_array(from, x, y), to, bytes, kind, kBlocking); });
}

cudaError_t cudaMemcpyFromArrayAsync(void* to, cudaArray_const_t from, size_t x, size_t y,
                                     size_t bytes, cudaMemcpyKind kind, cudaStream_t stream) {
  return call(
      [&] { copy_wrapping(Toward::Memory, in_array(from, x, y), to, bytes, kind, stream); });
}

cudaError_t cudaMemcpy3D(const cudaMemcpy3DParms* copy) {
  return call([&] { copy_3d(to_driver(required(copy)), kBlocking); });
}

cudaError_t cudaMemcpy3DAsync(const cudaMemcpy3DParms* copy, cudaStream_t stream) {
  return call([&] { copy_3d(to_driver(required(copy)), stream); });
}

cudaError_t cudaMemcpy3DPeer(const cudaMemcpy3DPeerParms* copy) {
  return call([&] { copy_3d(describe(required(copy)), kBlocking); });
}

cudaError_t cudaMemcpy3DPeerAsync(const cudaMemcpy3DPeerParms* copy, cudaStream_t stream) {
  return call([&] { copy_3d(describe(required(copy)), stream); });
}

cudaError_t cudaMemset(void* to, int value, size_t bytes) {
  return call([&] { fill_1d(to, value, bytes, kBlocking); });
}

cudaError_t cudaMemsetAsync(void* to, int value, size_t bytes, cudaStream_t stream) {
  return call([&] { fill_1d(to, value, bytes, stream); });
}

cudaError_t cudaMemset2D(void* to, size_t pitch, int value, size_t width, size_t height) {
  return call([&] { fill_2d(address_of(to), pitch, value, width, height, kBlocking); });
}

cudaError_t cudaMemset2DAsync(void* to, size_t pitch, int value, size_t width, size_t height,
                              cudaStream_t stream) {
  return call([&] { fill_2d(address_of(to), pitch, value, width, height, stream); });
}

cudaError_t cudaMemset3D(cudaPitchedPtr to, int value, cudaExtent extent) {
  return call([&] { fill_3d(to, value, extent, kBlocking); });
}

cudaError_t cudaMemset3DAsync(cudaPitchedPtr to, int value, cudaExtent extent,
                              cudaStream_t stream) {
  return call([&] { fill_3d(to, value, extent, stream); });
}
