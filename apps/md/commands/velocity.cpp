// The `velocity` command. It draws its numbers as LAMMPS does on one rank.

#include <cmath>
#include <ranges>

#include "md/commands/commands.h"
#include "md/model/random.h"

namespace md {
namespace {

struct Options {
  enum class Loop { All, Local, Geometry };

  bool is_gaussian = false, adds = false, removes_drift = true, removes_spin = false;
  Loop loop = Loop::All;
  Vec3 unit{};
};

Options parse_options(const Simulation& simulation, Arguments& arguments) {
  Options options{.unit = simulation.lattice.spacing()};
  while (!arguments.empty()) {
    if (arguments.take("dist")) {
      options.is_gaussian = arguments.choice("dist", {"uniform", "gaussian"}) == 1;
    } else if (arguments.take("sum")) {
      options.adds = arguments.yes_or_no("sum");
    } else if (arguments.take("mom")) {
      options.removes_drift = arguments.yes_or_no("mom");
    } else if (arguments.take("rot")) {
      options.removes_spin = arguments.yes_or_no("rot");
    } else if (arguments.take("loop")) {
      options.loop = Options::Loop(arguments.choice("loop", {"all", "local", "geom"}));
    } else if (arguments.take("units")) {
      options.unit = simulation.parse_units(arguments);
    } else {
      arguments.unsupported();
    }
  }
  return options;
}

auto members(System& system, Groups group) {
  return system.atoms | std::views::filter([group](const Atom& atom) { return atom.is_in(group); });
}

void remove_drift(System& system, Groups group) {
  const Vec3 drift = system.drift_velocity(group);
  for (Atom& atom : members(system, group)) atom.velocity -= drift;
}

void remove_spin(System& system, Groups group) {
  const Vec3 center = system.center_of_mass(group);
  Vec3 momentum{};
  Triple<Vec3> inertia{};
  for (const Atom& atom : members(system, group)) {
    const Vec3 arm = system.box.unwrapped(atom) - center;
    const double mass = system.mass(atom);
    momentum += mass * cross(arm, atom.velocity);
    for (int axis = 0; axis < 3; ++axis) {
      inertia[axis] -= mass * arm[axis] * arm;
      inertia[axis][axis] += mass * dot(arm, arm);
    }
  }
  const double size = inertia.x.x + inertia.y.y + inertia.z.z;
  if (size == 0) return;
  // Cramer's rule. Atoms on one line have no inertia about it, and equal inertia across it.
  const double determinant = dot(inertia.x, cross(inertia.y, inertia.z));
  const Vec3 spin = determinant < 1e-12 * size * size * size
                        ? 2 / size * momentum
                        : Vec3{dot(momentum, cross(inertia.y, inertia.z)),
                               dot(momentum, cross(inertia.z, inertia.x)),
                               dot(momentum, cross(inertia.x, inertia.y))} /
                              determinant;
  for (Atom& atom : members(system, group)) {
    atom.velocity -= cross(spin, system.box.unwrapped(atom) - center);
  }
}

void scale_to(System& system, Groups group, double temperature) {
  const double twice_kinetic = trace(system.twice_kinetic(group));
  const double wanted = (3.0 * system.count(group) - 3) * system.units->boltzmann * temperature;
  if (temperature > 0 && (twice_kinetic == 0 || wanted <= 0)) {
    fail("the atoms are at rest or too few, so no scaling gives them a temperature");
  }
  const double factor = temperature > 0 ? std::sqrt(wanted / twice_kinetic) : 0;
  for (Atom& atom : members(system, group)) atom.velocity = factor * atom.velocity;
}

void create(Simulation& simulation, Groups group, Arguments& arguments) {
  System& system = simulation.system;
  const double temperature = arguments.not_negative("the temperature");
  const int seed = arguments.seed();
  const Options options = parse_options(simulation, arguments);
  const std::vector<Atom> before = options.adds ? system.atoms : std::vector<Atom>();

  ParkMiller random(seed, options.loop == Options::Loop::Local ? 100 : 0);
  auto draw = [&] { return options.is_gaussian ? random.gaussian() : random.uniform() - 0.5; };
  for (Atom& atom : system.atoms) {
    if (!atom.is_in(group) && options.loop != Options::Loop::All) continue;
    if (options.loop == Options::Loop::Geometry) random = ParkMiller(seed, atom.position);
    const Vec3 drawn{draw(), draw(), draw()};
    if (atom.is_in(group)) atom.velocity = drawn / std::sqrt(system.mass(atom));
  }
  if (options.removes_drift) remove_drift(system, group);
  if (options.removes_spin) remove_spin(system, group);
  scale_to(system, group, temperature);
  for (size_t atom = 0; atom < before.size(); ++atom) {
    if (before[atom].is_in(group)) system.atoms[atom].velocity += before[atom].velocity;
  }
}

void set(Simulation& simulation, Groups group, Arguments& arguments) {
  std::optional<double> components[3];
  for (auto& component : components) {
    if (!arguments.take("NULL")) component = arguments.real("a velocity");
  }
  const Options options = parse_options(simulation, arguments);
  for (Atom& atom : members(simulation.system, group)) {
    for (int axis = 0; axis < 3; ++axis) {
      if (const auto& component = components[axis]) {
        atom.velocity[axis] =
            (options.adds ? atom.velocity[axis] : 0) + options.unit[axis] * *component;
      }
    }
  }
}

void velocity(Simulation& simulation, Arguments& arguments) {
  System& system = simulation.system;
  const Groups group = system.group(arguments.word("the group"));
  const int style = arguments.choice("the style", {"create", "set", "scale", "zero"});
  if (style == 0) return create(simulation, group, arguments);
  if (style == 1) return set(simulation, group, arguments);
  simulation.session.rely_on_atoms();
  if (style == 2) {
    const double temperature = arguments.not_negative("the temperature");
    parse_options(simulation, arguments);
    return scale_to(system, group, temperature);
  }
  const bool is_linear = arguments.choice("the momentum", {"linear", "angular"}) == 0;
  parse_options(simulation, arguments);
  (is_linear ? remove_drift : remove_spin)(system, group);
}

}  // namespace

std::vector<Command> velocity_commands() { return {{"velocity", velocity, Command::Needs::Box}}; }

}  // namespace md
