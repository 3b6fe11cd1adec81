// The commands that act on a simulation. Each takes the words that it understands, and the
// interpreter rejects any that are left.
#pragma once

#include <string_view>
#include <vector>

#include "md/commands/simulation.h"

namespace md {

struct Command {
  enum class Needs { Nothing, Box, NoBox };

  std::string_view name;
  void (*execute)(Simulation&, Arguments&);
  Needs needs = Needs::Nothing;
  /// Such a command leaves the atoms on the device, where later ones can still measure them.
  bool only_reads = false;
};

std::vector<Command> setting_commands();
std::vector<Command> geometry_commands();
std::vector<Command> atom_commands();
std::vector<Command> velocity_commands();
std::vector<Command> file_commands();
std::vector<Command> definition_commands();
std::vector<Command> run_commands();

void define_compute(Simulation& simulation, Arguments& arguments);

}  // namespace md
