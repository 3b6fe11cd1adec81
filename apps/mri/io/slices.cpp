// Pictures of slices.
#include <algorithm>

#include "common/picture.h"
#include "mri/io/images.h"

namespace mri {
namespace {

constexpr size_t kMostFramesShown = 8;
/// Small images are enlarged to about this many pixels.
constexpr int kPanelPixels = 384;
/// So that a few bright voxels do not darken the rest.
constexpr double kShareBelowWhite = 0.995;

struct Panel {
  int width, height;
  std::vector<float> levels;  ///< The bottom row first.
};

/// The plane of two axes that passes through the center.
Panel cut(const Complex* voxels, Extent size, int across, int up) {
  Panel panel{size[across], size[up], {}};
  std::array at{size.x / 2, size.y / 2, size.z / 2};
  for (at[up] = 0; at[up] < panel.height; ++at[up]) {
    for (at[across] = 0; at[across] < panel.width; ++at[across]) {
      panel.levels.push_back(magnitude(voxels[(size_t(at[2]) * size.y + at[1]) * size.x + at[0]]));
    }
  }
  return panel;
}

void scale_to_white(std::vector<Panel>& panels) {
  std::vector<float> all;
  for (const Panel& panel : panels) all.insert(all.end(), panel.levels.begin(), panel.levels.end());
  auto white = all.begin() + long(kShareBelowWhite * double(all.size()));
  std::ranges::nth_element(all, white);
  if (*white == 0) white = std::ranges::max_element(all);
  if (*white == 0) return;
  for (Panel& panel : panels) {
    for (float& level : panel.levels) level = std::min(level / *white, 1.0f);
  }
}

std::vector<Panel> panels_of(const Images& images) {
  Extent size = images.shape.extent();
  size_t frames = images.voxels.size() / size.count();
  auto frame = [&](size_t index) { return &images.voxels[index * size.count()]; };
  std::vector<Panel> panels;
  if (size.is_3d()) {
    const Complex* volume = frame(frames / 2);
    panels = {cut(volume, size, 0, 1), cut(volume, size, 0, 2), cut(volume, size, 1, 2)};
  } else {
    size_t shown = std::min(frames, kMostFramesShown);
    for (size_t i = 0; i < shown; ++i) panels.push_back(cut(frame(i * frames / shown), size, 0, 1));
  }
  scale_to_white(panels);
  return panels;
}

void paint(app::Picture& picture, const Panel& panel, int left, int top, int zoom) {
  for (int row = 0; row < panel.height * zoom; ++row) {
    const float* levels = &panel.levels[size_t(panel.height - 1 - row / zoom) * panel.width];
    for (int column = 0; column < panel.width * zoom; ++column) {
      auto gray = uint8_t(std::lround(255 * levels[column / zoom]));
      picture.at(left + column, top + row) = {gray, gray, gray};
    }
  }
}

}  // namespace

void write_picture(const std::filesystem::path& path, std::span<const Images> sets) {
  std::vector<std::vector<Panel>> groups;
  int width = 1, height = 1, longest_group = 1;
  for (const Images& images : sets) {
    groups.push_back(panels_of(images));
    longest_group = std::max(longest_group, int(groups.back().size()));
    for (const Panel& panel : groups.back()) {
      width = std::max(width, panel.width);
      height = std::max(height, panel.height);
    }
  }
  // Sets stand side by side, each in a column. A set by itself lies in a row.
  bool is_row = groups.size() == 1;
  int zoom = std::max(kPanelPixels / std::max(width, height), 1);
  width *= zoom;
  height *= zoom;
  app::Picture picture(width * (is_row ? longest_group : int(groups.size())),
                       height * (is_row ? 1 : longest_group));
  for (int set = 0; set < int(groups.size()); ++set) {
    for (int i = 0; i < int(groups[set].size()); ++i) {
      paint(picture, groups[set][i], width * (is_row ? i : set), height * (is_row ? 0 : i), zoom);
    }
  }
  app::write_png(path, picture);
}

}  // namespace mri
