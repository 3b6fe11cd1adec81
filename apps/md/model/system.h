// The atoms and what they move in: all that a restart file holds.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "md/model/atom.h"
#include "md/model/pair_style.h"
#include "md/model/units.h"

namespace md {

constexpr int kMostTypes = 1024;
constexpr int kMostAtoms = 1 << 30;
constexpr int kMostGroups = 32;
/// Far enough from the end of the integers that sums of steps cannot overflow.
constexpr int64_t kLastStep = int64_t(1) << 60;

struct System {
  int types() const { return masses.size(); }
  bool has_box() const { return !masses.empty(); }
  void create_box(const Box& new_box, int types);

  /// Fails if it is not set.
  double mass(int type) const;
  double mass(const Atom& atom) const { return mass(atom.kind.type); }

  /// These fail if there is none.
  const PairStyle& checked_pair_style() const;
  PairStyle& checked_pair_style();

  /// Fails if there is none of that name.
  Groups group(const std::string& name) const;
  Groups find_or_add_group(const std::string& name);

  /// Appends an atom at rest, with the next id.
  void add_atom(Vec3 position, int type);
  void wrap_atoms();

  size_t count(Groups group) const;
  std::vector<size_t> count_by_type(Groups group) const;
  double total_mass(Groups group) const;
  Vec3 center_of_mass(Groups group) const;
  Vec3 drift_velocity(Groups group) const;
  /// Of the motion relative to `frame`, in units of energy.
  Tensor twice_kinetic(Groups group, Vec3 frame = {}) const;

  double time() const { return earlier_time + (step - earlier_steps) * timestep; }
  /// Keeps `time()` as it is across a change of the step or its length.
  void set_clock(int64_t new_step, double new_timestep);

  const Units* units = &kUnits[0];
  Box box{};
  std::vector<Atom> atoms;                      ///< By id.
  std::vector<double> masses;                   ///< For each type; 0 until it is set.
  std::vector<std::string> group_names{"all"};  ///< By bit; empty once deleted.
  std::optional<PairStyle> pair_style;

  int64_t step = 0;
  double timestep = units->timestep;
  double earlier_time = 0;
  int64_t earlier_steps = 0;

  /// What fixes and computes carry over a restart, under "STYLE ID".
  std::map<std::string, std::vector<double>> saved_states;
};

}  // namespace md
