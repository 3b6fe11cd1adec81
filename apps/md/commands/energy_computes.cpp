// Computes of temperature, energy and pressure, in total and for each atom.

#include <numeric>

#include "md/commands/simulation.h"

namespace md {
namespace {

TailCorrection tail_of(const System& system) {
  const PairStyle& style = system.checked_pair_style();
  return style.corrects_tail ? style.tail_correction(system.count_by_type(kAllAtoms))
                             : TailCorrection();
}

void require_all(const Label& label) {
  if (label.group != kAllAtoms) fail("compute {} needs the group 'all'", label.style);
}

/// `temp`, and `temp/com`, which leaves out the motion of the whole.
class Temperature : public Compute {
 public:
  Temperature(Label label, Simulation&, Arguments&) : Compute(std::move(label)) {
    shape = {.has_scalar = true, .length = kTensorSize, .is_vector_extensive = true};
  }

  std::optional<double> freedoms(const Simulation& simulation) const override {
    return std::max(0.0, 3.0 * simulation.system.count(label.group) - removed_freedoms);
  }

  Values measure(Simulation& simulation) override {
    const Tensor tensor = label.style == "temp" ? simulation.twice_kinetic(label.group)
                                                : without_drift(simulation.current());
    const double capacity = freedoms(simulation).value_or(0) * simulation.system.units->boltzmann;
    return {capacity > 0 ? trace(tensor) / capacity : 0, {tensor.begin(), tensor.end()}};
  }

 private:
  Tensor without_drift(const System& system) const {
    return system.twice_kinetic(label.group, system.drift_velocity(label.group));
  }
};

class KineticEnergy : public Compute {
 public:
  KineticEnergy(Label label, Simulation&, Arguments&) : Compute(std::move(label)) {
    shape = {.has_scalar = true, .is_scalar_extensive = true};
  }

  Values measure(Simulation& simulation) override {
    return {trace(simulation.twice_kinetic(label.group)) / 2};
  }
};

class PotentialEnergy : public Compute {
 public:
  PotentialEnergy(Label label, Simulation&, Arguments& arguments) : Compute(std::move(label)) {
    require_all(this->label);
    arguments.take("pair");
    shape = {.has_scalar = true, .is_scalar_extensive = true};
  }

  Values measure(Simulation& simulation) override {
    const System& system = simulation.system;
    return {simulation.dynamics().total_pair_tally().energy +
            tail_of(system).energy / system.box.volume()};
  }
};

/// The terms that `pressure` and `stress/atom` include: those that they list, or else all.
struct StressTerms {
  explicit StressTerms(Arguments& arguments)
      : kinetic(arguments.empty()), virial(arguments.empty()) {
    while (!arguments.empty()) {
      (arguments.choice("the term", {"ke", "pair", "virial"}) == 0 ? kinetic : virial) = true;
    }
  }

  bool kinetic, virial;
};

class Pressure : public Compute {
 public:
  Pressure(Label label, Simulation& simulation, Arguments& arguments)
      : Compute(std::move(label)),
        temperature_(arguments.word("the temperature")),
        terms_(arguments) {
    require_all(this->label);
    if (terms_.kinetic) require_temperature(simulation, temperature_);
    shape = {.has_scalar = true, .length = kTensorSize};
  }

  void use_temperature(const std::string& id) override { temperature_ = id; }

  Values measure(Simulation& simulation) override {
    const System& system = simulation.system;
    std::vector<double> tensor(kTensorSize);
    if (terms_.kinetic) {
      require_temperature(simulation, temperature_);  // Its ID may have passed to another compute.
      tensor = simulation.computes.at(temperature_).values(simulation).vector;
    }
    if (terms_.virial) {
      const PairTally tally = simulation.dynamics().total_pair_tally();
      const double tail = tail_of(system).virial / system.box.volume();
      for (int k = 0; k < kTensorSize; ++k) tensor[k] += tally.virial[k] + (k < 3 ? tail : 0);
    }
    for (double& component : tensor) component *= system.units->pressure / system.box.volume();
    return {(tensor[0] + tensor[1] + tensor[2]) / 3, tensor};
  }

 private:
  std::string temperature_;
  StressTerms terms_;
};

/// `value(atom, row)` for the atoms of a group, and 0 for the others.
template <class Value>
std::vector<double> for_members(const System& system, Groups group, Value value) {
  std::vector<double> values(system.atoms.size());
  for (size_t row = 0; row < values.size(); ++row) {
    if (system.atoms[row].is_in(group)) values[row] = value(system.atoms[row], row);
  }
  return values;
}

class AtomKineticEnergy : public Compute {
 public:
  AtomKineticEnergy(Label label, Simulation&, Arguments&) : Compute(std::move(label)) {
    shape = {.is_per_atom = true};
  }

