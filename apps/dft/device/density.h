// The electron density, and what follows from it point by point.
#pragma once

#include <span>

#include "dft/device/fields.h"
#include "dft/device/sums.h"
#include "dft/matrix.h"

namespace dft {

/// The most fields that `Density::integrate` takes.
inline constexpr int kMixingHistory = 6;

/// Integrals over the density.
struct DensityEnergies {
  double exchange_correlation = 0;
  double electrostatic = 0;  ///< Of the net charge with itself.
  double short_range = 0;    ///< In the short-range part of the local pseudopotential.
  double potential = 0;      ///< In the whole local potential.
};

/// Of the density times each of some fields, and times each pair of them.
struct WeightedIntegrals {
  std::vector<double> of_fields;
  Matrix of_pairs;
};

struct DensityMoments {
  Vector dipole{};          ///< Of electrons and ions, about the origin of the coordinates.
  double beside_walls = 0;  ///< The sum of the density over the points next to a wall.
};

class Density {
 public:
  explicit Density(const Grid& grid);

  const Fields& electrons() const { return electrons_; }
  /// The electrons less the ions' Gaussian charges.
  const Fields& net_charge() const { return net_charge_; }

  /// The orbitals' squares sum to one over the points.
  void build(FieldSpan orbitals, std::span<const double> occupations, const float* ion_charge);

  /// The local Kohn-Sham potential of this density. Exchange is Slater's, and
  /// correlation is that of Perdew and Wang (1992).
  DensityEnergies make_potential(float* out, const float* electrostatic, const float* short_range);

  WeightedIntegrals integrate(FieldSpan fields);

  DensityMoments moments();

 private:
  Grid grid_;
  Fields electrons_, net_charge_;
  Sums sums_;
  Coefficients occupations_;
};

}  // namespace dft
