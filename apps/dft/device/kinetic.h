// The part of the Hamiltonian that is a stencil.
#pragma once

#include "dft/device/multigrid.h"

namespace dft {

/// How far the kinetic stencil reaches along each axis.
inline constexpr int kKineticReach = 6;
/// The guard planes that `apply_local_hamiltonian` needs around an orbital.
inline constexpr int kOrbitalGuardPlanes = kKineticReach + 3;

/// out = (-laplacian / 2 + potential) orbitals. The stencil is fitted to the wave numbers that
/// orbitals contain, where Taylor's weights are best only for the longest waves.
void apply_local_hamiltonian(const Level& level, FieldSpan out, FieldSpan orbitals,
                             const float* potential);

}  // namespace dft
