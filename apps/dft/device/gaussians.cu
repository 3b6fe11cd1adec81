#include <algorithm>
#include <map>
#include <numbers>
#include <tuple>

#include "dft/device/gaussians.h"
#include "dft/device/launch.cuh"

namespace dft {
namespace {

using Term = GaussianSet::Term;

constexpr float kPi = std::numbers::pi_v<float>;
constexpr double kReachInWidths = 5.6;
constexpr double kReachInWindows = 3.5;
/// A Gaussian that is this many steps wide has nothing for a filter to remove.
constexpr float kSmoothWidth = 2;
/// A projection is summed in this many interleaved sets of planes.
constexpr int kSlabs = 16;
constexpr int kRowsPerBlock = 4;

/// One axis of a Gaussian, in units of the spacing.
struct Factor {
  int nearest_point, first, end, power;
  float offset;  ///< Of the center from the nearest point.
  float width;
};

/// The value of u^power exp(-u^2 / 2), and its derivative.
__device__ float2 evaluate(float u, int power) {
  float value = expf(-0.5f * u * u), lower = 0;
  for (int k = 0; k < power; ++k) {
    lower = value;
    value *= u;
  }
  return {value, power * lower - u * value};
}

/// The convolution with the filter's kernel, by the trapezoidal rule, whose step resolves the
/// wave numbers of both.
__device__ float2 evaluate_filtered(float x, const Factor& factor, Filter filter) {
  constexpr int kSamples = 20;
  float step = 2 * kPi / (1.6f * kPi + 7.5f / factor.width);
  float2 sum = {0, 0};
#pragma unroll 1
  for (int sample = -kSamples; sample <= kSamples; ++sample) {
    float2 term = evaluate(sample * step / factor.width, factor.power);
    float gap = x - sample * step, spread = gap / filter.window;
    float sinc = fabsf(gap) < 1e-4f ? filter.cutoff : sinpif(filter.cutoff * gap) / (kPi * gap);
    float weight = step * sinc * expf(-0.5f * spread * spread);
    sum.x += weight * term.x;
    sum.y += weight * term.y;
  }
  return sum;
}

__global__ void tabulate(float* tables, const Factor* factors, int length, Filter filter,
                         float spacing) {
  Factor factor = factors[blockIdx.x];
  int i = blockIdx.y * kWarpSize + threadIdx.x;
  float x = (i - factor.nearest_point) - factor.offset;
  float2 entry = {0, 0};
  if (i >= factor.first && i < factor.end) {
    entry = factor.width < kSmoothWidth ? evaluate_filtered(x, factor, filter)
                                        : evaluate(x / factor.width, factor.power);
  }
  tables[2 * blockIdx.x * length + i] = entry.x;
  tables[(2 * blockIdx.x + 1) * length + i] = entry.y / (factor.width * spacing);
}

/// A thread for each point from `corner` on, so that no two write to one place.
__global__ void spread_terms(FieldSpan out, const Term* terms, int term_count, const float* tables,
                             const float* weights, int3 corner, int3 points) {
  int left = corner.x + blockIdx.x * kWarpSize, x = left + threadIdx.x;
  int y = corner.y + blockIdx.y * kRowsPerBlock + threadIdx.y, z = corner.z + blockIdx.z;
  if (x >= points.x) return;
  int i = (z * points.y + y) * points.x + x;
  for (int t = 0; t < term_count; ++t) {
    const Term& term = terms[t];
    if (z < term.first[2] || z >= term.end[2] || y < term.first[1] || y >= term.end[1] ||
        left + kWarpSize <= term.first[0] || left >= term.end[0]) {
      continue;
    }
    float value =
        tables[term.table[0] + x] * (tables[term.table[1] + y] * tables[term.table[2] + z]);
    for (int field = 0; field < out.count; ++field) {
      float weight = weights[t * out.count + field];
      if (weight != 0) out[field][i] += weight * value;
    }
  }
}

/// A warp for each term, slab and field. `shifts` choose between a table's values and its slopes.
__global__ void project_terms(float* partials, FieldSpan fields, const Term* terms,
                              const float* tables, int3 shifts, int3 points) {
  Term term = terms[blockIdx.x];
  const float* along_x = tables + term.table[0] + shifts.x;
  const float* along_y = tables + term.table[1] + shifts.y;
  const float* along_z = tables + term.table[2] + shifts.z;
  float sum[1] = {};
  for (int z = term.first[2] + blockIdx.y; z < term.end[2]; z += kSlabs) {
    for (int left = term.first[0]; left < term.end[0]; left += kWarpSize) {
      int x = left + threadIdx.x;
      if (x >= term.end[0]) continue;
      const float* line = fields[blockIdx.z] + z * points.y * points.x + x;
      float over_y = 0;
#pragma unroll 4
      for (int y = term.first[1]; y < term.end[1]; ++y) over_y += along_y[y] * line[y * points.x];
      sum[0] += over_y * along_x[x] * along_z[z];
    }
  }
  store_partial_sums(sum, partials + (blockIdx.x * fields.count + blockIdx.z) * kSlabs, blockIdx.y,
                     kSlabs);
}

/// A warp for each term and field.
__global__ void couple_terms(float* weights, const float* partials, const Term* terms,
                             const float* coupling) {
  int t = blockIdx.x, field = blockIdx.y, fields = gridDim.y;
  float sum = 0;
  if (threadIdx.x < kSlabs) {
    for (int other = terms[t].first_sibling; other < terms[t].end_sibling; ++other) {
      sum += coupling[t * gridDim.x + other] *
             partials[(other * fields + field) * kSlabs + threadIdx.x];
    }
  }
  sum = warp_sum(sum);
  if (threadIdx.x == 0) weights[t * fields + field] = sum;
}

Factor make_factor(const Grid& grid, int axis, const Vector& center, const Gaussian& gaussian,
                   Filter filter) {
  double position = (center[axis] - grid.origin[axis]) / grid.spacing;
  double width = gaussian.width / grid.spacing;
  double reach = (kReachInWidths + 0.3 * gaussian.powers[axis]) * width;
  if (width < kSmoothWidth) reach = std::max(reach, kReachInWindows * filter.window);
  int nearest = std::lround(position);
  return {.nearest_point = nearest,
          .first = std::max(1, int(std::ceil(position - reach))),
          .end = std::min(grid.points[axis], int(position + reach) + 1),
          .power = gaussian.powers[axis],
          .offset = float(position - nearest),
          .width = float(width)};
}

}  // namespace

GaussianSet::GaussianSet(const Grid& grid, std::span<const Vector> centers,
                         std::vector<Gaussian> gaussians, Filter filter)
    : grid_(grid), gaussians_(std::move(gaussians)), first_(grid.points) {
  if (gaussians_.empty()) return;
  int longest = std::max({grid.points[0], grid.points[1], grid.points[2]});
  table_length_ = divide_up(longest, kWarpSize) * kWarpSize;

  std::vector<Factor> factors;
  std::map<std::tuple<int, double, double, int>, int> factor_index;
  std::vector<Term> terms;
  for (const Gaussian& gaussian : gaussians_) {
    Term& term = terms.emplace_back();
    const Vector& center = centers[gaussian.atom];
    for (int axis = 0; axis < 3; ++axis) {
      auto [entry, is_new] = factor_index.try_emplace(
          {axis, center[axis], gaussian.width, gaussian.powers[axis]}, factors.size());
      if (is_new) factors.push_back(make_factor(grid, axis, center, gaussian, filter));
      term.table[axis] = 2 * entry->second * table_length_;
      term.first[axis] = factors[entry->second].first;
      term.end[axis] = factors[entry->second].end;
      first_[axis] = std::min(first_[axis], term.first[axis]);
      end_[axis] = std::max(end_[axis], term.end[axis]);
    }
    auto [first, end] =
        std::equal_range(gaussians_.begin(), gaussians_.end(), gaussian,
                         [](const Gaussian& a, const Gaussian& b) { return a.atom < b.atom; });
    term.first_sibling = first - gaussians_.begin();
    term.end_sibling = end - gaussians_.begin();
  }
  terms_ = app::DeviceArray<Term>(terms);
  tables_ = app::DeviceArray<float>(2 * factors.size() * table_length_);
  app::DeviceArray<Factor> device_factors(factors);
  launch(tabulate, dim3(factors.size(), table_length_ / kWarpSize), kWarpSize, tables_.data(),
         device_factors.data(), table_length_, filter, grid.spacing);
}

void GaussianSet::spread(FieldSpan out, const Matrix& weights) {
  if (!gaussians_.empty()) launch_spreading(out, weights_.send(weights.values()));
}

Matrix GaussianSet::project_slopes(FieldSpan fields, int axis) {
  Matrix projections(gaussians_.size(), fields.count);
  if (gaussians_.empty()) return projections;
  launch_projection(fields, axis);
  std::vector<double> sums = sums_.collect();
  std::copy(sums.begin(), sums.end(), &projections(0, 0));
  return projections;
}

void GaussianSet::set_coupling(const Matrix& coupling) {
  std::vector<float> rounded(coupling.values().begin(), coupling.values().end());
  coupling_ = app::DeviceArray<float>(rounded);
}

void GaussianSet::apply_coupling(FieldSpan out, FieldSpan fields) {
  if (gaussians_.empty()) return;
  size_t weight_count = gaussians_.size() * fields.count;
  if (coupled_.size() < weight_count) coupled_ = app::DeviceArray<float>(weight_count);
  launch(couple_terms, dim3(gaussians_.size(), fields.count), kWarpSize, coupled_.data(),
         launch_projection(fields, kNoAxis), terms_.data(), coupling_.data());
  launch_spreading(out.first(fields.count), coupled_.data());
}

const float* GaussianSet::launch_projection(FieldSpan fields, int slope_axis) {
  auto shift = [&](int axis) { return axis == slope_axis ? table_length_ : 0; };
  float* partials = sums_.begin(gaussians_.size() * fields.count, kSlabs);
  launch(project_terms, dim3(gaussians_.size(), kSlabs, fields.count), kWarpSize, partials, fields,
         terms_.data(), tables_.data(), make_int3(shift(0), shift(1), shift(2)), points_of(grid_));
  return partials;
}

void GaussianSet::launch_spreading(FieldSpan out, const float* weights) {
  dim3 blocks(divide_up(end_[0] - first_[0], kWarpSize),
              divide_up(end_[1] - first_[1], kRowsPerBlock), end_[2] - first_[2]);
  launch(spread_terms, blocks, dim3(kWarpSize, kRowsPerBlock), out, terms_.data(),
         gaussians_.size(), tables_.data(), weights, make_int3(first_[0], first_[1], first_[2]),
         points_of(grid_));
}

}  // namespace dft
