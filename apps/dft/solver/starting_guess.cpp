#include "dft/solver/starting_guess.h"

#include <algorithm>

#include "dft/device/kinetic.h"
#include "dft/solver/atomic_functions.h"

namespace dft {
namespace {

/// Between the widths of successive shells of one angular momentum.
constexpr double kShellRatio = 1.8;

/// An atom's size follows the radius of its core. Hydrogen has no core.
double valence_width(const Pseudopotential& potential) {
  return std::clamp(3.5 * potential.local_radius, potential.ion_charge() == 1 ? 1.2 : 0.7, 3.0);
}

/// With an empty p shell beside the s shell of elements beyond helium, since bonds use it.
std::vector<int> electrons_by_momentum(const Molecule& molecule, int atom, int extra_shells) {
  std::vector<int> electrons = molecule.pseudopotential(atom).electrons;
  size_t least = molecule.atoms[atom].element > 2 || extra_shells > 0 ? 2 : 1;
  electrons.resize(std::max({electrons.size(), least, size_t(std::min(extra_shells + 1, 4))}));
  return electrons;
}

AtomicFunctions list_orbitals(const Molecule& molecule, int extra_shells,
                              std::vector<double>& occupations) {
  AtomicFunctions functions;
  occupations.clear();
  double scale = molecule.electrons() / (molecule.electrons() + molecule.charge);
  for (int atom = 0; atom < molecule.size(); ++atom) {
    for (int l = 0; int electrons : electrons_by_momentum(molecule, atom, extra_shells)) {
      int capacity = 2 * (2 * l + 1);
      int shells = std::max(1, (electrons + capacity - 1) / capacity) + extra_shells;
      for (int shell = 0; shell < shells; ++shell) {
        double width = valence_width(molecule.pseudopotential(atom)) *
                       std::pow(kShellRatio, shell) / (l >= 2 ? kShellRatio : 1);
        int held = std::clamp(electrons - shell * capacity, 0, capacity);
        for (const Polynomial& harmonic : solid_harmonics(l)) {
          functions.add(atom, width, harmonic, normalization(harmonic, width));
          occupations.push_back(2 * scale * held / capacity);
        }
      }
      ++l;
    }
  }
  return functions;
}

}  // namespace

AtomicOrbitals make_atomic_orbitals(const Molecule& molecule, const Grid& grid, int least_count) {
  AtomicOrbitals result;
  AtomicFunctions functions;
  for (int extra_shells = 0; functions.size() < least_count; ++extra_shells) {
    functions = list_orbitals(molecule, extra_shells, result.occupations);
  }
  result.orbitals = Fields(grid, functions.size(), kOrbitalGuardPlanes);
  GaussianSet(grid, molecule.positions(), functions.gaussians(), {.cutoff = 1, .window = 2})
      .spread(result.orbitals, std::sqrt(grid.cell_volume()) * functions.weights());
  return result;
}

}  // namespace dft
