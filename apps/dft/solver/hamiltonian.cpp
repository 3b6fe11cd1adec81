#include "dft/solver/hamiltonian.h"

#include "dft/device/kinetic.h"

namespace dft {

Hamiltonian::Hamiltonian(const Molecule& molecule, const Grid& grid)
    : hierarchy_(make_hierarchy(grid)),
      ions_(molecule, grid),
      density_(grid),
      poisson_(hierarchy_),
      potential_(grid, 1) {}

void Hamiltonian::apply(FieldSpan out, FieldSpan orbitals) {
  apply_local_hamiltonian(hierarchy_.front(), out, orbitals, potential_[0]);
  ions_.add_nonlocal(out, orbitals);
}

void Hamiltonian::start(FieldSpan orbitals, std::span<const double> occupations) {
  set_density(orbitals, occupations);
  poisson_.solve_from_scratch();
  make_potential(potential_);
}

double Hamiltonian::update(FieldSpan out, FieldSpan orbitals, std::span<const double> occupations,
                           int poisson_cycles) {
  set_density(orbitals, occupations);
  for (int cycle = 0; cycle < poisson_cycles; ++cycle) poisson_.cycle();
  make_potential(out);
  return energies_.potential;
}

double Hamiltonian::density_energy() const {
  return energies_.short_range + energies_.electrostatic + energies_.exchange_correlation +
         ions_.repulsion() - ions_.gaussian_repulsion();
}

EnergyTerms Hamiltonian::terms(FieldSpan orbitals, std::span<const double> occupations,
                               double orbital_energy) {
  double nonlocal = ions_.nonlocal_energy(orbitals, occupations);
  // The net charge's energy is that of the electrons, of the Gaussians, and between the two.
  double between = -ions_.energy_in(poisson_.potential()) - 2 * ions_.gaussian_repulsion();
  return {.kinetic = orbital_energy - nonlocal,
          .local = energies_.short_range + between,
          .nonlocal = nonlocal,
          .hartree = energies_.electrostatic - between - ions_.gaussian_repulsion(),
          .exchange_correlation = energies_.exchange_correlation,
          .ion_ion = ions_.repulsion()};
}

void Hamiltonian::set_density(FieldSpan orbitals, std::span<const double> occupations) {
  density_.build(orbitals, occupations, ions_.charge());
  poisson_.set_charge(density_.net_charge()[0]);
}

void Hamiltonian::make_potential(FieldSpan out) {
  energies_ =
      density_.make_potential(out[0], poisson_.potential()[0], ions_.short_range_potential());
}

}  // namespace dft
