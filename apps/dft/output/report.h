// The results of a run, for people and for programs.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "dft/solver/kohn_sham.h"

namespace dft {

struct RelaxationOutcome {
  bool converged = false;
  int steps = 0;
  double largest_force = 0;
};

struct Report {
  Molecule molecule;
  GroundState state;
  std::optional<RelaxationOutcome> relaxation;
  std::string device;
  std::vector<double> seconds;  ///< For each repetition.
  std::vector<std::string> warnings;

  bool converged() const { return state.converged && (!relaxation || relaxation->converged); }
};

std::string format_summary(const Report& report);
std::string format_json(const Report& report);
/// In ASE's units: angstrom and electron volts.
std::string format_extended_xyz(const Molecule& molecule, const GroundState& state);

}  // namespace dft
