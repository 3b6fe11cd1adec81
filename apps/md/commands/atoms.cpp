// Commands that make, select and alter atoms.

#include <functional>

#include "common/text.h"
#include "md/commands/commands.h"
#include "md/model/random.h"

namespace md {
namespace {

using Selection = std::function<bool(const Atom&)>;

void create_on_lattice(Simulation& simulation, const Region& region, int type,
                       Arguments& arguments) {
  System& system = simulation.system;
  const Lattice& lattice = simulation.lattice;
  if (lattice.basis.empty()) fail("there is no lattice to put the atoms on");
  std::vector<int> types(lattice.basis.size(), type);
  while (!arguments.empty()) {
    if (arguments.take("basis")) {
      const int index = arguments.integer("the basis atom", 1, types.size()) - 1;
      types[index] = arguments.type(system.types());
    } else if (arguments.take("units")) {
      simulation.parse_units(arguments);  // It only concerns `single`.
    } else {
      arguments.unsupported();
    }
  }
  lattice.for_each_point(system.box, region.bounds, [&](Vec3 point, int index) {
    if (region.contains(point)) system.add_atom(point, types[index]);
  });
}

void create_at_random(Simulation& simulation, int type, Arguments& arguments) {
  System& system = simulation.system;
  const int count = arguments.integer("the number of atoms", 0, kMostAtoms);
  ParkMiller random(arguments.seed(), 30);
  const Region region = arguments.take("NULL") ? block_region(kEverywhere)
                                               : simulation.region(arguments.word("the region"));
  if (arguments.take("units")) simulation.parse_units(arguments);
  const Box bounds = overlap(system.box, region.bounds);
  for (int atom = 0; atom < count; ++atom) {
    Vec3 point{};
    int attempts = 0;
    do {
      if (++attempts > 1'000'000) fail("the region has next to no room within the box");
      point = bounds.low +
              Vec3{random.uniform(), random.uniform(), random.uniform()} * bounds.lengths();
    } while (!region.contains(point) || !system.box.contains(point));
    system.add_atom(point, type);
  }
}

void create_one(Simulation& simulation, int type, Arguments& arguments) {
  Vec3 point = arguments.vector("a coordinate"), unit = simulation.lattice.spacing();
  bool remaps = false;
  while (!arguments.empty()) {
    if (arguments.take("units")) {
      unit = simulation.parse_units(arguments);
    } else if (arguments.take("remap")) {
      remaps = arguments.yes_or_no("remap");
    } else {
      arguments.unsupported();
    }
  }
  point = unit * point;
  Int3 crossings{};
  if (remaps) simulation.system.box.wrap(point, crossings);
  if (!simulation.system.box.contains(point))
    fail("the point is outside the box; `remap yes` wraps it");
  simulation.system.add_atom(point, type);
}

void create_atoms(Simulation& simulation, Arguments& arguments) {
  const size_t before = simulation.system.atoms.size();
  const int type = arguments.type(simulation.system.types());
  switch (arguments.choice("the style", {"box", "region", "single", "random"})) {
    case 0: create_on_lattice(simulation, block_region(kEverywhere), type, arguments); break;
    case 1:
      create_on_lattice(simulation, simulation.region(arguments.word("the region")), type,
                        arguments);
      break;
    case 2: create_one(simulation, type, arguments); break;
    default: create_at_random(simulation, type, arguments);
  }
  simulation.session.log.line("Created {} atoms", simulation.system.atoms.size() - before);
}

/// `1 4 10:20:2`, `> 5` or `<> 3 7`.
std::function<bool(int)> parse_numbers(Arguments& arguments) {
  constexpr int64_t kHighest = std::numeric_limits<int>::max();
  struct Sequence {
    Interval range;
    int64_t stride = 1;
  };
  std::vector<Sequence> sequences;
  auto number = [&] { return arguments.integer("a number", 0); };
  if (arguments.take("<")) {
    sequences = {{{0, number() - 1}}};
  } else if (arguments.take("<=")) {
    sequences = {{{0, number()}}};
  } else if (arguments.take(">")) {
    sequences = {{{number() + 1, kHighest}}};
  } else if (arguments.take(">=")) {
    sequences = {{{number(), kHighest}}};
  } else if (arguments.take("<>")) {
    sequences = {{{number(), number()}}};
  } else if (arguments.take("!=")) {
    return [unwanted = number()](int value) { return value != unwanted; };
  } else {
    arguments.take("==");
    do {
      std::string word = arguments.word("a number");
      std::ranges::replace(word, ':', ' ');
      const std::vector<std::string_view> words = app::split_words(word);
      Arguments parts({words.begin(), words.end()});
      const int64_t first = parts.integer("a number", 0);
      const int64_t last = parts.empty() ? first : parts.integer("the last number", first);
      sequences.push_back({{first, last}, parts.empty() ? 1 : parts.integer("the stride", 1)});
      parts.expect_end();
    } while (!arguments.empty());
  }
  return [sequences](int value) {
    return std::ranges::any_of(sequences, [&](const Sequence& sequence) {
      return sequence.range.contains(value) &&
             (value - sequence.range.first) % sequence.stride == 0;
    });
  };
}

Selection parse_region(const Simulation& simulation, Arguments& arguments) {
  simulation.session.rely_on_atoms();
  return [region = simulation.region(arguments.word("the region"))](const Atom& atom) {
    return region.contains(atom.position);
  };
}

Selection parse_group(const Simulation& simulation, Arguments& arguments) {
  return [group = simulation.system.group(arguments.word("the group"))](const Atom& atom) {
    return atom.is_in(group);
  };
}

Selection parse_members(const Simulation& simulation, Arguments& arguments) {
  enum Style { Type, Id, InRegion, Union, Intersect, Subtract, Empty };
  const auto style = Style(arguments.choice(
      "the style", {"type", "id", "region", "union", "intersect", "subtract", "empty"}));
  if (style == Empty) return [](const Atom&) { return false; };
  if (style == InRegion) return parse_region(simulation, arguments);
  if (style == Type || style == Id) {
    return [style, matches = parse_numbers(arguments)](const Atom& atom) {
      return matches(style == Type ? atom.kind.type + 1 : atom.identity.id);
    };
  }
  const Groups first = simulation.system.group(arguments.word("a group"));
  Groups others = 0;
  for (const std::string& name : arguments.rest()) others |= simulation.system.group(name);
  return [=](const Atom& atom) {
    if (style == Union) return atom.is_in(first | others);
    return atom.is_in(first) && (atom.kind.groups & others) == (style == Intersect ? others : 0);
  };
}

void group(Simulation& simulation, Arguments& arguments) {
  System& system = simulation.system;
  const std::string name = arguments.word("the group's name");
  if (const bool deletes = arguments.take("delete"); deletes || arguments.take("clear")) {
    const Groups group = system.group(name);
    if (group == kAllAtoms) fail("the group 'all' cannot be changed");
    auto require_unused = [&](const auto& users) {
      for (const auto& user : users) {
        if (deletes && user->label.group == group)
          fail("'{}' still uses the group", user->label.id);
      }
    };
    require_unused(simulation.fixes);
    require_unused(simulation.computes);
    require_unused(simulation.dumps);
    for (Atom& atom : system.atoms) atom.kind.groups &= ~group;
    if (deletes) std::ranges::replace(system.group_names, name, std::string());
    return;
  }
  const Selection is_member = parse_members(simulation, arguments);
  const Groups group = system.find_or_add_group(name);
  for (Atom& atom : system.atoms) atom.kind.groups |= is_member(atom) ? group : 0;
  simulation.session.log.line("{} atoms in group {}", system.count(group), name);
}

Selection parse_targets(const Simulation& simulation, Arguments& arguments) {
  const int style = arguments.choice("the style", {"atom", "type", "group", "region"});
  if (style == 0) {
    const Interval ids =
        parse_interval(arguments.word("the id"), std::numeric_limits<int>::max(), "the id");
    return [ids](const Atom& atom) { return ids.contains(atom.identity.id); };
  }
  if (style == 1) {
    const Interval types = arguments.type_interval(simulation.system.types());
    return [types](const Atom& atom) { return types.contains(atom.kind.type); };
  }
  return style == 2 ? parse_group(simulation, arguments) : parse_region(simulation, arguments);
}

void set(Simulation& simulation, Arguments& arguments) {
  System& system = simulation.system;
  const Selection is_target = parse_targets(simulation, arguments);
  std::vector<Atom*> targets;
  for (Atom& atom : system.atoms) {
    if (is_target(atom)) targets.push_back(&atom);
  }
  do {
    enum Keyword { X, Y, Z, Vx, Vy, Vz, Type, Fraction, Ratio, Subset };
    const int keyword = arguments.choice(
        "the keyword",
        {"x", "y", "z", "vx", "vy", "vz", "type", "type/fraction", "type/ratio", "type/subset"});
    if (keyword < Type) {
      const double value = arguments.real("the value");
      for (Atom* atom : targets)
        (keyword < Vx ? atom->position : atom->velocity)[keyword % 3] = value;
      continue;
    }
    const int type = arguments.type(system.types());
    std::vector<Atom*> chosen = targets;
    if (keyword != Type) {
      const double amount = arguments.not_negative("the amount");
      const int seed = arguments.seed();
      if (amount > (keyword == Subset ? chosen.size() : 1))
        fail("that is more atoms than there are");
      auto draw = [&](const Atom* atom) { return ParkMiller(seed, atom->position).uniform(); };
      if (keyword == Fraction) {
        std::erase_if(chosen, [&](const Atom* atom) { return draw(atom) > amount; });
      } else {
        std::ranges::sort(chosen, {},
                          [&](const Atom* atom) { return std::pair(draw(atom), atom); });
        chosen.resize(keyword == Ratio ? amount * chosen.size() : amount);
      }
    }
    for (Atom* atom : chosen) atom->kind.type = type;
    simulation.session.log.line("{} atoms set to type {}", chosen.size(), type + 1);
  } while (!arguments.empty());
}

void displace_atoms(Simulation& simulation, Arguments& arguments) {
  const Selection is_target = parse_group(simulation, arguments);
  const bool is_random = arguments.choice("the style", {"move", "random"}) == 1;
  Vec3 distance = arguments.vector("a distance");
  const int seed = is_random ? arguments.seed() : 1;
  distance = distance * (arguments.take("units") ? simulation.parse_units(arguments)
                                                 : simulation.lattice.spacing());
  for (Atom& atom : simulation.system.atoms) {
    if (!is_target(atom)) continue;
    ParkMiller random(seed, atom.position);
    auto share = [&] { return is_random ? 2 * (random.uniform() - 0.5) : 1; };
    atom.position += distance * Vec3{share(), share(), share()};
  }
  simulation.system.wrap_atoms();
}

void delete_atoms(Simulation& simulation, Arguments& arguments) {
  const Selection is_target = arguments.choice("the style", {"group", "region"}) == 0
                                  ? parse_group(simulation, arguments)
                                  : parse_region(simulation, arguments);
  const bool renumbers = !arguments.take("compress") || arguments.yes_or_no("compress");
  std::vector<Atom>& atoms = simulation.system.atoms;
  const size_t before = atoms.size();
  if (renumbers) {
    // The last atom fills each gap, which numbers them as LAMMPS does.
    for (size_t place = 0; place < atoms.size();) {
      if (is_target(atoms[place])) {
        atoms[place] = atoms.back();
        atoms.pop_back();
      } else {
        atoms[place].identity.id = place + 1;
        ++place;
      }
    }
  } else {
    std::erase_if(atoms, is_target);
  }
  simulation.session.log.line("Deleted {} atoms, new total = {}", before - atoms.size(),
                              atoms.size());
}

}  // namespace

std::vector<Command> atom_commands() {
  constexpr auto kBox = Command::Needs::Box;
  return {{"create_atoms", create_atoms, kBox},
          {"group", group, kBox},
          {"set", set, kBox},
          {"displace_atoms", displace_atoms, kBox},
          {"delete_atoms", delete_atoms, kBox}};
}

}  // namespace md
