// Computes of where the atoms are, and of how they have moved.

#include <cmath>
#include <numbers>

#include "md/commands/simulation.h"

namespace md {
namespace {

/// Its columns are r, and then g(r) and the coordination number for each pair of type ranges.
class RadialDistribution : public Compute {
 public:
  RadialDistribution(Label label, Simulation& simulation, Arguments& arguments)
      : Compute(std::move(label)) {
    simulation.require_box();
    const int types = simulation.system.types();
    shape.rows = arguments.integer("the number of bins", 1, (1 << 28) / (types * types));
    while (!arguments.empty() && arguments.peek() != "cutoff") {
      pairs_.push_back({arguments.type_interval(types), arguments.type_interval(types)});
    }
    if (pairs_.empty()) pairs_ = {{{0, types - 1}, {0, types - 1}}};
    if (arguments.take("cutoff")) cutoff_ = arguments.not_negative("the cutoff");
    shape.columns = 1 + 2 * pairs_.size();
  }

  void prepare(Simulation& simulation, Demands& demands) override {
    const System& system = simulation.system;
    range_ = cutoff_ > 0 ? cutoff_ : system.checked_pair_style().longest_cutoff(system.types());
    demands.pair_range = std::max(demands.pair_range, range_);
    members_ = system.count_by_type(label.group);
    const std::vector<size_t> all = system.count_by_type(kAllAtoms);
    for (size_t type = 0; type < all.size(); ++type) {
      if (members_[type] == 0 || members_[type] == all[type]) continue;
      fail(
          "the group of compute {} has only some atoms of type {}, which is not supported; give "
          "them a type of their own",
          label.id, type + 1);
    }
  }

  Values measure(Simulation& simulation) override {
    Dynamics& dynamics = simulation.dynamics();
    const std::vector<double> counts = dynamics.distance_counts(range_, shape.rows);
    const double width = range_ / shape.rows;
    Values values{.columns = std::vector(shape.columns, std::vector<double>(shape.rows))};
    for (int bin = 0; bin < shape.rows; ++bin) values.columns[0][bin] = (bin + 0.5) * width;

    for (size_t pair = 0; pair < pairs_.size(); ++pair) {
      const auto [centers, partners] = pairs_[pair];
      const Interval both{std::max(centers.first, partners.first),
                          std::min(centers.last, partners.last)};
      const double possible = members(centers) * members(partners) - members(both);
      double within = 0;
      for (int bin = 0; bin < shape.rows && possible > 0; ++bin) {
        const double found = pairs_in_bin(counts, centers, partners, bin);
        const double shell =
            4 * std::numbers::pi / 3 * std::pow(width, 3) * (3.0 * bin * (bin + 1) + 1);
        within += found;
        values.columns[1 + 2 * pair][bin] =
            found / possible * simulation.system.box.volume() / shell;
        values.columns[2 + 2 * pair][bin] = within / members(centers);
      }
    }
    return values;
  }

 private:
  struct TypePair {
    Interval centers, partners;
  };

  double members(Interval types) const {
    double count = 0;
    for (int type = types.first; type <= types.last; ++type) count += members_[type];
    return count;
  }

  double pairs_in_bin(const std::vector<double>& counts, Interval centers, Interval partners,
                      int bin) const {
    double found = 0;
    for (int a = centers.first; a <= centers.last; ++a) {
      for (int b = partners.first; b <= partners.last; ++b) {
        if (members_[a] && members_[b])
          found += counts[(a * members_.size() + b) * shape.rows + bin];
      }
    }
    return found;
  }

  std::vector<TypePair> pairs_;
  double cutoff_ = 0, range_ = 0;
  std::vector<size_t> members_;  ///< Of each type.
};

/// Compares a vector of each atom with what it was when the compute was defined. The results are
/// means over the group: of x, y and z, and of their sum.
class Correlation : public Compute {
 public:
  std::vector<double> state_to_save(Simulation&) override { return origins_; }

  void prepare(Simulation& simulation, Demands&) override {
    if (origins_.size() == 3 * simulation.system.count(label.group)) return;
    fail("the atoms of compute {} have changed since it was defined", label.id);
  }

  Values measure(Simulation& simulation) override {
    Demands unused;
    prepare(simulation, unused);
    const std::vector<double> now = sample(simulation.current());
    std::vector<double> means(4);
    for (size_t k = 0; k < now.size(); ++k) means[k % 3] += compare(origins_[k], now[k]);
    for (int axis = 0; axis < 3; ++axis) {
      means[axis] /= std::max<size_t>(1, now.size() / 3);
      means[3] += means[axis];
    }
    return {.vector = means};
  }

 protected:
  using Compute::Compute;

  void start(Simulation& simulation) {
    simulation.require_box();
    shape = {.length = 4};
    origins_ = simulation.take_saved_state(label);
    if (origins_.empty()) origins_ = sample(simulation.current());
  }

  template <class Quantity>
  std::vector<double> of_members(const System& system, Quantity quantity) const {
    std::vector<double> values;
    values.reserve(origins_.size());
    for (const Atom& atom : system.atoms) {
      if (!atom.is_in(label.group)) continue;
      const Vec3 value = quantity(atom);
      values.insert(values.end(), {value.x, value.y, value.z});
    }
    return values;
  }

 private:
  virtual std::vector<double> sample(const System& system) const = 0;
  virtual double compare(double origin, double now) const = 0;

  std::vector<double> origins_;
};

class MeanSquareDisplacement final : public Correlation {
 public:
  MeanSquareDisplacement(Label label, Simulation& simulation, Arguments& arguments)
      : Correlation(std::move(label)) {
    while (!arguments.empty()) {
      if (arguments.take("com")) {
        follows_center_ = arguments.yes_or_no("com");
      } else if (arguments.take("average")) {
        arguments.choice("average", {"no"});
      } else {
        arguments.unsupported();
      }
    }
    start(simulation);
  }

 private:
  std::vector<double> sample(const System& system) const override {
    const Vec3 center = follows_center_ ? system.center_of_mass(label.group) : Vec3{};
    return of_members(system,
                      [&](const Atom& atom) { return system.box.unwrapped(atom) - center; });
  }
  double compare(double origin, double now) const override {
    return (now - origin) * (now - origin);
  }

  bool follows_center_ = false;
};

class VelocityAutocorrelation final : public Correlation {
 public:
  VelocityAutocorrelation(Label label, Simulation& simulation, Arguments&)
      : Correlation(std::move(label)) {
    start(simulation);
  }

 private:
  std::vector<double> sample(const System& system) const override {
    return of_members(system, [](const Atom& atom) { return atom.velocity; });
  }
  double compare(double origin, double now) const override { return origin * now; }
};

class CenterOfMass : public Compute {
 public:
  CenterOfMass(Label label, Simulation&, Arguments&) : Compute(std::move(label)) {
    shape = {.length = 3};
  }

  Values measure(Simulation& simulation) override {
    const Vec3 center = simulation.current().center_of_mass(label.group);
    return {.vector = {center.x, center.y, center.z}};
  }
};

}  // namespace

std::vector<Style<Compute>> structure_compute_styles() {
  return {{"rdf", make_style<Compute, RadialDistribution>},
          {"msd", make_style<Compute, MeanSquareDisplacement>},
          {"vacf", make_style<Compute, VelocityAutocorrelation>},
          {"com", make_style<Compute, CenterOfMass>}};
}

}  // namespace md
