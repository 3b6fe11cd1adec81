#include "container/compression.h"

#include <zstd.h>

#include <memory>

#include "container/container.h"

namespace heddle::container {
namespace {

/// Stops a damaged size field from exhausting memory.
constexpr uint64_t kMaxSize = uint64_t{1} << 31;

}  // namespace

std::string compress(std::string_view bytes) {
  std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> context(ZSTD_createCCtx(), ZSTD_freeCCtx);
  ZSTD_CCtx_setParameter(context.get(), ZSTD_c_checksumFlag, 1);
  std::string frame(ZSTD_compressBound(bytes.size()), '\0');
  size_t size =
      ZSTD_compress2(context.get(), frame.data(), frame.size(), bytes.data(), bytes.size());
  if (ZSTD_isError(size)) throw std::runtime_error(ZSTD_getErrorName(size));
  frame.resize(size);
  return frame;
}

std::string decompress(std::string_view frame) {
  uint64_t size = ZSTD_getFrameContentSize(frame.data(), frame.size());
  if (size <= kMaxSize) {
    std::string bytes(size, '\0');
    if (ZSTD_decompress(bytes.data(), size, frame.data(), frame.size()) == size) return bytes;
  }
  throw FormatError("a compressed section of the device code is damaged");
}

}  // namespace heddle::container
