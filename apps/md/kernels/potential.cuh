// The Lennard-Jones law for one type, held in registers, or for many, read from a table.
#pragma once

#include <type_traits>

#include "md/kernels/sites.cuh"

namespace md {

template <class Real>
struct OneType {
  explicit OneType(const PotentialView& view)
      : only{Real(view.first.cutoff_squared), Real(view.first.repulsion),
             Real(view.first.attraction), Real(view.first.listed_squared)},
        shifts(view.shifts) {}

  __device__ PairLaw<Real> law(int, int) const { return only; }
  __device__ Real shift(int, int) const { return shifts[0]; }

  PairLaw<Real> only;
  const double* shifts;
};

template <class Real>
struct ManyTypes {
  explicit ManyTypes(const PotentialView& view) : shifts(view.shifts), types(view.types) {
    if constexpr (std::is_same_v<Real, float>) {
      laws = view.single_laws;
    } else {
      laws = view.double_laws;
    }
  }

  __device__ PairLaw<Real> law(int a, int b) const { return laws[a * types + b]; }
  __device__ Real shift(int a, int b) const { return shifts[a * types + b]; }

  const PairLaw<Real>* laws;
  const double* shifts;
  int types;
};

/// Calls `action(sites, potential)` with the types that suit the run.
template <class Action>
void with_potential(const PairsView& view, Action action) {
  with_sites(view.sites, [&](auto sites) {
    using Real = decltype(sites)::Real;
    if (view.potential.types == 1) {
      action(sites, OneType<Real>(view.potential));
    } else {
      action(sites, ManyTypes<Real>(view.potential));
    }
  });
}

/// Within one unit in the last place, and cheaper than `__fdividef` on a CPU.
__device__ inline float reciprocal(float value) {
  float result;
  asm("rcp.approx.f32 %0, %1;" : "=f"(result) : "f"(value));
  return result;
}

__device__ inline double reciprocal(double value) { return 1 / value; }

/// The terms of one pair. They are zero if it does not interact, without a branch.
template <class Real>
struct PairTerms {
  __device__ PairTerms(const PairLaw<Real>& law, Real squared, bool distinct)
      : interacts(distinct & (squared < law.cutoff_squared)) {
    Real inverse = reciprocal(squared);
    inverse = interacts ? inverse : Real(0);
    inverse_sixth = inverse * inverse * inverse;
    force_over_distance =
        fma(law.repulsion, inverse_sixth, -law.attraction) * (inverse_sixth * inverse);
  }

  bool interacts;
  Real inverse_sixth, force_over_distance;
};

}  // namespace md
