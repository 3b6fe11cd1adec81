// The self-consistent iteration on one grid.
#pragma once

#include <functional>
#include <vector>

#include "dft/solver/electrons.h"
#include "dft/solver/hamiltonian.h"
#include "dft/solver/settings.h"

namespace dft {

/// A row of the convergence table.
struct Iteration {
  const Grid& grid;
  int number;
  double energy;
  double change;  ///< Since the last row. Not a number in the first row of a grid.
  double error;   ///< An estimate of how far the energy is above its minimum.
};

using IterationObserver = std::function<void(const Iteration&)>;

struct GroundState {
  Grid grid;
  bool converged = false;
  int iterations = 0;
  double energy = 0, free_energy = 0;
  EnergyTerms terms{};
  std::vector<double> eigenvalues, occupations;  ///< Of the occupied orbitals.
  std::vector<double> empty_eigenvalues;
  std::vector<Vector> forces;
  Vector dipole{};
  double confinement = 0;  ///< An estimate of how far the walls raise the energy.
};

class KohnSham {
 public:
  /// Starts from atomic orbitals, and carries a few more orbitals than the electrons need.
  KohnSham(const Molecule& molecule, const Grid& grid, const SolverSettings& settings);
  /// Starts from the solution on `grid.coarsened()`, without its orbitals far above the occupied.
  KohnSham(const KohnSham& coarse, const Grid& grid);

  /// Keeps the orbitals as the start for the new geometry.
  void move_atoms(const std::vector<Vector>& positions);
  /// Call it once after each start or move.
  void iterate(double tolerance, int max_iterations, const IterationObserver& observer);
  /// Whether the electrons reach the highest orbital, so that some may belong in one above it, or
  /// leave fewer empty ones than were asked for.
  bool lacks_orbitals() const;
  GroundState ground_state();

  const Grid& grid() const { return hamiltonian_.grid(); }
  std::vector<float> download_density() const {
    return hamiltonian_.density().electrons().download(0);
  }
  /// Its square integrates to one.
  std::vector<float> download_orbital(int index) const;

 private:
  bool has_full_shells() const { return 2 * electrons_.count() == molecule_.electrons(); }
  int count_needed_orbitals() const;
  void repeat(const std::function<Step()>& step, double tolerance, int max_iterations,
              const IterationObserver& observer);
  double energy() const { return orbital_energy_ + hamiltonian_.density_energy(); }

  Molecule molecule_;
  SolverSettings settings_;
  Hamiltonian hamiltonian_;
  Electrons electrons_;
  double orbital_energy_ = 0;
  int iterations_ = 0;
  bool converged_ = false;
};

}  // namespace dft
