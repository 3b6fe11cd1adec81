// heddle-mri: the command line. docs/mri.md is its manual.
#include <fmt/core.h>

#include <CLI/CLI.hpp>
#include <cfloat>

#include "common/files.h"
#include "common/options.h"
#include "common/text.h"
#include "mri/commands/commands.h"
#include "mri/io/images.h"

namespace mri {
namespace {

namespace fs = std::filesystem;
using app::between;

/// An option of the form X:Y or X:Y:Z.
template <class Number, class Take>
void add_triple(CLI::App& command, const std::string& name, double least, Take take,
                const std::string& help) {
  auto parse = [=](const std::string& text) {
    std::vector<std::string> parts = CLI::detail::split(text, ':');
    std::array<Number, 3> values{1, 1, 1};
    bool is_valid = parts.size() == 2 || parts.size() == 3;
    for (size_t axis = 0; is_valid && axis < parts.size(); ++axis) {
      double value = app::parse_real(parts[axis]).value_or(0);
      is_valid = value >= least && value < 1e9 &&
                 (std::is_floating_point_v<Number> || int(value) == value);
      if (is_valid) values[axis] = Number(value);
    }
    if (!is_valid) throw CLI::ValidationError(name, "'" + text + "' is not X:Y or X:Y:Z, above 0");
    take(values);
  };
  command.add_option_function<std::string>(name, parse, help)->type_name("X:Y[:Z]");
}

template <class Size>
void add_size(CLI::App& command, Size& size, const std::string& help) {
  add_triple<int>(
      command, "--size", 1, [&size](std::array<int, 3> n) { size = Extent{n[0], n[1], n[2]}; },
      help);
}

void add_files(CLI::App& command, Request& request) {
  command.add_option("KSPACE", request.kspace, "The samples: NAME[.cfl], or ISMRMRD's .h5 or .mrd")
      ->required();
  command.add_option("OUT", request.outputs, "The image: NAME[.cfl], .nii or .png; one or more")
      ->required();
  command.add_option("--sens", request.maps, "Coil maps, X x Y x Z x coils");
  add_size(command, request.size, "The image's size [from the other inputs]");
  add_triple<float>(
      command, "--voxel-size", 1e-6,
      [&request](std::array<float, 3> size) { request.voxel_size = size; },
      "In millimeters, for NIfTI");
  command.add_flag("-q,--quiet", request.quiet, "Show no progress");
}

void add_trajectory(CLI::App& command, Request& request) {
  command.add_option("--traj", request.trajectory,
                     "3 x readout x shots, in cycles per field of view [Cartesian]");
  command.add_option("--traj-scale", request.trajectory_scale, "Multiplies the trajectory")
      ->check(between(1e-9, 1e9));
  auto* exact = command.add_flag("--exact", request.exact, "Use the exact sums, and no NUFFT");
  command.add_option("--tolerance", request.tolerance, "The NUFFT's relative error")
      ->capture_default_str()
      ->check(between(kFinestTolerance, kCoarsestTolerance))
      ->excludes(exact);
}

void add_density(CLI::App& command, Request& request) {
  auto* given =
      command.add_option("--dcf", request.density_weights, "1 x readout x shots [computed]");
  command
      .add_option("--dcf-gap", request.density_gap,
                  "The widest gap, in cycles, that computed weights fill")
      ->capture_default_str()
      ->check(between(1, 64))
      ->excludes(given);
}

void add_solver(CLI::App& command, Request& request) {
  SolverPlan& solver = request.solver;
  static const std::map<std::string, Prior> priors{{"tikhonov", Prior::kTikhonov},
                                                   {"anatomical", Prior::kAnatomical},
                                                   {"tv", Prior::kTotalVariation}};
  command
      .add_option_function<std::string>(
          "--prior", [&solver](const std::string& name) { solver.prior = priors.at(name); },
          "[tikhonov]")
      ->check(CLI::IsMember(priors));
  auto add_number = [&](const char* name, auto& value, double least, double most,
                        const char* help) {
    command.add_option(name, value, help)->capture_default_str()->check(between(least, most));
  };
  add_number("--lambda", solver.lambda, 0, FLT_MAX, "The prior's weight");
  add_number("--iterations", solver.iterations, 1, 1e6, "Of conjugate gradients");
  add_number("--stop-at", solver.stop_at, 0, 1, "Stop early at this relative residual");
  command.add_option("--reference", request.reference, "The anatomical prior's image");
  add_number("--edge", request.edge, 1e-6, 1e6, "A step in it that halves a weight, over its peak");
  add_number("--smoothing", solver.smoothing, 1e-6, 1e6,
             "Of total variation, relative to the image");
  auto* save =
      command.add_option("--save-q", request.save_q, "Save Q for this trajectory and size");
  command.add_option("--load-q", request.load_q, "Use a saved Q")->excludes(save);
}

/// An option that would be ignored is more likely a mistake than a wish.
void check_prior(const CLI::App& command, Prior prior) {
  auto require = [&](const char* option, Prior owner, const std::string& name) {
    if (command.count(option) && prior != owner)
      throw CLI::RequiresError(option, "--prior " + name);
  };
  require("--reference", Prior::kAnatomical, "anatomical");
  require("--edge", Prior::kAnatomical, "anatomical");
  require("--smoothing", Prior::kTotalVariation, "tv");
  if (prior == Prior::kAnatomical && !command.count("--reference")) {
    throw CLI::RequiresError("--prior anatomical", "--reference");
  }
  if (prior != Prior::kTikhonov && !command.count("--lambda")) {
    throw CLI::RequiresError("--prior", "--lambda");
  }
}

void add_reconstructions(CLI::App& program, Request& request, const Ranks& ranks) {
  auto add = [&](const char* name, Method method, const char* help) -> CLI::App& {
    CLI::App* command = program.add_subcommand(name, help);
    add_files(*command, request);
    if (method != Method::kFft) add_trajectory(*command, request);
    return *command->callback([&request, &ranks, command, method] {
      request.method = method;
      if (method == Method::kIterative) check_prior(*command, request.solver.prior);
      reconstruct(request, ranks);
    });
  };
  add_solver(add("recon", Method::kIterative, "Solve for the image, with a prior"), request);
  add_density(add("grid", Method::kGridding, "The adjoint of the samples times density weights"),
              request);
  add("adjoint", Method::kAdjoint, "The adjoint of the samples, F^H d");
  add("fft", Method::kFft, "The inverse FFT of Cartesian samples");
}

void add_simulate(CLI::App& program, Simulation& simulation, const Ranks& ranks) {
  CLI::App& command = *program.add_subcommand("simulate", "Scan an analytic head phantom");
  command.add_option("FOLDER", simulation.folder, "Gets kspace, traj, sens, truth and reference")
      ->required();
  add_size(command, simulation.size, "[128:128]");
  command
      .add_option_function<std::string>(
          "--sampling",
          [&simulation](const auto& name) { simulation.is_radial = name == "radial"; }, "[spiral]")
      ->check(CLI::IsMember({"spiral", "radial"}));
  command.add_option("--readout", simulation.readout, "Samples in a shot")->check(between(1, 1e8));
  command.add_option("--shots", simulation.shots, "Spirals or spokes")->check(between(1, 1e8));
  command.add_option("--coils", simulation.coils)->capture_default_str()->check(between(1, 1e8));
  command.add_option("--noise", simulation.noise, "Its standard deviation; the head's peak is 1")
      ->capture_default_str()
      ->check(between(0, 1e9));
  command.add_option("--seed", simulation.seed, "Of the noise")->capture_default_str();
  command.callback([&] {
    if (ranks.is_root()) simulate(simulation);
  });
}

struct Viewing {
  fs::path reference, image, picture;
  std::vector<fs::path> images;
  bool fit = false, magnitudes = false;
};

void add_viewing(CLI::App& program, Viewing& viewing, const Ranks& ranks) {
  CLI::App& error = *program.add_subcommand("compare", "Print an image's relative L2 error");
  error.add_option("REFERENCE", viewing.reference)->required();
  error.add_option("IMAGE", viewing.image)->required();
  error.add_flag("--fit", viewing.fit, "First scale the image by the best complex factor");
  error.add_flag("--magnitude", viewing.magnitudes, "Ignore the phases");
  error.callback([&] {
    if (!ranks.is_root()) return;
    app::print(fmt::format(
        "{:.4g}\n", compare(viewing.reference, viewing.image, viewing.fit, viewing.magnitudes)));
  });

  CLI::App& picture = *program.add_subcommand("picture", "Draw slices of images side by side");
  picture.add_option("IMAGE", viewing.images)->required();
  picture.add_option("-o,--output", viewing.picture, "A PNG file")->required();
  picture.callback([&] {
    if (!ranks.is_root()) return;
    app::FileRoles files;
    for (const fs::path& name : viewing.images) {
      for (const char* suffix : {".cfl", ".hdr"}) files.add_input(cfl_file(name, suffix));
    }
    files.add_output(viewing.picture);
    std::vector<Images> sets(viewing.images.size());
    std::ranges::transform(viewing.images, sets.begin(), read_images);
    write_picture(viewing.picture, sets);
  });
}

int run(int argc, char** argv) {
  Ranks ranks;
  Request request;
  Simulation simulation;
  Viewing viewing;
  CLI::App program("Reconstructs MR images from any trajectory, on a GPU or a CPU.", "heddle-mri");
  program.set_version_flag("--version", "heddle-mri " HEDDLE_VERSION);
  program.require_subcommand(1);
  add_reconstructions(program, request, ranks);
  add_simulate(program, simulation, ranks);
  add_viewing(program, viewing, ranks);
  // The ranks outlive these handlers: a launcher ends them all once one has failed and left.
  try {
    program.parse(argc, argv);
    return 0;
  } catch (const CLI::ParseError& error) {
    if (ranks.is_root()) program.exit(error);
    return error.get_exit_code() == 0 ? 0 : 2;
  } catch (const FailedElsewhere&) {
    return 1;
  } catch (const std::bad_alloc&) {
    fmt::print(stderr, "heddle-mri: error: out of memory\n");
  } catch (const std::exception& error) {
    fmt::print(stderr, "heddle-mri: error: {}\n", error.what());
  }
  return 1;
}

}  // namespace
}  // namespace mri

int main(int argc, char** argv) {
  try {
    return mri::run(argc, argv);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "heddle-mri: error: %s\n", error.what());
    return 1;
  }
}
