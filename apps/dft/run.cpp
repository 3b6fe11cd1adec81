#include "dft/run.h"

#include <fmt/core.h>

#include <chrono>
#include <cmath>
#include <cstdio>

#include "common/device.h"
#include "common/files.h"
#include "dft/input/elements.h"
#include "dft/output/report.h"
#include "dft/output/volume.h"
#include "dft/solver/calculation.h"
#include "dft/solver/relaxation.h"

namespace dft {
namespace {

constexpr double kHarmfulConfinement = 5e-4;

Molecule load_molecule(const Options& options) {
  Molecule molecule{.atoms = parse_xyz(app::read_file(options.molecule), options.molecule),
                    .charge = options.charge};
  PseudopotentialFile supplied;
  if (!options.pseudopotentials.empty()) {
    supplied = {options.pseudopotentials, app::read_file(options.pseudopotentials)};
    supplied.check(options.pseudopotential_names);
  }
  for (const Atom& atom : molecule.atoms) {
    if (molecule.species.contains(atom.element)) continue;
    std::optional<Pseudopotential> found =
        supplied.find(atom.element, options.pseudopotential_names);
    if (!found) found = PseudopotentialFile::built_in().find(atom.element, {});
    if (!found) {
      atom.source.fail(fmt::format("no pseudopotential for {}{}", element_symbol(atom.element),
                                   supplied.name.empty()
                                       ? "; give a file in CP2K's format with --pseudopotentials"
                                       : " in " + supplied.name));
    }
    molecule.species[atom.element] = *found;
  }
  return molecule;
}

std::string orbital_path(const Options& options, int number) {
  return fmt::format("{}{}.cube", options.orbital_cubes, number);
}

void check_outputs(const Options& options, int orbitals) {
  app::FileRoles files;
  files.add_input(options.molecule);
  files.add_input(options.pseudopotentials);
  for (const std::string& path :
       {options.json, options.xyz, options.trajectory, options.density_cube, options.png}) {
    files.add_output(path);
  }
  if (options.orbital_cubes.empty()) return;
  for (int number = 1; number <= orbitals; ++number)
    files.add_output(orbital_path(options, number));
}

/// Also makes the context, so that the timing leaves start-up out.
std::string open_device() {
  app::check(cudaFree(nullptr));
  return app::device_name();
}

/// Prints the tables as they grow.
class Progress {
 public:
  explicit Progress(bool quiet) : quiet_(quiet) {}

  void operator()(const Iteration& row) const {
    if (row.number == 1) {
      auto [x, y, z] = row.grid.points;
      show(fmt::format("Grid of {} x {} x {} points, {:.4g} bohr apart\n", x, y, z,
                       row.grid.spacing));
      show("  iteration         energy     change      error\n");
    }
    show(fmt::format("{:11} {:14.7f} {:>10} {:10.1e}\n", row.number, row.energy,
                     row.number > 1 ? fmt::format("{:.1e}", row.change) : "", row.error));
  }

  void show(std::string_view text) const {
    if (!quiet_) app::print(text);
  }

