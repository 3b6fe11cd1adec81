// The thermostats that live on the device, so that steps need not wait for the host.
#pragma once

#include <cstdint>

#include "md/model/atom.h"

namespace md {

/// A target that moves linearly over a run.
struct Ramp {
  double start, stop;

  MD_ANYWHERE double at(double progress) const { return start + progress * (stop - start); }
};

/// Langevin friction and noise (Schneider and Stoll, Phys. Rev. B 17, 1302, 1978). The noise is
/// uniform, with the variance of the Gaussian.
struct Bath {
  struct Coupling {
    double friction;  ///< Force for each unit of velocity.
    double noise;     ///< The width of the random force at a temperature of 1.
  };

  Groups group;
  uint64_t seed;
  Ramp temperature;
  const Coupling* couplings;  ///< For each type.
  double share_of_total;      ///< 1 / atoms if the random forces are to sum to zero, else 0.
  double total_noise[3];
};

constexpr int kLongestChain = 16;

/// What a Nose-Hoover chain carries from step to step, and from run to run.
struct ChainState {
  double positions[kLongestChain];
  double velocities[kLongestChain + 1];
};

/// A Nose-Hoover chain (Martyna, Tuckerman, Tobias and Klein, Mol. Phys. 87, 1117, 1996).
struct Chain {
  Groups group;
  Ramp thermal_energy;  ///< kT
  double period;        ///< The damping time.
  double freedoms;
  double drag;
  int links, substeps;

  ChainState state;
  double accelerations[kLongestChain];
  double twice_kinetic;    ///< Of the group, as the chain last left it.
  double measured;         ///< The same, fresh from the velocities.
  double end_scale;        ///< For the velocities at the end of a step,
  double beginning_scale;  ///< and at the beginning of the next.

  MD_ANYWHERE double mass(int link, double kt) const {
    return (link == 0 ? freedoms : 1) * kt * period * period;
  }
};

}  // namespace md
