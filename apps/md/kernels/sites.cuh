// Coordinates as fractions of the box, in which the nearest periodic image costs next to nothing.
#pragma once

#include "md/kernels/views.h"

namespace md {

constexpr double kTurn = 4294967296.0;

/// A fraction of the box in 32-bit fixed point, where the box is one turn of the integers.
__device__ inline unsigned to_turns(double fraction) {
  // Adding 1.5 * 2^52 rounds to an integer, and leaves it in the low bits of the sum.
  return __double2loint(fma(fraction, kTurn, 0x1.8p52));
}

/// The difference of two sites wraps to the nearest image by itself, and is exact. So a distance is
/// as precise in the far corner of a large box as at its origin, which floats would not give.
struct alignas(16) MixedSite {
  using Real = float;
  static constexpr double kUnitsPerBox = kTurn;

  unsigned x, y, z;
  int type;

  __device__ static MixedSite at(Vec3 fraction, int type) {
    return {to_turns(fraction.x), to_turns(fraction.y), to_turns(fraction.z), type};
  }
  __device__ static float difference(unsigned a, unsigned b) { return int(a - b); }
  __device__ Triple<unsigned> turns() const { return {x, y, z}; }
};

struct alignas(16) DoubleSite {
  using Real = double;
  static constexpr double kUnitsPerBox = 1;

  double x, y, z;
  int64_t type;

  __device__ static DoubleSite at(Vec3 fraction, int type) {
    return {fraction.x, fraction.y, fraction.z, type};
  }
  __device__ static double difference(double a, double b) { return (a - b) - rint(a - b); }
  __device__ Triple<unsigned> turns() const { return {to_turns(x), to_turns(y), to_turns(z)}; }
};

static_assert(sizeof(MixedSite) == site_bytes(Precision::Mixed));
static_assert(sizeof(DoubleSite) == site_bytes(Precision::Double));

/// Turns positions into fractions of the box.
struct BoxFrame {
  explicit BoxFrame(const Box& box) : low(box.low), inverse(Vec3{1, 1, 1} / box.lengths()) {}

  __device__ Vec3 fraction(Vec3 position) const { return (position - low) * inverse; }

  Vec3 low, inverse;
};

template <class Real>
struct Separation {
  Real x, y, z, squared;
};

template <class SiteType>
struct Sites {
  using Site = SiteType;
  using Real = Site::Real;

  explicit Sites(const SitesView& view)
      : data(static_cast<Site*>(view.data)), owned(view.owned), total(view.total) {
    for (int axis = 0; axis < 3; ++axis) unit[axis] = view.box.lengths()[axis] / Site::kUnitsPerBox;
  }

  /// From `other` to `self`.
  __device__ Separation<Real> separation(const Site& self, const Site& other) const {
    Real x = Site::difference(self.x, other.x) * unit.x;
    Real y = Site::difference(self.y, other.y) * unit.y;
    Real z = Site::difference(self.z, other.z) * unit.z;
    return {x, y, z, fma(x, x, fma(y, y, z * z))};
  }

  Site* data;
  int owned, total;
  Triple<Real> unit;
};

template <class Action>
void with_sites(const SitesView& view, Action action) {
  if (view.precision == Precision::Mixed) {
    action(Sites<MixedSite>(view));
  } else {
    action(Sites<DoubleSite>(view));
  }
}

}  // namespace md
