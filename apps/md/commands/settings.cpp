// Commands that set how a simulation runs: its units, its potential, its lists and its clock.

#include "md/commands/commands.h"

namespace md {
namespace {

void units(Simulation& simulation, Arguments& arguments) {
  const Units& units = kUnits[arguments.choice("units", {"lj", "real", "metal"})];
  simulation.system.units = &units;
  simulation.system.timestep = units.timestep;
  simulation.neighbors.skin = units.skin;
}

void boundary(Simulation&, Arguments& arguments) {
  for (int axis = 0; axis < 3; ++axis) arguments.choice("the boundary", {"p", "pp"});
}

void processors(Simulation& simulation, Arguments& arguments) {
  for (int axis = 0; axis < 3; ++axis) {
    simulation.rank_grid[axis] = arguments.take("*") ? 0 : arguments.integer("a count of ranks", 1);
  }
  Partition({{}, {1, 1, 1}}, simulation.session.ranks.size(), simulation.rank_grid);
}

// The next three tune LAMMPS's data structures. They are checked, and cannot change a result.

void newton(Simulation&, Arguments& arguments) {
  arguments.yes_or_no("newton");
  if (!arguments.empty()) arguments.yes_or_no("newton");
}

void atom_modify(Simulation&, Arguments& arguments) {
  do {
    if (arguments.take("map")) {
      arguments.choice("the map", {"yes", "array", "hash"});
    } else if (arguments.take("sort")) {
      arguments.integer("the interval", 0);
      arguments.not_negative("the bin size");
    } else if (arguments.take("id")) {
      arguments.choice("id", {"yes"});
    } else {
      arguments.unsupported();
    }
  } while (!arguments.empty());
}

void comm_modify(Simulation&, Arguments& arguments) {
  do {
    if (arguments.take("mode")) {
      arguments.choice("the mode", {"single", "multi"});
    } else if (arguments.take("cutoff")) {
      arguments.not_negative("the cutoff");
    } else if (arguments.take("vel")) {
      arguments.yes_or_no("vel");
    } else {
      arguments.unsupported();
    }
  } while (!arguments.empty());
}

void mass(Simulation& simulation, Arguments& arguments) {
  System& system = simulation.system;
  const Interval types = arguments.type_interval(system.types());
  const double value = arguments.positive("the mass");
  for (int type = types.first; type <= types.last; ++type) system.masses[type] = value;
}

void pair_style(Simulation& simulation, Arguments& arguments) {
  // The suffixes choose among LAMMPS's implementations of the same potential.
  const std::string style = arguments.word("the style");
  auto is_style = [&](const char* suffix) { return style == std::string("lj/cut") + suffix; };
  if (std::ranges::none_of(std::array{"", "/opt", "/omp", "/gpu", "/kk", "/intel"}, is_style)) {
    reject("the style '{}' is not supported, only lj/cut", style);
  }
  const double cutoff = arguments.positive("the cutoff");
  std::optional<PairStyle>& current = simulation.system.pair_style;
  if (!current) current.emplace();
  current->cutoff = cutoff;
  for (auto& [types, coefficients] : current->given) coefficients.cutoff = cutoff;
}

void pair_coeff(Simulation& simulation, Arguments& arguments) {
  PairStyle& style = simulation.system.checked_pair_style();
  Interval first = arguments.type_interval(simulation.system.types());
  Interval second = arguments.type_interval(simulation.system.types());
  if (first.first == first.last && second.first == second.last && first.first > second.first) {
    std::swap(first, second);
  }
  if (first.first > second.last) fail("no pair has its first type at or below its second");
  const PairCoefficients coefficients{
      arguments.real("epsilon"), arguments.real("sigma"),
      arguments.empty() ? style.cutoff : arguments.real("the cutoff")};
  for (int a = first.first; a <= first.last; ++a) {
    for (int b = std::max<int>(a, second.first); b <= second.last; ++b)
      style.set(a, b, coefficients);
  }
}

void pair_modify(Simulation& simulation, Arguments& arguments) {
  PairStyle& style = simulation.system.checked_pair_style();
  do {
    if (arguments.take("mix")) {
      style.mixing =
          PairStyle::Mixing(arguments.choice("mix", {"geometric", "arithmetic", "sixthpower"}));
    } else if (arguments.take("shift")) {
      style.shifts = arguments.yes_or_no("shift");
    } else if (arguments.take("tail")) {
      style.corrects_tail = arguments.yes_or_no("tail");
    } else {
      arguments.unsupported();
    }
  } while (!arguments.empty());
}

void neighbor(Simulation& simulation, Arguments& arguments) {
  simulation.neighbors.skin = arguments.not_negative("the skin");
  arguments.choice("the style", {"bin", "nsq", "multi"});
}

void neigh_modify(Simulation& simulation, Arguments& arguments) {
  NeighborSettings& neighbors = simulation.neighbors;
  do {
    if (arguments.take("every")) {
      neighbors.every = arguments.integer("every", 1);
    } else if (arguments.take("delay")) {
      neighbors.delay = arguments.integer("delay", 0);
    } else if (arguments.take("check")) {
      neighbors.check = arguments.yes_or_no("check");
    } else if (arguments.take("once")) {
      neighbors.once = arguments.yes_or_no("once");
    } else if (arguments.take("one") || arguments.take("page") || arguments.take("binsize")) {
      arguments.not_negative("the size");  // Lists and cells size themselves.
    } else {
      arguments.unsupported();
    }
  } while (!arguments.empty());
}

void timestep(Simulation& simulation, Arguments& arguments) {
  simulation.system.set_clock(simulation.system.step, arguments.positive("the time step"));
}

void reset_timestep(Simulation& simulation, Arguments& arguments) {
  System& system = simulation.system;
  const int64_t step = arguments.integer("the step", 0, kLastStep);
  // As in LAMMPS, the time moves with the step.
  const double time = system.time() + (step - system.step) * system.timestep;
  system.set_clock(step, system.timestep);
  system.earlier_time = arguments.take("time") ? arguments.real("the time") : time;
}

}  // namespace

std::vector<Command> setting_commands() {
  using enum Command::Needs;
  return {
      {"units", units, NoBox},
      {"dimension", [](Simulation&, Arguments& words) { words.choice("the dimension", {"3"}); }},
      {"atom_style", [](Simulation&, Arguments& words) { words.choice("the style", {"atomic"}); }},
      {"run_style", [](Simulation&, Arguments& words) { words.choice("the style", {"verlet"}); }},
      {"comm_style", [](Simulation&, Arguments& words) { words.choice("the style", {"brick"}); }},
      {"boundary", boundary},
      {"processors", processors},
      {"newton", newton},
      {"atom_modify", atom_modify},
      {"comm_modify", comm_modify},
      {"mass", mass, Box},
      {"pair_style", pair_style},
      {"pair_coeff", pair_coeff, Box},
      {"pair_modify", pair_modify},
      {"neighbor", neighbor},
      {"neigh_modify", neigh_modify},
      {"timestep", timestep},
      {"reset_timestep", reset_timestep},
  };
}

}  // namespace md
