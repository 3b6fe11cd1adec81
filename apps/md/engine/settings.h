// What a script and the command line ask of the engine.
#pragma once

#include <cstdint>
#include <vector>

#include "md/kernels/thermostats.h"
#include "md/kernels/views.h"

namespace md {

enum class ForcePath { Automatic, AllPairs, Lists };

struct EngineOptions {
  Precision precision = Precision::Mixed;
  ForcePath path = ForcePath::Automatic;
};

/// As `neighbor` and `neigh_modify` define them.
struct NeighborSettings {
  /// Whether the lists always hold every pair within the cutoff.
  bool is_exact() const { return every == 1 && delay <= 1 && !once; }

  double skin;
  int64_t every = 1, delay = 0;
  bool check = true, once = false;
};

struct BathSettings {
  Groups group;
  uint64_t seed;
  Ramp temperature;
  std::vector<double> damping_times;  ///< For each type.
  bool sums_to_zero;
};

/// What the fixes and computes need of each step.
struct Demands {
  Groups moving = 0, limited = 0;
  double step_limit = 0;  ///< How far the atoms of `limited` may go in a step.
  std::vector<BathSettings> baths;
  std::vector<Chain> chains;
  double pair_range = 0;  ///< Pairs this close must be known, whatever their cutoff.
};

struct EngineSettings {
  EngineOptions options;
  NeighborSettings neighbors;
  Int3 rank_grid;
  Demands demands;
};

/// The steps between which thermostats ramp.
struct RunSpan {
  double progress(int64_t step) const {
    return stop > start ? double(step - start) / (stop - start) : 0;
  }

  int64_t start = 0, stop = 0;
};

}  // namespace md
