// LAMMPS's systems of units, with its values of the constants.
#pragma once

#include <string_view>

namespace md {

struct Units {
  std::string_view name;
  double boltzmann;
  double kinetic_energy;  ///< Of mass times velocity squared.
  double pressure;        ///< Of energy per volume.
  double density;         ///< Of mass per volume.
  double timestep, skin;  ///< The defaults.
  double nanoseconds;     ///< In a unit of time; 0 for reduced units.

  bool are_reduced() const { return nanoseconds == 0; }
};

inline constexpr Units kUnits[] = {
    {"lj", 1, 1, 1, 1, 0.005, 0.3, 0},
    {"real", 0.0019872067, 48.88821291 * 48.88821291, 68568.415, 1 / 0.602214129, 1, 2, 1e-6},
    {"metal", 8.617343e-5, 1.0364269e-4, 1.6021765e6, 1 / 0.602214129, 0.001, 2, 1e-3},
};

/// Null if there are no such units.
inline const Units* find_units(std::string_view name) {
  for (const Units& units : kUnits) {
    if (units.name == name) return &units;
  }
  return nullptr;
}

}  // namespace md
