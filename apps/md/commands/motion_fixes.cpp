// Fixes that move atoms, or hold their temperature.

#include <cmath>

#include "md/commands/simulation.h"

namespace md {
namespace {

Ramp parse_temperatures(Arguments& arguments) {
  return {arguments.not_negative("the first temperature"),
          arguments.not_negative("the last temperature")};
}

double freedoms_of(const System& system, Groups group) { return 3.0 * system.count(group) - 3; }

class Verlet : public Fix {
 public:
  Verlet(Label label, Simulation&, Arguments&) : Fix(std::move(label)) {}

  void prepare(Simulation& simulation, Demands& demands) override {
    for (const Atom& atom : simulation.system.atoms) {
      if (!atom.is_in(label.group) || !atom.is_in(demands.moving)) continue;
      fail("fix {} and an earlier one would both move atom {}; `unfix` one of them", label.id,
           atom.identity.id);
    }
    demands.moving |= label.group;
  }
};

class LimitedVerlet : public Verlet {
 public:
  LimitedVerlet(Label label, Simulation& simulation, Arguments& arguments)
      : Verlet(std::move(label), simulation, arguments), limit_(arguments.positive("the limit")) {}

  void prepare(Simulation& simulation, Demands& demands) override {
    Verlet::prepare(simulation, demands);
    if (demands.limited && demands.step_limit != limit_)
      fail("all nve/limit fixes need the same limit");
    demands.limited |= label.group;
    demands.step_limit = limit_;
  }

 private:
  double limit_;
};

class NoseHoover : public Verlet {
 public:
  NoseHoover(Label label, Simulation& simulation, Arguments& arguments)
      : Verlet(std::move(label), simulation, arguments) {
    shape = {.has_scalar = true, .is_scalar_extensive = true};
    chain_.group = this->label.group;
    chain_.links = 3;
    chain_.substeps = 1;
    while (!arguments.empty()) parse_keyword(arguments, simulation.system.units->boltzmann);
    if (chain_.period == 0) reject("`temp START STOP DAMP` is missing");

    const std::vector<double> saved = simulation.take_saved_state(this->label);
    if (saved.size() == 2 * size_t(chain_.links)) {
      std::copy_n(saved.begin(), chain_.links, chain_.state.positions);
      std::copy_n(saved.begin() + chain_.links, chain_.links, chain_.state.velocities);
    }
  }

  void prepare(Simulation& simulation, Demands& demands) override {
    Verlet::prepare(simulation, demands);
    chain_.freedoms = freedoms_of(simulation.system, label.group);
    if (chain_.freedoms <= 0) fail("fix {} has too few atoms to have a temperature", label.id);
    index_ = demands.chains.size();
    demands.chains.push_back(chain_);
  }

  void end_run(Simulation& simulation) override { fetch(simulation); }

  std::vector<double> state_to_save(Simulation& simulation) override {
    const ChainState& state = fetch(simulation);
    std::vector<double> saved(state.positions, state.positions + chain_.links);
    saved.insert(saved.end(), state.velocities, state.velocities + chain_.links);
    return saved;
  }

  double coupled_energy(Simulation& simulation) override {
    const ChainState& state = fetch(simulation);
    const double kt = chain_.thermal_energy.at(simulation.progress());
    double energy = 0;
    for (int link = 0; link < chain_.links; ++link) {
      energy += (link == 0 ? chain_.freedoms : 1) * kt * state.positions[link] +
                chain_.mass(link, kt) * std::pow(state.velocities[link], 2) / 2;
    }
    return energy;
  }

  Values measure(Simulation& simulation) override { return {coupled_energy(simulation)}; }

 private:
  void parse_keyword(Arguments& arguments, double boltzmann) {
    if (arguments.take("temp")) {
      chain_.thermal_energy = {boltzmann * arguments.positive("the first temperature"),
                               boltzmann * arguments.positive("the last temperature")};
      chain_.period = arguments.positive("the damping time");
    } else if (arguments.take("tchain")) {
      chain_.links = arguments.integer("tchain", 1, kLongestChain);
    } else if (arguments.take("tloop")) {
      chain_.substeps = arguments.integer("tloop", 1, 1000);
    } else if (arguments.take("drag")) {
      chain_.drag = arguments.not_negative("drag");
    } else {
      arguments.unsupported();
    }
  }

  const ChainState& fetch(Simulation& simulation) {
    if (simulation.has_dynamics()) chain_.state = simulation.dynamics().chain(index_).state;
    return chain_.state;
  }

  Chain chain_{};
  int index_ = 0;
};

class Langevin : public Fix {
 public:
  Langevin(Label label, Simulation& simulation, Arguments& arguments) : Fix(std::move(label)) {
    bath_.group = this->label.group;
    bath_.temperature = parse_temperatures(arguments);
    const double damping = arguments.positive("the damping time");
    bath_.seed = arguments.seed();
    simulation.require_box();
    bath_.damping_times.assign(simulation.system.types(), damping);
    while (!arguments.empty()) {
      if (arguments.take("zero")) {
        bath_.sums_to_zero = arguments.yes_or_no("zero");
      } else if (arguments.take("scale")) {
        const int type = arguments.type(simulation.system.types());
        bath_.damping_times[type] = damping * arguments.positive("the ratio");
      } else if (const std::string keyword(arguments.peek());
                 arguments.take("tally") || arguments.take("gjf") || arguments.take("omega") ||
                 arguments.take("angmom")) {
        arguments.choice(keyword, {"no"});
      } else {
        arguments.unsupported();
      }
    }
  }

