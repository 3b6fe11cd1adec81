#include "md/model/system.h"

#include <algorithm>
#include <limits>

#include "md/model/failure.h"

namespace md {
namespace {

template <class Quantity>
Vec3 mass_weighted_mean(const System& system, Groups group, Quantity quantity) {
  Vec3 sum{};
  for (const Atom& atom : system.atoms) {
    if (atom.is_in(group)) sum += system.mass(atom) * quantity(atom);
  }
  const double mass = system.total_mass(group);
  return mass > 0 ? sum / mass : sum;
}

}  // namespace

void System::create_box(const Box& new_box, int types) {
  if (has_box()) fail("the box exists already; `clear` starts afresh");
  for (int axis = 0; axis < 3; ++axis) {
    const double length = new_box.lengths()[axis];
    if (length <= 0 || length >= 1e15) fail("the box is {} long in {}", length, "xyz"[axis]);
  }
  if (types < 1 || types > kMostTypes) fail("there must be 1 to {} atom types", kMostTypes);
  box = new_box;
  masses.assign(types, 0);
}

double System::mass(int type) const {
  if (masses[type] == 0) fail("the mass of type {} is not set", type + 1);
  return masses[type];
}

const PairStyle& System::checked_pair_style() const {
  if (!pair_style) fail("no pair_style has been given");
  return *pair_style;
}

PairStyle& System::checked_pair_style() {
  return const_cast<PairStyle&>(std::as_const(*this).checked_pair_style());
}

Groups System::group(const std::string& name) const {
  auto found = std::ranges::find(group_names, name);
  if (name.empty() || found == group_names.end()) fail("there is no group '{}'", name);
  return 1u << (found - group_names.begin());
}

Groups System::find_or_add_group(const std::string& name) {
  if (std::ranges::count(group_names, name) == 0) {
    if (auto unused = std::ranges::find(group_names, ""); unused != group_names.end()) {
      *unused = name;
    } else if (group_names.size() < kMostGroups) {
      group_names.push_back(name);
    } else {
      fail("there can be at most {} groups", kMostGroups);
    }
  }
  return group(name);
}

void System::add_atom(Vec3 position, int type) {
  const int last_id = atoms.empty() ? 0 : atoms.back().identity.id;
  if (atoms.size() == kMostAtoms || last_id == std::numeric_limits<int>::max()) {
    fail("there are too many atoms, or their ids are too high");
  }
  atoms.push_back({position, {}, {type, kAllAtoms}, {last_id + 1, {}}});
}

void System::wrap_atoms() {
  for (Atom& atom : atoms) box.wrap(atom.position, atom.identity.image);
}

size_t System::count(Groups group) const {
  if (group == kAllAtoms) return atoms.size();
  return std::ranges::count_if(atoms, [&](const Atom& atom) { return atom.is_in(group); });
}

std::vector<size_t> System::count_by_type(Groups group) const {
  std::vector<size_t> counts(types());
  for (const Atom& atom : atoms) counts[atom.kind.type] += atom.is_in(group);
  return counts;
}

double System::total_mass(Groups group) const {
  const std::vector<size_t> counts = count_by_type(group);
  double total = 0;
  for (int type = 0; type < types(); ++type) total += counts[type] ? counts[type] * mass(type) : 0;
  return total;
}

Vec3 System::center_of_mass(Groups group) const {
  return mass_weighted_mean(*this, group, [&](const Atom& atom) { return box.unwrapped(atom); });
}

Vec3 System::drift_velocity(Groups group) const {
  return mass_weighted_mean(*this, group, [](const Atom& atom) { return atom.velocity; });
}

Tensor System::twice_kinetic(Groups group, Vec3 frame) const {
  Tensor sums{};
  for (const Atom& atom : atoms) {
    if (!atom.is_in(group)) continue;
    const Vec3 velocity = atom.velocity - frame;
    const Vec3 momentum = mass(atom) * units->kinetic_energy * velocity;
    for (int k = 0; k < kTensorSize; ++k) {
      sums[k] += momentum[kTensorRows[k]] * velocity[kTensorColumns[k]];
    }
  }
  return sums;
}

void System::set_clock(int64_t new_step, double new_timestep) {
  earlier_time = time();
  earlier_steps = step = new_step;
  timestep = new_timestep;
}

}  // namespace md
