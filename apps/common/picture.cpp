#include "common/picture.h"

#include <fmt/core.h>
#include <png.h>

#include <string>

#include "common/error.h"
#include "common/files.h"

namespace app {

void write_png(const std::filesystem::path& path, const Picture& picture) {
  png_image image{};
  image.version = PNG_IMAGE_VERSION;
  image.width = picture.width;
  image.height = picture.height;
  image.format = PNG_FORMAT_RGB;
  png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
  std::string bytes(size, '\0');
  if (!png_image_write_to_memory(&image, bytes.data(), &size, 0, picture.pixels.data(), 0,
                                 nullptr)) {
    throw Error(fmt::format("cannot encode {}: {}", path.string(), image.message));
  }
  bytes.resize(size);
  replace_file(path, bytes);
}

}  // namespace app
