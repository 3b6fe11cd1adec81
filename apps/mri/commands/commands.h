// What the subcommands do, once their arguments are parsed. docs/mri.md describes them.
#pragma once

#include <array>
#include <filesystem>
#include <optional>
#include <vector>

#include "mri/commands/ranks.h"
#include "mri/solver/solver.h"

namespace mri {

enum class Method { kIterative, kGridding, kAdjoint, kFft };

/// An empty path is a file that was not given.
struct Request {
  Method method = Method::kIterative;
  std::filesystem::path kspace, trajectory, maps, density_weights, reference, load_q, save_q;
  std::vector<std::filesystem::path> outputs;
  std::optional<Extent> size;
  std::optional<std::array<float, 3>> voxel_size;
  float trajectory_scale = 1;
  float density_gap = 1;
  bool exact = false;
  double tolerance = kDefaultTolerance;
  SolverPlan solver;
  /// Relative to the reference's brightest voxel.
  float edge = 0.01f;
  bool quiet = false;
};

void reconstruct(const Request& request, const Ranks& ranks);

struct Simulation {
  std::filesystem::path folder;
  Extent size{128, 128, 1};
  bool is_radial = false;
  int coils = 1;
  int readout = 0, shots = 0;  ///< Zero chooses them from the size.
  float noise = 0.01f;
  uint32_t seed = 1;
};

void simulate(const Simulation& simulation);

/// |image - reference| / |reference|. With `fit`, for the complex multiple of the image that makes
/// it least. With `magnitudes`, phases are dropped first.
double compare(const std::filesystem::path& reference, const std::filesystem::path& image, bool fit,
               bool magnitudes);

}  // namespace mri
