// Functions that are centered on atoms: potentials, projectors, charges and starting orbitals.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "dft/device/fields.h"
#include "dft/device/sums.h"
#include "dft/matrix.h"

namespace dft {

/// The product over the axes of u^power exp(-u^2 / 2), where u = (x - center) / width.
struct Gaussian {
  int atom = 0;
  double width = 0;
  std::array<int, 3> powers{};

  bool operator==(const Gaussian&) const = default;
};

/// A low-pass filter along each axis: a sinc kernel under a Gaussian window.
struct Filter {
  float cutoff = 1;  ///< As a share of the highest wave number that the grid holds.
  float window = 1;  ///< The window's width, in steps.
};

/// Gaussians on a grid. Those that are too sharp for it are filtered first, so that the energy
/// hardly depends on where an atom sits between points. A filtered Gaussian is still a product of
/// three one-dimensional tables.
class GaussianSet {
 public:
  GaussianSet() = default;
  /// The Gaussians must be in the order of their atoms.
  GaussianSet(const Grid& grid, std::span<const Vector> centers, std::vector<Gaussian> gaussians,
              Filter filter);

  const std::vector<Gaussian>& gaussians() const { return gaussians_; }

  /// out[j] += the sum of gaussian[i] weights(i, j).
  void spread(FieldSpan out, const Matrix& weights);
  /// Element (i, j) is the sum over the points of gaussian[i] fields[j].
  Matrix project(FieldSpan fields) { return project_slopes(fields, kNoAxis); }
  /// The same for the Gaussians' derivatives along an axis.
  Matrix project_slopes(FieldSpan fields, int axis);

  /// Sets the matrix M of `apply_coupling`, which may join only Gaussians of one atom.
  void set_coupling(const Matrix& coupling);
  /// `spread(out, M * project(fields))`, without waiting for the device.
  void apply_coupling(FieldSpan out, FieldSpan fields);

  /// A Gaussian as kernels see it.
  struct Term {
    int table[3];          ///< Where the values along each axis start. The slopes follow them.
    int first[3], end[3];  ///< The points at which it is not zero.
    int first_sibling, end_sibling;  ///< The Gaussians of the same atom.
  };

 private:
  static constexpr int kNoAxis = -1;

  const float* launch_projection(FieldSpan fields, int slope_axis);
  void launch_spreading(FieldSpan out, const float* weights);

  Grid grid_;
  std::vector<Gaussian> gaussians_;
  int table_length_ = 0;
  std::array<int, 3> first_{}, end_{};  ///< A box around all of them.
  app::DeviceArray<Term> terms_;
  app::DeviceArray<float> tables_, coupling_, coupled_;
  Sums sums_;
  Coefficients weights_;
};

}  // namespace dft
