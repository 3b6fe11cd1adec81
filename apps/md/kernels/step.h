// Velocity Verlet. A step begins (half a kick, and the drift), finds forces, and ends (the other
// half kick). One kernel finds the forces of a step, ends it and begins the next, so that forces
// never travel through memory.
#pragma once

#include "md/kernels/thermostats.h"
#include "md/kernels/views.h"

namespace md {

/// What stays the same from step to step.
struct Motion {
  AtomsView atoms;
  Vec3* forces;              ///< Valid after a step that has ended without beginning the next.
  const Vec3* anchors;       ///< The positions when the lists were made.
  const double* half_kicks;  ///< For each type, the velocity that a unit force adds in half a step.
  double timestep;
  Groups moving, limited;
  double speed_limit;      ///< For the atoms of `limited`.
  double stale_squared;    ///< A displacement from the anchor that calls for new lists.
  double runaway_squared;  ///< A displacement in one step that stops the run.
  Bath* baths;
  Chain* chains;
  int bath_count, chain_count;
  Signals* signals;
};

struct StepPlan {
  int64_t step;
  double progress, next_progress;  ///< Through the run, for ramps.
  bool ends;
  bool begins_next;
  bool checks_anchors;  ///< Whether the next step may have new lists.
  void* next_sites;
};

void find_forces_and_move(const PairsView& pairs, const Motion& motion, const StepPlan& plan);

/// Scales the velocities as the chains say, and begins the next step from the stored forces.
void scale_and_move(const SitesView& sites, const Motion& motion, const StepPlan& plan);

/// Advances each chain by half a step for `plan.ends`, from `measured`, and by another half for
/// `plan.begins_next`. With neither, it prepares the chains for a run from `measured`.
void advance_chains(const Motion& motion, const StepPlan& plan);

/// velocity = scale * velocity + shift, for the atoms of a group.
void adjust_velocities(const AtomsView& atoms, Groups group, double scale, Vec3 shift);

}  // namespace md