  Values measure(Simulation& simulation) override {
    const System& system = simulation.current();
    return {.vector = for_members(system, label.group, [&](const Atom& atom, size_t) {
              return system.mass(atom) * system.units->kinetic_energy *
                     dot(atom.velocity, atom.velocity) / 2;
            })};
  }
};

class AtomPotentialEnergy : public Compute {
 public:
  AtomPotentialEnergy(Label label, Simulation&, Arguments& arguments) : Compute(std::move(label)) {
    arguments.take("pair");
    shape = {.is_per_atom = true};
  }

  Values measure(Simulation& simulation) override {
    const std::vector<PairTally> tallies = simulation.dynamics().pair_tallies();
    return {.vector = for_members(simulation.system, label.group,
                                  [&](const Atom&, size_t row) { return tallies[row].energy; })};
  }
};

class AtomStress : public Compute {
 public:
  AtomStress(Label label, Simulation&, Arguments& arguments)
      : Compute(std::move(label)), terms_(after_null(arguments)) {
    shape = {.columns = kTensorSize, .is_per_atom = true};
  }

  Values measure(Simulation& simulation) override {
    const std::vector<PairTally> tallies = simulation.dynamics().pair_tallies();
    const System& system = simulation.current();
    Values values;
    for (int k = 0; k < kTensorSize; ++k) {
      values.columns.push_back(for_members(system, label.group, [&](const Atom& atom, size_t row) {
        const double kinetic = system.mass(atom) * system.units->kinetic_energy *
                               atom.velocity[kTensorRows[k]] * atom.velocity[kTensorColumns[k]];
        return -system.units->pressure *
               ((terms_.kinetic ? kinetic : 0) + (terms_.virial ? tallies[row].virial[k] : 0));
      }));
    }
    return values;
  }

 private:
  static Arguments& after_null(Arguments& arguments) {
    arguments.choice("the temperature", {"NULL"});
    return arguments;
  }

  StressTerms terms_;
};

class Reduce : public Compute {
 public:
  Reduce(Label label, Simulation& simulation, Arguments& arguments)
      : Compute(std::move(label)),
        mode_(Mode(arguments.choice("the mode", {"sum", "ave", "min", "max"}))) {
    do {
      std::ranges::copy(simulation.parse_references(arguments.word("an input"), true),
                        std::back_inserter(inputs_));
    } while (!arguments.empty());
    for (const Reference& input : inputs_)
      simulation.rehearse([&] { simulation.column(input, true); });
    shape = {.has_scalar = inputs_.size() == 1,
             .length = inputs_.size() == 1 ? 0 : int(inputs_.size()),
             .is_scalar_extensive = mode_ == Mode::Sum,
             .is_vector_extensive = mode_ == Mode::Sum};
  }

  Values measure(Simulation& simulation) override {
    std::vector<double> results;
    for (const Reference& input : inputs_) {
      const std::vector<double>& all = simulation.column(input, true);
      std::vector<double> values;
      for (size_t row = 0; row < all.size(); ++row) {
        if (simulation.system.atoms[row].is_in(label.group)) values.push_back(all[row]);
      }
      results.push_back(values.empty() ? 0 : reduce(values));
    }
    return {results[0], results};
  }

 private:
  enum class Mode { Sum, Average, Minimum, Maximum };

  double reduce(const std::vector<double>& values) const {
    if (mode_ == Mode::Minimum) return std::ranges::min(values);
    if (mode_ == Mode::Maximum) return std::ranges::max(values);
    return std::accumulate(values.begin(), values.end(), 0.0) /
           (mode_ == Mode::Sum ? 1 : values.size());
  }

  Mode mode_;
  std::vector<Reference> inputs_;
};

}  // namespace

void require_temperature(const Simulation& simulation, const std::string& id) {
  if (!simulation.computes.at(id).freedoms(simulation))
    fail("the compute '{}' is not a temperature", id);
}

std::vector<Style<Compute>> energy_compute_styles() {
  return {{"temp", make_style<Compute, Temperature>},
          {"temp/com", make_style<Compute, Temperature>},
          {"ke", make_style<Compute, KineticEnergy>},
          {"pe", make_style<Compute, PotentialEnergy>},
          {"pressure", make_style<Compute, Pressure>},
          {"ke/atom", make_style<Compute, AtomKineticEnergy>},
          {"pe/atom", make_style<Compute, AtomPotentialEnergy>},
          {"stress/atom", make_style<Compute, AtomStress>},
          {"reduce", make_style<Compute, Reduce>}};
}

}  // namespace md
