// Pictures, saved as PNG.
#pragma once

#include <cstdint>
#include <filesystem>
#include <vector>

namespace app {

struct Color {
  uint8_t red = 0, green = 0, blue = 0;
};

struct Picture {
  Picture(int width, int height) : width(width), height(height), pixels(size_t(width) * height) {}

  /// Row 0 is at the top.
  Color& at(int column, int row) { return pixels[size_t(row) * width + column]; }

  int width, height;
  std::vector<Color> pixels;
};

void write_png(const std::filesystem::path& path, const Picture& picture);

}  // namespace app
