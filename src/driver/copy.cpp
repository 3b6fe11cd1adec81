// Copies. Every kind becomes a CUDA_MEMCPY3D.

#include <cstring>

#include "driver/array.h"
#include "driver/limits.h"
#include "driver/memory.h"
#include "driver/observed.h"
#include "driver/stream.h"
#include "driver/transfer.h"
#include "engine/memory.h"

namespace heddle::driver {
namespace {

/// One side of a CUDA_MEMCPY3D.
struct Side {
  CUmemorytype type;
  CUdeviceptr address;
  CUarray array;
  size_t x = 0;
  size_t y = 0;
  size_t z = 0;
  size_t pitch = 0;
  size_t height = 0;
};

Side host(const void* pointer) { return {CU_MEMORYTYPE_HOST, address_of(pointer)}; }
Side device(CUdeviceptr address) { return {CU_MEMORYTYPE_DEVICE, address}; }
Side anywhere(CUdeviceptr address) { return {CU_MEMORYTYPE_UNIFIED, address}; }
Side in_array(CUarray array, size_t x) { return {CU_MEMORYTYPE_ARRAY, 0, array, x}; }

CUdeviceptr address_in(CUmemorytype type, const void* host, CUdeviceptr device) {
  return type == CU_MEMORYTYPE_HOST ? address_of(host) : device;
}

Region region_in_array(const Side& side, Extent extent) {
  const auto& array = find<Array>(side.array);
  auto fits = [](size_t begin, size_t count, size_t size) {
    return begin <= size && count <= size - begin;
  };
  Extent size = array.extent();
  ensure(fits(side.x, extent.width, size.width) && fits(side.y, extent.height, size.height) &&
         fits(side.z, extent.depth, size.depth));
  ensure(side.x % array.element_bytes() == 0 && extent.width % array.element_bytes() == 0);
  Region region = array.region();
  region.begin = at(region, side.x, side.y, side.z);
  return region;
}

Region region_of(const Side& side, Extent extent) {
  if (side.type == CU_MEMORYTYPE_ARRAY) return region_in_array(side, extent);
  ensure(side.address != 0 && side.type >= CU_MEMORYTYPE_HOST &&
         side.type <= CU_MEMORYTYPE_UNIFIED);
  size_t row_end = multiply_add(side.x, 1, extent.width);
  size_t pitch = side.pitch != 0 ? side.pitch : row_end;
  size_t height = side.height != 0 ? side.height : extent.height;
  ensure(extent.width <= pitch);
  if (extent.height > 1 || extent.depth > 1) ensure(row_end <= pitch && pitch <= kMaxPitch);
  if (extent.depth > 1) ensure(multiply_add(side.y, 1, extent.height) <= height);
  size_t offset = multiply_add(multiply_add(side.z, height, side.y), pitch, side.x);
  Region region = {pointer_to(side.address + offset), pitch, multiply_add(pitch, height, 0)};
  locate(region, extent, side.type == CU_MEMORYTYPE_DEVICE ? Pageable::Refused : Pageable::Allowed);
  return region;
}

CUDA_MEMCPY3D describe(const Side& to, const Side& from, size_t bytes) {
  return {.srcXInBytes = from.x,
          .srcMemoryType = from.type,
          .srcHost = pointer_to(from.address),
          .srcDevice = from.address,
          .srcArray = from.array,
          .dstXInBytes = to.x,
          .dstMemoryType = to.type,
          .dstHost = pointer_to(to.address),
          .dstDevice = to.address,
          .dstArray = to.array,
          .WidthInBytes = bytes,
          .Height = 1,
          .Depth = 1};
}

CUDA_MEMCPY3D describe(const CUDA_MEMCPY2D& c) {
  return {c.srcXInBytes,
          c.srcY,
          0,
          0,
          c.srcMemoryType,
          c.srcHost,
          c.srcDevice,
          c.srcArray,
          nullptr,
          c.srcPitch,
          0,
          c.dstXInBytes,
          c.dstY,
          0,
          0,
          c.dstMemoryType,
          c.dstHost,
          c.dstDevice,
          c.dstArray,
          nullptr,
          c.dstPitch,
          0,
          c.WidthInBytes,
          c.Height,
          1};
}

void copy_range(const Region& to, const Region& from, Extent extent, size_t begin, size_t end) {
  for_each_run(extent, begin, end, [&](size_t x, size_t y, size_t z, size_t bytes) {
    std::memmove(at(to, x, y, z), at(from, x, y, z), bytes);
  });
}

/// Moves a pageable source into a buffer, so that the call can return while the stream is busy.
/// False if too much is waiting in such buffers already.
bool stage_source(Copy& copy) {
  constexpr size_t kMaxStagedBytes = size_t{64} << 20;
  static std::atomic<size_t> staged_bytes;
  size_t bytes = copy.extent.bytes();
  if (bytes > kMaxStagedBytes - staged_bytes) return false;
  auto* buffer = new std::byte[bytes];
  staged_bytes += bytes;
  auto block = std::make_shared<Block>();
  block->storage = {buffer, [bytes](const std::byte* done) {
                      delete[] done;
                      staged_bytes -= bytes;
                    }};
  Region staged = {buffer, copy.extent.width, copy.extent.width * copy.extent.height, block};
  copy_range(staged, copy.from, copy.extent, 0, bytes);
  copy.from = staged;
  return true;
}

bool is_on(const Region& region, Block::Kind kind) {
  return region.block && region.block->kind == kind;
}

/// Follows CUDA's rules for which copies have finished when the call returns.
void submit_copy(const CUDA_MEMCPY3D& request, Mode mode, CUstream handle) {
  Stream& stream = find_stream(handle);
  Copy copy = make_copy(request);
  size_t bytes = copy.extent.bytes();
  if (bytes == 0) return;
  if (stream.capture) return capture(stream, copy);

  engine::Queue& queue = queue_for_work(stream);
  bool is_idle = queue.mark().is_reached();
  if (is_idle && bytes <= kInlineBytes && !events::observer()) {
    copy_range(copy.to, copy.from, copy.extent, 0, bytes);
    if (mode == Mode::Blocking || !copy.to.block) finish_wait(*stream.context);
    return;
  }
  bool must_wait = false;
  std::optional<events::WaitReason> reason = events::WaitReason::Blocking;
  if (mode == Mode::Blocking) {
    must_wait = !is_on(copy.to, Block::Kind::Device) || !is_on(copy.from, Block::Kind::Device);
  } else if (!copy.to.block || !copy.from.block) {
    if (copy.to.block && !is_on(copy.to, Block::Kind::Pinned)) reason.reset();
    must_wait = reason || is_idle || !stage_source(copy);
  }
  enqueue(queue, copy);
  if (must_wait) wait_for(stream, reason);
}

CUresult copy_1d(const Side& to, const Side& from, size_t bytes, Mode mode,
                 CUstream stream = nullptr) {
  return call([&] { submit_copy(describe(to, from, bytes), mode, stream); });
}

CUresult copy_between(CUdeviceptr to, CUcontext to_context, CUdeviceptr from,
                      CUcontext from_context, size_t bytes, Mode mode, CUstream stream = nullptr) {
  return call([&] {
    // A blocking copy is ordered with the legacy streams of both contexts, before and after.
    auto exchange_waits = [&] {
      for (CUcontext handle : {to_context, from_context}) {
        const auto& peer = find<Context>(handle, CUDA_ERROR_INVALID_CONTEXT);
        peer.check();
        if (mode == Mode::Async || &peer == &current_context()) continue;
        engine::Queue& ours = queue_for_work(find_stream(nullptr));
        engine::Queue& theirs = queue_for_work(*peer.legacy_stream);
        ours.wait_for(theirs.mark());
        theirs.wait_for(ours.mark());
      }
    };
    exchange_waits();
    submit_copy(describe(device(to), device(from), bytes), mode, stream);
    exchange_waits();
  });
}

/// An address tells its own context. The two structures differ in nothing else.
CUDA_MEMCPY3D without_contexts(CUDA_MEMCPY3D_PEER copy) {
  copy.srcContext = copy.dstContext = nullptr;
  return std::bit_cast<CUDA_MEMCPY3D>(copy);
}

}  // namespace

void locate(Region& region, Extent extent, Pageable pageable) {
  region.block = find_block(region.begin);
  if (!region.block) {
    if (pageable == Pageable::Allowed && !engine::is_arena_address(region.begin)) return;
    refuse_range(region.begin, extent.width);
  }
  size_t last_slice_bytes = multiply_add(extent.height - 1, region.row_pitch, extent.width);
  size_t bytes = multiply_add(extent.depth - 1, region.slice_pitch, last_slice_bytes);
  if (!region.block->has_room(region.begin, bytes)) refuse_range(region.begin, bytes);
}

Copy make_copy(const CUDA_MEMCPY3D& request) {
  const CUDA_MEMCPY3D& c = request;
  Extent extent = {c.WidthInBytes, c.Height, c.Depth};
  if (multiply_add(multiply_add(extent.width, extent.height, 0), extent.depth, 0) == 0)
    return {.request = request};
  Side to = {c.dstMemoryType, address_in(c.dstMemoryType, c.dstHost, c.dstDevice),
             c.dstArray,      c.dstXInBytes,
             c.dstY,          c.dstZ,
             c.dstPitch,      c.dstHeight};
  Side from = {c.srcMemoryType, address_in(c.srcMemoryType, c.srcHost, c.srcDevice),
               c.srcArray,      c.srcXInBytes,
               c.srcY,          c.srcZ,
               c.srcPitch,      c.srcHeight};
  return {region_of(to, extent), region_of(from, extent), extent, request};
}

void enqueue(engine::Queue& queue, const Copy& copy) {
  ObservedWork observed(queue, copy);
  enqueue_in_pieces(queue, copy.extent.bytes(),
                    [to = copy.to, from = copy.from, extent = copy.extent](
                        size_t begin, size_t end) { copy_range(to, from, extent, begin, end); });
}

}  // namespace heddle::driver

