#include <fmt/core.h>

#include "dft/input/elements.h"
#include "dft/output/report.h"

namespace dft {
namespace {

constexpr double kDebyesPerAtomicUnit = 2.541746473;

std::string columns(const Vector& vector, double scale, int digits) {
  return fmt::format("{1:{0}.{4}f} {2:{0}.{4}f} {3:{0}.{4}f}", digits + 5, scale * vector[0],
                     scale * vector[1], scale * vector[2], digits);
}

std::string format_energies(const GroundState& state) {
  const EnergyTerms& terms = state.terms;
  std::string text = "Energy (hartree)\n";
  for (auto [name, value] : {std::pair{"kinetic", terms.kinetic},
                             {"local", terms.local},
                             {"nonlocal", terms.nonlocal},
                             {"Hartree", terms.hartree},
                             {"exchange-correlation", terms.exchange_correlation},
                             {"ion-ion", terms.ion_ion},
                             {state.converged ? "total" : "total (not converged)", state.energy}}) {
    text += fmt::format("  {:22}{:14.6f}\n", name, value);
  }
  return text;
}

std::string format_levels(const GroundState& state) {
  std::string text = "Orbital     hartree         eV  occupation\n";
  size_t number = 0;
  auto add = [&](double level, double occupation) {
    text += fmt::format("{:7} {:11.5f} {:10.3f} {:11.3f}\n", ++number, level,
                        level * kElectronVoltsPerHartree, occupation);
  };
  for (double level : state.eigenvalues) add(level, state.occupations[number]);
  for (double level : state.empty_eigenvalues) add(level, 0);
  return text;
}

std::string format_atoms(const Molecule& molecule, const GroundState& state) {
  std::string text =
      fmt::format("Atom {:>34} {:>33}\n", "position (angstrom)", "force (hartree/bohr)");
  for (int atom = 0; atom < molecule.size(); ++atom) {
    text +=
        fmt::format("{:3} {:2} {}  {}\n", atom + 1, element_symbol(molecule.atoms[atom].element),
                    columns(molecule.atoms[atom].position, kAngstromsPerBohr, 5),
                    columns(state.forces[atom], 1, 5));
  }
  return text;
}

}  // namespace

std::string format_summary(const Report& report) {
  const GroundState& state = report.state;
  return fmt::format(
      "{}\n{}\n{}\nDipole (debye) {}, in all {:.4f}\n\n{} after {:.4g} s on {}\n",
      format_energies(state), format_levels(state), format_atoms(report.molecule, state),
      columns(state.dipole, kDebyesPerAtomicUnit, 4),
      kDebyesPerAtomicUnit * distance(state.dipole, {}),
      report.converged() ? "Converged" : "NOT CONVERGED", report.seconds.front(), report.device);
}

std::string format_extended_xyz(const Molecule& molecule, const GroundState& state) {
  const Vector& dipole = state.dipole;
  std::string text = fmt::format(
      "{}\nProperties=species:S:1:pos:R:3:forces:R:3 energy={:.8f} free_energy={:.8f} "
      "dipole=\"{:.6f} {:.6f} {:.6f}\" total_charge={:g} converged={} pbc=\"F F F\"\n",
      molecule.size(), state.energy * kElectronVoltsPerHartree,
      state.free_energy * kElectronVoltsPerHartree, dipole[0] * kAngstromsPerBohr,
      dipole[1] * kAngstromsPerBohr, dipole[2] * kAngstromsPerBohr, molecule.charge,
      state.converged ? 'T' : 'F');
  for (int atom = 0; atom < molecule.size(); ++atom) {
    text +=
        fmt::format("{:2} {} {}\n", element_symbol(molecule.atoms[atom].element),
                    columns(molecule.atoms[atom].position, kAngstromsPerBohr, 8),
                    columns(state.forces[atom], kElectronVoltsPerHartree / kAngstromsPerBohr, 8));
  }
  return text;
}

}  // namespace dft
