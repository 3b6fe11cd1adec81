// The heddle-dft command, once its arguments are parsed.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "dft/solver/box.h"
#include "dft/solver/settings.h"

namespace dft {

/// An empty path means that the file is not wanted.
struct Options {
  std::string molecule, pseudopotentials;
  std::vector<std::string> pseudopotential_names;
  double charge = 0;
  GridRequest grid;
  SolverSettings solver;

  bool relax = false;
  double force_tolerance = 5e-4;
  int max_steps = 100;

  std::string json, xyz, trajectory, density_cube, orbital_cubes, png;
  int repeat = 1;
  bool quiet = false;
};

/// Returns whether it converged. The files are written either way.
bool run(const Options& options);

}  // namespace dft