using namespace heddle::driver;

CUresult cuMemcpy(CUdeviceptr to, CUdeviceptr from, size_t bytes) {
  return copy_1d(anywhere(to), anywhere(from), bytes, Mode::Blocking);
}

CUresult cuMemcpyAsync(CUdeviceptr to, CUdeviceptr from, size_t bytes, CUstream stream) {
  return copy_1d(anywhere(to), anywhere(from), bytes, Mode::Async, stream);
}

CUresult cuMemcpyHtoD(CUdeviceptr to, const void* from, size_t bytes) {
  return copy_1d(device(to), host(from), bytes, Mode::Blocking);
}

CUresult cuMemcpyHtoDAsync(CUdeviceptr to, const void* from, size_t bytes, CUstream stream) {
  return copy_1d(device(to), host(from), bytes, Mode::Async, stream);
}

CUresult cuMemcpyDtoH(void* to, CUdeviceptr from, size_t bytes) {
  return copy_1d(host(to), device(from), bytes, Mode::Blocking);
}

CUresult cuMemcpyDtoHAsync(void* to, CUdeviceptr from, size_t bytes, CUstream stream) {
  return copy_1d(host(to), device(from), bytes, Mode::Async, stream);
}

CUresult cuMemcpyDtoD(CUdeviceptr to, CUdeviceptr from, size_t bytes) {
  return copy_1d(device(to), device(from), bytes, Mode::Blocking);
}

