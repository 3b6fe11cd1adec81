// Commands that define, change and remove computes, fixes, dumps and the thermo table.

#include "md/commands/commands.h"

namespace md {
namespace {

template <class Item>
std::unique_ptr<Item> make(Simulation& simulation, Arguments& arguments,
                           std::initializer_list<std::vector<Style<Item>>> tables) {
  const std::string id = arguments.name("the ID"), group = arguments.word("the group");
  const std::string name = arguments.word("the style");
  std::vector<std::string_view> known;
  for (const std::vector<Style<Item>>& table : tables) {
    for (const Style<Item>& style : table) {
      if (style.name == name)
        return style.make({id, simulation.system.group(group), name}, simulation, arguments);
      known.push_back(style.name);
    }
  }
  reject("the style '{}' is not supported; it can be: {}", name, joined(known, ", "));
}

void compute_modify(Simulation& simulation, Arguments& arguments) {
  Compute& compute = simulation.computes.at(arguments.word("the compute"));
  do {
    if (arguments.take("extra/dof") || arguments.take("extra")) {
      compute.removed_freedoms = arguments.real("the degrees of freedom");
    } else if (arguments.take("dynamic/dof") || arguments.take("dynamic")) {
      arguments.yes_or_no("dynamic/dof");  // They are always counted afresh.
    } else {
      arguments.unsupported();
    }
  } while (!arguments.empty());
}

void define_fix(Simulation& simulation, Arguments& arguments) {
  auto fix = make<Fix>(simulation, arguments, {motion_fix_styles(), output_fix_styles()});
  const Fix* old = simulation.fixes.find(fix->label.id);
  if (old && old->label.style == fix->label.style) simulation.fixes.remove(fix->label.id);
  simulation.fixes.add(std::move(fix));
}

void define_dump(Simulation& simulation, Arguments& arguments) {
  Label label{arguments.name("the ID"), simulation.system.group(arguments.word("the group")),
              arguments.word("the style")};
  const int64_t every = arguments.integer("the interval", 1, kLastStep);
  simulation.dumps.add(std::make_unique<Dump>(std::move(label), every, simulation, arguments));
}

void dump_modify(Simulation& simulation, Arguments& arguments) {
  simulation.dumps.at(arguments.word("the dump")).modify(simulation, arguments);
}

template <auto kRegistry>
void undefine(Simulation& simulation, Arguments& arguments) {
  (simulation.*kRegistry).remove(arguments.word("the ID"));
}

void thermo(Simulation& simulation, Arguments& arguments) {
  simulation.thermo.every = arguments.integer("the interval", 0, kLastStep);
}

void thermo_style(Simulation& simulation, Arguments& arguments) {
  simulation.thermo.set_style(simulation, arguments);
}

void thermo_modify(Simulation& simulation, Arguments& arguments) {
  simulation.thermo.modify(simulation, arguments);
}

}  // namespace

void define_compute(Simulation& simulation, Arguments& arguments) {
  simulation.computes.add(
      make<Compute>(simulation, arguments, {energy_compute_styles(), structure_compute_styles()}));
}

std::vector<Command> definition_commands() {
  return {{"compute", define_compute},
          {"compute_modify", compute_modify},
          {"uncompute", undefine<&Simulation::computes>},
          {"fix", define_fix},
          {"unfix", undefine<&Simulation::fixes>},
          {"dump", define_dump},
          {"dump_modify", dump_modify},
          {"undump", undefine<&Simulation::dumps>},
          {"thermo", thermo},
          {"thermo_style", thermo_style},
          {"thermo_modify", thermo_modify}};
}

}  // namespace md
