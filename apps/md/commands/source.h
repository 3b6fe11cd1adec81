// Computes and fixes, and the values that they offer under `c_ID` and `f_ID`.
#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "md/engine/settings.h"
#include "md/script/arguments.h"

namespace md {

class Simulation;

constexpr int64_t kNever = std::numeric_limits<int64_t>::max();

/// The first multiple of `every` from `step` on. An `every` of 0 means never.
inline int64_t first_multiple(int64_t step, int64_t every) {
  return every > 0 ? (step + every - 1) / every * every : kNever;
}

/// Which of the members of `Values` are filled. For each atom there is a vector or an array.
struct Shape {
  bool has_scalar = false;
  int length = 0;
  int rows = 0, columns = 0;
  bool is_per_atom = false;
  bool is_scalar_extensive = false, is_vector_extensive = false;
};

struct Values {
  double scalar = 0;
  std::vector<double> vector;
  std::vector<std::vector<double>> columns;
};

/// What every `compute`, `fix` and `dump` command starts with.
struct Label {
  std::string id;
  Groups group;
  std::string style;
};

class Source {
 public:
  explicit Source(Label label) : label(std::move(label)) {}
  virtual ~Source() = default;

  /// They are measured once for each state of the simulation. A rehearsal gets placeholders.
  const Values& values(Simulation& simulation);

  /// Whether the value grows with the system, so that thermo may divide it by the atoms.
  virtual bool is_extensive(const std::vector<int>& indices) const {
    return indices.empty() ? shape.is_scalar_extensive : shape.is_vector_extensive;
  }

  /// Asks for what this needs of the next run. Fails if it cannot take part.
  virtual void prepare(Simulation&, Demands&) {}
  /// For a restart file; the constructor takes it back from `Simulation::take_saved_state`.
  virtual std::vector<double> state_to_save(Simulation&) { return {}; }

  const Label label;
  Shape shape;

 protected:
  virtual Values measure(Simulation&) { return {}; }
  void forget_values() { revision_ = -1; }

 private:
  Values values_;
  int64_t revision_ = -1;
};

class Compute : public Source {
 public:
  using Source::Source;

  /// Only a temperature has them.
  virtual std::optional<double> freedoms(const Simulation&) const { return std::nullopt; }
  /// Only a pressure has one.
  virtual void use_temperature(const std::string& /*id*/) {}

  double removed_freedoms = 3;
};

void require_temperature(const Simulation& simulation, const std::string& id);

class Fix : public Source {
 public:
  using Source::Source;

  /// The first step from `step` on at which `act` must be called.
  virtual int64_t next_action(int64_t /*step*/) const { return kNever; }
  /// At the end of that step, before its output.
  virtual void act(Simulation&) {}
  /// Whether it also acts before the first step of a run.
  virtual bool only_observes() const { return false; }
  virtual void end_run(Simulation&) {}
  /// The energy that it has taken out of the atoms.
  virtual double coupled_energy(Simulation&) { return 0; }
};

/// Fixes, computes or dumps, in the order of their definition.
template <class Item>
class Registry {
 public:
  explicit Registry(const char* kind) : kind_(kind) {}

  Item* find(const std::string& id) const {
    auto found = std::ranges::find_if(items_, [&](auto& item) { return item->label.id == id; });
    return found == items_.end() ? nullptr : found->get();
  }

  Item& at(const std::string& id) const {
    if (Item* item = find(id)) return *item;
    fail("there is no {} '{}'", kind_, id);
  }

  void add(std::unique_ptr<Item> item) {
    if (find(item->label.id)) fail("the {} '{}' exists already", kind_, item->label.id);
    items_.push_back(std::move(item));
  }

  void remove(const std::string& id) {
    const Item* unwanted = &at(id);
    std::erase_if(items_, [&](auto& item) { return item.get() == unwanted; });
  }

  auto begin() const { return items_.begin(); }
  auto end() const { return items_.end(); }

 private:
  const char* kind_;
  std::vector<std::unique_ptr<Item>> items_;
};

/// One style of a command. `make` reads the words after the style's name.
template <class Item>
struct Style {
  std::string_view name;
  std::unique_ptr<Item> (*make)(Label, Simulation&, Arguments&);
};

template <class Item, class Made>
std::unique_ptr<Item> make_style(Label label, Simulation& simulation, Arguments& arguments) {
  return std::make_unique<Made>(std::move(label), simulation, arguments);
}

std::vector<Style<Compute>> energy_compute_styles();
std::vector<Style<Compute>> structure_compute_styles();
std::vector<Style<Fix>> motion_fix_styles();
std::vector<Style<Fix>> output_fix_styles();

}  // namespace md
