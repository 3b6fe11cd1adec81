#include <nlohmann/json.hpp>

#include "dft/input/elements.h"
#include "dft/output/report.h"

namespace dft {

std::string format_json(const Report& report) {
  using Json = nlohmann::ordered_json;
  const GroundState& state = report.state;
  Json atoms = Json::array();
  for (const Atom& atom : report.molecule.atoms) {
    atoms.push_back({{"element", element_symbol(atom.element)},
                     {"position", atom.position},
                     {"pseudopotential", report.molecule.species.at(atom.element).name}});
  }
  Json json = {
      {"converged", report.converged()},
      {"energy", state.energy},
      {"free_energy", state.free_energy},
      {"eigenvalues", state.eigenvalues},
      {"occupations", state.occupations},
      {"empty_eigenvalues", state.empty_eigenvalues},
      {"energy_terms",
       {{"kinetic", state.terms.kinetic},
        {"local", state.terms.local},
        {"nonlocal", state.terms.nonlocal},
        {"hartree", state.terms.hartree},
        {"exchange_correlation", state.terms.exchange_correlation},
        {"ion_ion", state.terms.ion_ion}}},
      {"dipole", state.dipole},
      {"forces", state.forces},
      {"atoms", atoms},
      {"charge", report.molecule.charge},
      {"grid",
       {{"points", state.grid.points},
        {"spacing", state.grid.spacing},
        {"origin", state.grid.origin}}},
      {"confinement", state.confinement},
      {"iterations", state.iterations},
      {"device", report.device},
      {"seconds", report.seconds.front()},
      {"repeat_seconds", std::vector(report.seconds.begin() + 1, report.seconds.end())},
      {"warnings", report.warnings},
  };
  if (report.relaxation) {
    json["relaxation"] = {{"converged", report.relaxation->converged},
                          {"steps", report.relaxation->steps},
                          {"largest_force", report.relaxation->largest_force}};
  }
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace dft
