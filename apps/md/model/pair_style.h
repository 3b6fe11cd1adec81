// The coefficients of pair_style lj/cut, and what follows from them.
#pragma once

#include <cstddef>
#include <map>
#include <span>
#include <utility>
#include <vector>

namespace md {

struct PairCoefficients {
  double epsilon, sigma, cutoff;
};

struct TailCorrection {
  double energy = 0, virial = 0;  ///< Each times the volume; the virial along one axis.
};

struct PairStyle {
  enum class Mixing { Geometric, Arithmetic, SixthPower };

  void set(int a, int b, PairCoefficients coefficients);
  /// As given, or else mixed. Fails if neither is possible.
  PairCoefficients between(int a, int b) const;
  double longest_cutoff(int types) const;
  /// What is subtracted from a pair's energy.
  double energy_shift(const PairCoefficients& pair) const;
  TailCorrection tail_correction(std::span<const size_t> atoms_of_type) const;

  double cutoff;
  Mixing mixing = Mixing::Geometric;
  bool shifts = false, corrects_tail = false;
  std::map<std::pair<int, int>, PairCoefficients> given;  ///< The lower type first.
};

}  // namespace md