  void prepare(Simulation& simulation, Demands& demands) override {
    // The noise follows from the seed and the step, so steps that come again need another seed.
    if (simulation.system.step < steps_drawn_) {
      bath_.seed += kBeyondAllSeeds;
      steps_drawn_ = 0;
    }
    demands.baths.push_back(bath_);
  }

  void end_run(Simulation& simulation) override { steps_drawn_ = simulation.system.step; }

 private:
  static constexpr uint64_t kBeyondAllSeeds = uint64_t(1) << 32;

  BathSettings bath_{};
  int64_t steps_drawn_ = 0;
};

/// A thermostat that scales velocities at the end of a step, towards some temperature.
class Rescaler : public Fix {
 public:
  int64_t next_action(int64_t step) const override { return first_multiple(step, every_); }

  void act(Simulation& simulation) override {
    const double twice_kinetic = trace(simulation.twice_kinetic(label.group));
    const double freedoms = freedoms_of(simulation.system, label.group);
    if (freedoms <= 0) return;
    if (twice_kinetic == 0) fail("fix {} cannot scale atoms that are at rest", label.id);
    const double present = twice_kinetic / (freedoms * simulation.system.units->boltzmann);
    const double target = temperature_.at(simulation.progress());
    const double ratio =
        1 + pull(present, target, simulation.system.timestep) * (target / present - 1);
    if (ratio < 0) fail("fix {} overshoots: its damping time is shorter than a step", label.id);
    if (ratio == 1) return;
    removed_energy_ += twice_kinetic / 2 * (1 - ratio);
    simulation.dynamics().adjust_velocities(label.group, std::sqrt(ratio), {});
    simulation.note_change();
  }

  double coupled_energy(Simulation&) override { return removed_energy_; }
  Values measure(Simulation&) override { return {removed_energy_}; }
  std::vector<double> state_to_save(Simulation&) override { return {removed_energy_}; }

 protected:
  Rescaler(Label label, Simulation& simulation, int64_t every, Arguments& arguments)
      : Fix(std::move(label)), every_(every), temperature_(parse_temperatures(arguments)) {
    shape = {.has_scalar = true, .is_scalar_extensive = true};
    for (double saved : simulation.take_saved_state(this->label)) removed_energy_ = saved;
  }

 private:
  /// The share of the way to the target that one action goes.
  virtual double pull(double present, double target, double timestep) const = 0;

  int64_t every_;
  Ramp temperature_;
  double removed_energy_ = 0;
};

class WindowRescaler : public Rescaler {
 public:
  WindowRescaler(Label label, Simulation& simulation, Arguments& arguments)
      : Rescaler(std::move(label), simulation, arguments.integer("the interval", 1), arguments),
        window_(arguments.not_negative("the window")),
        fraction_(arguments.not_negative("the fraction")) {}

 private:
  double pull(double present, double target, double) const override {
    return std::abs(present - target) > window_ ? fraction_ : 0;
  }

  double window_, fraction_;
};

class Berendsen : public Rescaler {
 public:
  Berendsen(Label label, Simulation& simulation, Arguments& arguments)
      : Rescaler(std::move(label), simulation, 1, arguments),
        period_(arguments.positive("the damping time")) {}

 private:
  double pull(double, double, double timestep) const override { return timestep / period_; }

  double period_;
};

class DriftRemover : public Fix {
 public:
  DriftRemover(Label label, Simulation&, Arguments& arguments)
      : Fix(std::move(label)), every_(arguments.integer("the interval", 1)) {
    arguments.choice("the momentum", {"linear"});
    for (int axis = 0; axis < 3; ++axis) axes_[axis] = arguments.integer("a flag", 0, 1);
    keeps_energy_ = arguments.take("rescale");
  }

  int64_t next_action(int64_t step) const override { return first_multiple(step, every_); }

  void act(Simulation& simulation) override {
    const System& system = simulation.current();
    const Vec3 drift = axes_ * system.drift_velocity(label.group);
    double scale = 1;
    if (const double left = keeps_energy_ ? trace(system.twice_kinetic(label.group, drift)) : 0;
        left > 0) {
      scale = std::sqrt(trace(system.twice_kinetic(label.group)) / left);
    }
    simulation.dynamics().adjust_velocities(label.group, scale, -scale * drift);
    simulation.note_change();
  }

 private:
  int64_t every_;
  Vec3 axes_{};
  bool keeps_energy_;
};

}  // namespace

std::vector<Style<Fix>> motion_fix_styles() {
  return {{"nve", make_style<Fix, Verlet>},
          {"nve/limit", make_style<Fix, LimitedVerlet>},
          {"nvt", make_style<Fix, NoseHoover>},
          {"langevin", make_style<Fix, Langevin>},
          {"temp/rescale", make_style<Fix, WindowRescaler>},
          {"temp/berendsen", make_style<Fix, Berendsen>},
          {"momentum", make_style<Fix, DriftRemover>}};
}

}  // namespace md
