// The Kohn-Sham Hamiltonian on one grid, and the energy that belongs to it.
#pragma once

#include <span>
#include <vector>

#include "dft/device/density.h"
#include "dft/device/poisson.h"
#include "dft/solver/ions.h"

namespace dft {

struct EnergyTerms {
  double kinetic, local, nonlocal, hartree, exchange_correlation, ion_ion;
};

class Hamiltonian {
 public:
  Hamiltonian(const Molecule& molecule, const Grid& grid);
  Hamiltonian(const Hamiltonian&) = delete;
  Hamiltonian& operator=(const Hamiltonian&) = delete;

  const Hierarchy& hierarchy() const { return hierarchy_; }
  const Grid& grid() const { return hierarchy_.front().grid(); }
  /// The local potential that `apply` uses.
  FieldSpan potential() const { return potential_; }
  Density& density() { return density_; }
  const Density& density() const { return density_; }

  void move_ions(const Molecule& molecule) { ions_ = Ions(molecule, grid()); }

  /// out = H orbitals.
  void apply(FieldSpan out, FieldSpan orbitals);

  /// Takes the density of the orbitals, and sets `potential()` to that of the density.
  void start(FieldSpan orbitals, std::span<const double> occupations);
  /// Takes a density that is near the last, and writes its potential to `out`. Returns the
  /// integral of the two.
  double update(FieldSpan out, FieldSpan orbitals, std::span<const double> occupations,
                int poisson_cycles);

  /// The energy of the density: all but the kinetic and nonlocal terms.
  double density_energy() const;
  /// `orbital_energy` is the sum of those two.
  EnergyTerms terms(FieldSpan orbitals, std::span<const double> occupations, double orbital_energy);
  std::vector<Vector> forces(FieldSpan orbitals, std::span<const double> occupations) {
    return ions_.forces(density_.electrons(), poisson_.potential(), orbitals, occupations);
  }

 private:
  void set_density(FieldSpan orbitals, std::span<const double> occupations);
  void make_potential(FieldSpan out);

  Hierarchy hierarchy_;
  Ions ions_;
  Density density_;
  PoissonSolver poisson_;
  Fields potential_;
  DensityEnergies energies_;
};

}  // namespace dft
