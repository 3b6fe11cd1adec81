#include "mri/transforms/padded_fft.h"

#include <algorithm>

namespace mri {
namespace {

int planes_in_slab(Extent size, int images, const Tuning& tuning) {
  Extent grid = PaddedFft::grid_for(size);
  size_t step_bytes = size_t(grid.x) * grid.y * kSlabStep * sizeof(Complex);
  int planes = int(std::max<size_t>(tuning.slab_bytes / step_bytes, 1)) * kSlabStep;
  return std::min(planes, size.is_3d() ? grid.z : images);
}

}  // namespace

Extent PaddedFft::grid_for(Extent size) {
  return {LineFft::padded_length(size.x), LineFft::padded_length(size.y),
          size.is_3d() ? LineFft::padded_length(size.z) : 1};
}

int PaddedFft::batch_for(Extent size, int images, const Tuning& tuning) {
  return size.is_3d() ? 1 : planes_in_slab(size, images, tuning);
}

size_t PaddedFft::bytes_needed(Extent size, int images, const Tuning& tuning) {
  Extent grid = grid_for(size);
  size_t planes = size.is_3d() ? size_t(grid.z) * size.y * size.x : 0;
  size_t slab = size_t(planes_in_slab(size, images, tuning)) * grid.y * (size.x + grid.x);
  return (planes + slab) * sizeof(Complex);
}

PaddedFft::PaddedFft(Extent size, int images, const Tuning& tuning)
    : size_(size),
      grid_(grid_for(size)),
      batch_(batch_for(size, images, tuning)),
      slab_planes_(planes_in_slab(size, images, tuning)),
      along_x_(size.x, tuning),
      along_y_(size.y, tuning),
      planes_(size.is_3d() ? size_t(grid_.z) * size.y * size.x : 0),
      rows_(size_t(slab_planes_) * grid_.y * size.x),
      cells_(size_t(slab_planes_) * grid_.y * grid_.x) {
  if (size.is_3d()) along_z_.emplace(size.z, tuning);
}

template <class Visit>
void PaddedFft::for_each_slab(int images, Visit visit) {
  int planes = images * grid_.z;
  for (int first = 0; first < planes; first += slab_planes_) {
    visit(Slab{cells_.data(), first, std::min(slab_planes_, planes - first)},
          size_t(first) * size_.y * size_.x);
  }
}

const Complex* PaddedFft::forward_along_z(const Complex* images) {
  if (!along_z_) return images;
  along_z_->forward_columns(images, planes_.data(), size_.x * size_.y, 1);
  return planes_.data();
}

void PaddedFft::inverse_along_z(Complex* images) {
  if (along_z_) along_z_->inverse_columns(planes_.data(), images, size_.x * size_.y, 1);
}

void PaddedFft::forward(const Complex* images, int count, const SlabVisitor& read) {
  const Complex* planes = forward_along_z(images);
  for_each_slab(count, [&](const Slab& slab, size_t offset) {
    along_y_.forward_columns(planes + offset, rows_.data(), size_.x, slab.planes);
    along_x_.forward_rows(rows_.data(), slab.cells, slab.planes * grid_.y);
    read(slab);
  });
}

void PaddedFft::inverse(const SlabVisitor& write, Complex* images, int count) {
  for_each_slab(count, [&](const Slab& slab, size_t offset) {
    write(slab);
    along_x_.inverse_rows(slab.cells, rows_.data(), slab.planes * grid_.y);
    along_y_.inverse_columns(rows_.data(), planes_for(images) + offset, size_.x, slab.planes);
  });
  inverse_along_z(images);
}

void PaddedFft::filter(const Complex* input, const float* gains, Complex* output, int count) {
  const Complex* planes = forward_along_z(input);
  for_each_slab(count, [&](const Slab& slab, size_t offset) {
    along_y_.forward_columns(planes + offset, rows_.data(), size_.x, slab.planes);
    if (along_z_) {
      const float* slab_gains = gains + size_t(slab.first_plane) * grid_.y * grid_.x;
      along_x_.filter_rows(rows_.data(), slab_gains, slab.planes * grid_.y, 1);
    } else {
      along_x_.filter_rows(rows_.data(), gains, grid_.y, slab.planes);
    }
    along_y_.inverse_columns(rows_.data(), planes_for(output) + offset, size_.x, slab.planes);
  });
  inverse_along_z(output);
}

}  // namespace mri
