// Commands that read or write a whole system.

#include "md/commands/commands.h"
#include "md/io/data_file.h"
#include "md/io/restart_file.h"

namespace md {
namespace {

void read_data(Simulation& simulation, Arguments& arguments) {
  const std::string path = arguments.word("the file");
  const int extra_types = arguments.take("extra/atom/types")
                              ? arguments.integer("the number of types", 0, kMostTypes)
                              : 0;
  arguments.expect_end();
  simulation.require_no_box();
  parse_data_file(simulation.session.files.read(path), path, extra_types, simulation.system);
  simulation.session.log.line("Read {} atoms from {}", simulation.system.atoms.size(), path);
}

void write_data(Simulation& simulation, Arguments& arguments) {
  const std::string path = arguments.word("the file");
  require_plain_file(path);
  PairSection pairs = PairSection::SameTypes;
  while (!arguments.empty()) {
    if (arguments.take("nocoeff")) {
      pairs = PairSection::None;
    } else if (arguments.take("pair")) {
      pairs = arguments.choice("pair", {"ii", "ij"}) == 0 ? PairSection::SameTypes
                                                          : PairSection::AllPairs;
    } else if (!arguments.take("nofix") && !arguments.take("noinit")) {
      arguments.unsupported();
    }
  }
  const System& system = simulation.current();
  simulation.session.files.replace(with_step(path, system.step), format_data_file(system, pairs));
}

void read_restart(Simulation& simulation, Arguments& arguments) {
  Session& session = simulation.session;
  const std::string pattern = arguments.word("the file");
  if (!arguments.take("remap")) arguments.take("noremap");  // No atom is ever left behind.
  arguments.expect_end();
  session.rely_on_atoms();  // An earlier run may write the file.
  const std::string path = session.files.latest(pattern);
  System system = decode_restart(session.files.read(path), path);
  if (system.units != simulation.system.units) simulation.neighbors.skin = system.units->skin;
  simulation.system = std::move(system);
  session.log.line("Read {} atoms at step {} from {}", simulation.system.atoms.size(),
                   simulation.system.step, path);
}

void write_restart(Simulation& simulation, Arguments& arguments) {
  const std::string path = arguments.word("the file");
  require_plain_file(path.substr(0, path.rfind('.')));
  arguments.expect_end();
  simulation.write_restart(path);
}

void restart(Simulation& simulation, Arguments& arguments) {
  RestartSchedule schedule{arguments.integer("the interval", 0, kLastStep), {}};
  if (schedule.every == 0) {
    std::ranges::fill(simulation.restarts, schedule);
    return;
  }
  schedule.files = {arguments.word("the file")};
  if (!arguments.empty()) {
    schedule.files.push_back(arguments.word("the second file"));
  } else if (schedule.files[0].find('*') == std::string::npos) {
    schedule.files[0] += ".*";
  }
  for (const std::string& path : schedule.files) {
    require_plain_file(path.substr(0, path.rfind('.')));
    simulation.session.files.require_writable(path);
  }
  simulation.restarts[schedule.files.size() - 1] = schedule;
}

void write_dump(Simulation& simulation, Arguments& arguments) {
  Label label{"", simulation.system.group(arguments.word("the group")),
              arguments.word("the style")};
  const std::vector<std::string> words = arguments.rest();
  const auto modify = std::ranges::find(words, "modify");
  Arguments definition({words.begin(), modify});
  Dump dump(std::move(label), 1, simulation, definition);
  definition.expect_end();
  if (modify != words.end()) {
    Arguments changes({modify + 1, words.end()});
    dump.modify(simulation, changes);
  }
  dump.prepare(simulation);
  if (!simulation.session.is_rehearsal) dump.write(simulation);
}

}  // namespace

std::vector<Command> file_commands() {
  using enum Command::Needs;
  return {{"read_data", read_data},
          {"read_restart", read_restart, NoBox},
          {"restart", restart},
          {"write_data", write_data, Box, true},
          {"write_restart", write_restart, Box, true},
          {"write_dump", write_dump, Box, true}};
}

}  // namespace md
