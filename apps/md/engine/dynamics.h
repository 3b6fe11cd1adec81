// Moves a system through time on the ranks' devices, and measures it there.
#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "md/engine/subdomain.h"
#include "md/kernels/measure.h"
#include "md/kernels/step.h"

namespace md {

/// An atom went farther in one step than forces reach. It is left where it was.
struct RunawayAtom {
  int id;
  int64_t step;
};

/// Between calls, the atoms are at the end of a whole step. Results cover all ranks, and those for
/// each atom are ordered by id.
class Dynamics {
 public:
  /// Finds the forces at the system's present step. Its atoms are in the box.
  Dynamics(const System& system, const EngineSettings& settings, RunSpan span, const Ranks& ranks);

  /// With `as_if_resumed`, the last step starts afresh just as a run that is read from a restart
  /// file would, so the two go on alike. `on_progress` hears of some of the steps on the way.
  /// Throws RunawayAtom.
  void advance(int64_t last_step, bool as_if_resumed,
               const std::function<void(int64_t)>& on_progress);
  void adjust_velocities(Groups group, double scale, Vec3 shift);

  std::vector<Atom> atoms();
  std::vector<Vec3> forces();
  std::vector<PairTally> pair_tallies();
  PairTally total_pair_tally();
  Tensor twice_kinetic(Groups group);
  /// Ordered pairs, as [first type][second type][bin].
  std::vector<double> distance_counts(double range, int bins);
  Chain chain(int index) const { return chains_.download()[index]; }

  const Subdomain& subdomain() const { return subdomain_; }
  bool moves_atoms() const { return demands_.moving != 0; }
  int64_t rebuilds() const { return rebuilds_; }
  /// Rebuilds that were needed as soon as they were allowed, and so perhaps earlier.
  int64_t dangerous_rebuilds() const { return dangerous_rebuilds_; }

 private:
  void upload_thermostats(const System& system, const Demands& demands);
  Motion motion();
  StepPlan plan(int64_t step, bool ends, bool begins_next);
  void enqueue_step(const StepPlan& plan);
  void measure_chains();
  void refresh_chains();
  void sum_over_ranks(double* device_values, int count);
  std::vector<double> totals(int count);

  void rebuild(int64_t step);
  bool may_rebuild(int64_t step) const;
  int64_t first_chance_to_rebuild() const;
  int64_t last_step_to_enqueue(int64_t step) const;
  int64_t wait_for_stale_step();

  void tally();
  template <class T>
  std::vector<T> by_id(std::vector<T> own);

  const Ranks& ranks_;
  NeighborSettings neighbors_;
  RunSpan span_;
  Box box_;
  Subdomain subdomain_;
  Motion constants_{};
  Demands demands_;

  int64_t step_, last_rebuild_, last_interval_ = 0;
  int64_t rebuilds_ = 0, dangerous_rebuilds_ = 0;
  bool is_tallied_ = false;
  std::vector<int> id_order_;  ///< Where each atom is among those of all ranks; made on demand.

  app::DeviceArray<Signals> signals_{1};
  app::DeviceArray<Vec3> forces_;
  app::DeviceArray<PairTally> tallies_;
  app::DeviceArray<double> half_kicks_, kinetic_weights_, totals_{1 + kTensorSize};
  app::DeviceArray<Bath::Coupling> couplings_;
  app::DeviceArray<Bath> baths_;
  app::DeviceArray<Chain> chains_;
  Summation summation_;
};

}  // namespace md
