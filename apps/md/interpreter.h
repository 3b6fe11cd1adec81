// Runs a script in LAMMPS's input language.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "md/engine/ranks.h"
#include "md/engine/settings.h"

namespace md {

struct Invocation {
  std::string script_name, script;
  std::map<std::string, std::vector<std::string>> variables;
  std::string log = "none";
  std::string screen;  ///< A file, "none", or empty for the standard output.
  std::string echo = "log";
  EngineOptions engine{};
  bool only_rehearses = false;
};

/// Rehearses the script, and then runs it. Returns the status that it quits with. Errors name the
/// file and the line.
int run_script(const Invocation& invocation, const Ranks& ranks);

}  // namespace md