CUresult cuMemcpyDtoDAsync(CUdeviceptr to, CUdeviceptr from, size_t bytes, CUstream stream) {
  return copy_1d(device(to), device(from), bytes, Mode::Async, stream);
}

CUresult cuMemcpyPeer(CUdeviceptr to, CUcontext to_context, CUdeviceptr from,
                      CUcontext from_context, size_t bytes) {
  return copy_between(to, to_context, from, from_context, bytes, Mode::Blocking);
}

CUresult cuMemcpyPeerAsync(CUdeviceptr to, CUcontext to_context, CUdeviceptr from,
                           CUcontext from_context, size_t bytes, CUstream stream) {
  return copy_between(to, to_context, from, from_context, bytes, Mode::Async, stream);
}

CUresult cuMemcpyHtoA(CUarray to, size_t offset, const void* from, size_t bytes) {
  return copy_1d(in_array(to, offset), host(from), bytes, Mode::Blocking);
}

CUresult cuMemcpyAtoH(void* to, CUarray from, size_t offset, size_t bytes) {
  return copy_1d(host(to), in_array(from, offset), bytes, Mode::Blocking);
}

CUresult cuMemcpyHtoAAsync(CUarray to, size_t offset, const void* from, size_t bytes,
                           CUstream stream) {
  return copy_1d(in_array(to, offset), host(from), bytes, Mode::Async, stream);
}

CUresult cuMemcpyAtoHAsync(void* to, CUarray from, size_t offset, size_t bytes, CUstream stream) {
  return copy_1d(host(to), in_array(from, offset), bytes, Mode::Async, stream);
}

CUresult cuMemcpyDtoA(CUarray to, size_t offset, CUdeviceptr from, size_t bytes) {
  return copy_1d(in_array(to, offset), device(from), bytes, Mode::Blocking);
}

CUresult cuMemcpyAtoD(CUdeviceptr to, CUarray from, size_t offset, size_t bytes) {
  return copy_1d(device(to), in_array(from, offset), bytes, Mode::Blocking);
}

CUresult cuMemcpyAtoA(CUarray to, size_t to_offset, CUarray from, size_t from_offset,
                      size_t bytes) {
  return copy_1d(in_array(to, to_offset), in_array(from, from_offset), bytes, Mode::Blocking);
}

CUresult cuMemcpy2DUnaligned(const CUDA_MEMCPY2D* copy) { return cuMemcpy2D(copy); }

CUresult cuMemcpy2D(const CUDA_MEMCPY2D* copy) {
  return call([&] { submit_copy(describe(required(copy)), Mode::Blocking, nullptr); });
}

CUresult cuMemcpy2DAsync(const CUDA_MEMCPY2D* copy, CUstream stream) {
  return call([&] { submit_copy(describe(required(copy)), Mode::Async, stream); });
}

CUresult cuMemcpy3D(const CUDA_MEMCPY3D* copy) {
  return call([&] { submit_copy(required(copy), Mode::Blocking, nullptr); });
}

CUresult cuMemcpy3DAsync(const CUDA_MEMCPY3D* copy, CUstream stream) {
  return call([&] { submit_copy(required(copy), Mode::Async, stream); });
}

CUresult cuMemcpy3DPeer(const CUDA_MEMCPY3D_PEER* copy) {
  return call([&] { submit_copy(without_contexts(required(copy)), Mode::Blocking, nullptr); });
}

CUresult cuMemcpy3DPeerAsync(const CUDA_MEMCPY3D_PEER* copy, CUstream stream) {
  return call([&] { submit_copy(without_contexts(required(copy)), Mode::Async, stream); });
}
