// What the kernels are given: plain views of device arrays.
#pragma once

#include <cstddef>
#include <cstdint>

#include "md/model/atom.h"

namespace md {

/// Mixed: pair terms in single precision, from fixed-point coordinates. Positions, velocities and
/// sums over atoms are double in both.
enum class Precision { Mixed, Double };

/// A site is an atom as the force kernels see it: its place in the box, and its type.
constexpr size_t site_bytes(Precision precision) { return precision == Precision::Mixed ? 16 : 32; }

/// The atoms that a rank owns.
struct AtomsView {
  int count;
  Vec3* positions;
  Vec3* velocities;
  Kind* kinds;
  Identity* identities;
};

/// The sites of the rank's own atoms, followed by those of its halo.
struct SitesView {
  Precision precision;
  Box box;
  void* data;
  int owned, total;
};

/// u(r) = repulsion / (12 r^12) - attraction / (6 r^6) - shift, so the force needs no factors.
template <class Real>
struct alignas(16) PairLaw {
  Real cutoff_squared, repulsion, attraction;
  Real listed_squared;  ///< With the skin.
};

struct PotentialView {
  int types;
  PairLaw<double> first;  ///< The law of the first type with itself.
  const PairLaw<float>* single_laws;
  const PairLaw<double>* double_laws;
  const double* shifts;
};

/// Each atom's neighbours, in both directions, so that no two threads add to one force. They are
/// stored in fours, and the fours of 32 consecutive atoms side by side, so a warp reads 512
/// contiguous bytes at a time. The last four is padded with the atom itself.
struct ListView {
  static constexpr int kTile = 32;
  struct alignas(16) Four {
    int a, b, c, d;
  };

  Four* fours;   ///< Null if every atom meets every other.
  int* lengths;  ///< In fours.
  int capacity;  ///< In fours for each atom.

  MD_ANYWHERE Four* first_of(int atom) const {
    return fours + size_t(unsigned(atom) / kTile) * capacity * kTile + unsigned(atom) % kTile;
  }
};

/// Everything that a sum over pairs needs.
struct PairsView {
  SitesView sites;
  PotentialView potential;
  ListView list;
};

/// What the kernels report to the host. It lets the host queue many steps without waiting: once
/// the lists are stale, the kernels of all later steps do nothing.
struct Signals {
  /// The first step that needs new lists, or 0. The kernels of step n read slot n % 2 and write
  /// the other, so no kernel reads what it may also write.
  unsigned long long stale_step[2];
  unsigned long long longest_list;  ///< In fours, if some list has overflowed.
  unsigned long long lost_step, lost_id;
};

}  // namespace md
