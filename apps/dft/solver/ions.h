// What the ions add to the Hamiltonian, the energy and the forces.
#pragma once

#include <span>
#include <vector>

#include "dft/device/gaussians.h"
#include "dft/solver/molecule.h"

namespace dft {

/// The long-range part of each ion's potential is that of a smooth Gaussian charge. It joins the
/// electrons in one Poisson equation, whose source is then nearly neutral everywhere. What is left
/// of the local potential is short-ranged.
class Ions {
 public:
  Ions(const Molecule& molecule, const Grid& grid);

  const float* charge() const { return fields_[kCharge]; }
  const float* short_range_potential() const { return fields_[kShortRange]; }

  void add_nonlocal(FieldSpan out, FieldSpan orbitals) {
    projectors_.apply_coupling(out, orbitals);
  }
  double nonlocal_energy(FieldSpan orbitals, std::span<const double> occupations);

  /// Between point charges.
  double repulsion() const { return repulsion_; }
  /// Between the Gaussian charges, and of each with itself.
  double gaussian_repulsion() const { return gaussian_repulsion_; }
  /// The integral of the Gaussian charges times a potential.
  double energy_in(FieldSpan potential);

  /// `electrostatic` is the potential energy of an electron in the net charge.
  std::vector<Vector> forces(FieldSpan density, FieldSpan electrostatic, FieldSpan orbitals,
                             std::span<const double> occupations);

 private:
  enum { kCharge, kShortRange };

  void place_local_parts(const Molecule& molecule);
  void place_projectors(const Molecule& molecule);
  void sum_pairs(const Molecule& molecule);

  Grid grid_;
  double charge_width_;
  Fields fields_;
  GaussianSet charges_, wells_, projectors_;
  Matrix charge_weights_, well_weights_, coupling_;
  double repulsion_ = 0, gaussian_repulsion_ = 0;
  std::vector<Vector> pair_forces_;
};

}  // namespace dft
