#include <CLI/CLI.hpp>
#include <cstdio>

#include "common/options.h"
#include "dft/run.h"

namespace {

using app::between;

constexpr int kBadInput = 1, kNotConverged = 2;

/// One value for a cube, or three with commas between.
template <class T>
CLI::Option* add_triple(CLI::App& command, const std::string& name,
                        std::optional<std::array<T, 3>>& triple, const std::string& description) {
  auto store = [&triple, name](const std::vector<T>& values) {
    if (values.size() != 1 && values.size() != 3) {
      throw CLI::ValidationError(name, "give one value, or three with commas between");
    }
    triple = {values.front(), values[values.size() / 2], values.back()};
  };
  return command.add_option_function<std::vector<T>>(name, store, description)
      ->delimiter(',')
      ->allow_extra_args(false);
}

void describe_problem(CLI::App& command, dft::Options& options) {
  command.add_option("molecule", options.molecule, "An XYZ file, in angstrom")
      ->required()
      ->type_name("FILE");
  command.option_defaults()->group("The problem");
  command.add_option("--charge", options.charge, "The molecule's net charge")
      ->check(between(-20, 1000));
  CLI::Option* file =
      command
          .add_option("--pseudopotentials", options.pseudopotentials,
                      "GTH pseudopotentials in CP2K's format; H, C, N and O are built in")
          ->type_name("FILE");
  command
      .add_option("--pseudopotential-name", options.pseudopotential_names,
                  "Prefer that file's entries with this name; may be repeated")
      ->type_name("NAME")
      ->allow_extra_args(false)
      ->needs(file);
  command
      .add_option("--smearing", options.solver.smearing,
                  "The width over which occupations fall, in hartree")
      ->check(between(1e-5, 0.02))
      ->capture_default_str();
  command
      .add_option("--empty", options.solver.empty_orbitals, "Also find this many empty orbitals")
      ->check(between(0, 30));
}

void describe_accuracy(CLI::App& command, dft::Options& options) {
  command.option_defaults()->group("Accuracy");
  add_triple(command, "--grid", options.grid.points,
             "Points along each axis, rounded up to a multiple of 4")
      ->type_name("N[,N,N]")
      ->check(between(16, 2048));
  command.add_option("--spacing", options.grid.spacing, "Between points, in bohr")
      ->check(between(0.01, 1));
  add_triple(command, "--box", options.grid.box, "The box's edges, in bohr")
      ->type_name("L[,L,L]")
      ->check(between(0.1, 2000));
  command
      .add_option("--tolerance", options.solver.tolerance,
                  "Of the self-consistent energy, in hartree [1e-07, or 1e-08 with --relax]")
      ->check(between(1e-30, 1));
  command.add_option("--max-iterations", options.solver.max_iterations, "On the finest grid")
      ->check(between(1, 1e6))
      ->capture_default_str();
}

void describe_relaxation(CLI::App& command, dft::Options& options) {
  command.option_defaults()->group("Geometry");
  CLI::Option* relax =
      command.add_flag("--relax", options.relax, "Move the atoms until the forces vanish");
  command.add_option("--force-tolerance", options.force_tolerance, "In hartree per bohr")
      ->check(between(1e-8, 1))
      ->capture_default_str()
      ->needs(relax);
  command.add_option("--max-steps", options.max_steps, "Of the atoms")
      ->check(between(0, 1e6))
      ->capture_default_str()
      ->needs(relax);
  command.add_option("--trajectory", options.trajectory, "Every step, as extended XYZ")
      ->type_name("FILE")
      ->needs(relax);
}

void describe_output(CLI::App& command, dft::Options& options) {
  command.option_defaults()->group("Output");
  command.add_option("--json", options.json, "All results, in atomic units")->type_name("FILE");
  command
      .add_option("--xyz", options.xyz, "The final geometry, energy and forces, as extended XYZ")
      ->type_name("FILE");
  command.add_option("--density", options.density_cube, "The density, as a Gaussian cube")
      ->type_name("FILE");
  command
      .add_option("--orbitals", options.orbital_cubes, "Each orbital, as PREFIX1.cube and so on")
      ->type_name("PREFIX");
  command.add_option("--png", options.png, "A slice through the density")->type_name("FILE");
  command.add_option("--repeat", options.repeat, "Solve this many times from nothing, for timing")
      ->check(between(1, 1e4));
  command.add_flag("-q,--quiet", options.quiet, "Print only warnings and errors");
}

}  // namespace

int main(int argc, char** argv) try {
  dft::Options options;
  CLI::App command("Kohn-Sham density-functional theory (LDA) for an isolated molecule.",
                   "heddle-dft");
  command.set_version_flag("--version", "heddle-dft " HEDDLE_VERSION);
  describe_problem(command, options);
  describe_accuracy(command, options);
  describe_relaxation(command, options);
  describe_output(command, options);
  try {
    command.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return command.exit(error) == 0 ? 0 : kBadInput;
  }
  // The error of a force is of first order in the orbitals', and that of the energy of second.
  if (options.relax && command.count("--tolerance") == 0) options.solver.tolerance = 1e-8;
  return dft::run(options) ? 0 : kNotConverged;
} catch (const std::exception& error) {
  std::fprintf(stderr, "heddle-dft: error: %s\n", error.what());
  return kBadInput;
}
