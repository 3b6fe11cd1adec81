// Sums over atoms and pairs, which leave the trajectory alone. They stay on the device, and are
// added in a fixed order.
#pragma once

#include "common/device_array.h"
#include "md/kernels/thermostats.h"
#include "md/kernels/views.h"

namespace md {

/// An atom's half of each of its pairs, or the sum of that over atoms.
struct PairTally {
  double energy;
  double virial[kTensorSize];
};

void tally_pairs(const PairsView& pairs, PairTally* tallies);

/// Counts each ordered pair within `range` in counts[first type][second type][bin].
void count_distances(const PairsView& pairs, double range, int bins, unsigned long long* counts);

class Summation {
 public:
  void pair_tallies(const PairTally* tallies, int count, double* totals);
  /// `weights` holds each type's mass, in energy for each squared velocity.
  void twice_kinetic(const AtomsView& atoms, const double* weights, Groups group, double* total);
  void twice_kinetic_tensor(const AtomsView& atoms, const double* weights, Groups group,
                            double* tensor);
  /// Fills `bath->total_noise`.
  void random_forces(const AtomsView& atoms, Bath* bath, int64_t step, double progress);

 private:
  template <class Terms>
  void sum(Terms terms, int count, double* totals);

  app::DeviceArray<double> partial_;
};

}  // namespace md