 private:
  bool quiet_;
};

/// The trajectory is saved after each step, so an interrupted run loses only the last.
RelaxationOutcome relax(Calculation& calculation, GroundState& state, const Options& options,
                        const Progress& progress) {
  Relaxation relaxation(calculation.molecule().positions());
  std::string trajectory;
  progress.show("\nRelaxation\n       step         energy  largest force  iterations\n");
  for (int step = 0;; ++step) {
    double force = largest_force(state.forces);
    progress.show(fmt::format("{:11} {:14.7f} {:14.6f} {:11}\n", step, state.energy, force,
                              state.iterations));
    trajectory += format_extended_xyz(calculation.molecule(), state);
    bool relaxed = state.converged && force < options.force_tolerance;
    bool done = relaxed || !state.converged || step == options.max_steps;
    if (!options.trajectory.empty() && (done || !app::is_stream(options.trajectory))) {
      app::replace_file(options.trajectory, trajectory);
    }
    if (done) return {relaxed, step, force};
    state = calculation.solve_at(
        relaxation.step(calculation.molecule().positions(), state.free_energy, state.forces),
        [](const Iteration&) {});
  }
}

std::vector<std::string> list_warnings(const Molecule& molecule, const GroundState& state) {
  std::vector<std::string> warnings;
  if (double advised = advised_spacing(molecule); state.grid.spacing > 1.1 * advised) {
    warnings.push_back(
        fmt::format("the spacing is {:.3g} bohr; chemical accuracy is assured at {:.3g}",
                    state.grid.spacing, advised));
  }
  if (state.eigenvalues.back() >= 0) {
    warnings.emplace_back("the highest electron is not bound, so the result depends on the box");
  } else if (state.confinement > kHarmfulConfinement) {
    warnings.push_back(
        fmt::format("the walls raise the energy by roughly {:.1e} hartree; use a larger box",
                    state.confinement));
  }
  for (const auto& [element, potential] : molecule.species) {
    if (is_named_for_lda(potential.name)) continue;
    warnings.push_back(fmt::format("the pseudopotential {} of {} may not be made for the LDA",
                                   in_quotes(potential.name), element_symbol(element)));
  }
  return warnings;
}

void write_outputs(const Options& options, const Report& report, const KohnSham& solution) {
  const Molecule& molecule = report.molecule;
  const GroundState& state = report.state;
  if (!options.json.empty()) app::replace_file(options.json, format_json(report));
  if (!options.xyz.empty()) app::replace_file(options.xyz, format_extended_xyz(molecule, state));
  if (!options.png.empty()) {
    app::write_png(options.png, draw_density(molecule, state.grid, solution.download_density()));
  }
  auto write_cube = [&](const std::string& path, std::string_view what,
                        const std::vector<float>& values) {
    std::string title =
        fmt::format("heddle-dft: {}{}", what, state.converged ? "" : ", not converged");
    app::replace_file(path, format_cube(title, molecule, state.grid, values));
  };
  if (!options.density_cube.empty()) {
    write_cube(options.density_cube, "valence density", solution.download_density());
  }
  if (options.orbital_cubes.empty()) return;
  // Partly filled levels make more orbitals than could be foreseen.
  int orbitals = state.eigenvalues.size() + state.empty_eigenvalues.size();
  check_outputs(options, orbitals);
  for (int index = 0; index < orbitals; ++index) {
    write_cube(orbital_path(options, index + 1), fmt::format("orbital {}", index + 1),
               solution.download_orbital(index));
  }
}

void explain_failure(const Options& options, const Report& report) {
  if (!report.state.converged) {
    fmt::print(stderr,
               "heddle-dft: error: not converged to {:g} hartree after {} iterations; try a larger "
               "--max-iterations, --smearing or --tolerance\n",
               options.solver.tolerance, report.state.iterations);
  } else if (report.relaxation) {
    fmt::print(
        stderr,
        "heddle-dft: error: the geometry has not converged: a force of {:.1e} hartree/bohr is "
        "left after {} steps\n",
        report.relaxation->largest_force, report.relaxation->steps);
  }
}

}  // namespace

bool run(const Options& options) {
  Molecule molecule = load_molecule(options);
  Calculation calculation(molecule, options.grid, options.solver);
  check_outputs(options, int(std::ceil(molecule.electrons() / 2)) + options.solver.empty_orbitals);
  Report report{.device = open_device()};

  for (int repetition = 0; repetition < options.repeat; ++repetition) {
    if (repetition > 0) calculation = Calculation(molecule, options.grid, options.solver);
    Progress progress(options.quiet || repetition > 0);
    auto start = std::chrono::steady_clock::now();
    report.state = calculation.solve(progress);
    if (options.relax) report.relaxation = relax(calculation, report.state, options, progress);
    report.seconds.push_back(
        std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
  }

  report.molecule = calculation.molecule();
  report.warnings = list_warnings(report.molecule, report.state);
  Progress(options.quiet).show("\n" + format_summary(report));
  for (const std::string& warning : report.warnings)
    fmt::print(stderr, "heddle-dft: warning: {}\n", warning);
  write_outputs(options, report, calculation.solution());
  if (!report.converged()) explain_failure(options, report);
  return report.converged();
}

}  // namespace dft
