// heddle-md: Lennard-Jones molecular dynamics from LAMMPS input scripts.
//
// The options are LAMMPS's, with one dash and any number of values, which is not what the usual
// libraries parse.

#include <unistd.h>

#include <cstdio>

#include "common/files.h"
#include "common/text.h"
#include "md/interpreter.h"
#include "md/script/arguments.h"

namespace {

constexpr std::string_view kUsage = R"(Usage: heddle-md -in SCRIPT [OPTION...]

Runs Lennard-Jones molecular dynamics from a LAMMPS input script, on a GPU or on the CPU.

  -in, -i SCRIPT            The script; without it, the standard input
  -var, -v NAME VALUE...    Sets an index variable, and overrides the script's
  -log, -l FILE|none        The log (log.lammps)
  -screen, -sc FILE|none    What would go to the standard output
  -echo, -e WHERE           Where commands are echoed: none, screen, log (default) or both
  -precision mixed|double   Of the pair terms (mixed); all else is double
  -forces auto|pairs|lists  All pairs or neighbor lists (auto)
  -check                    Only checks the script: moves no atom and writes no file
  -help, -h, -version

Under mpirun, the box is divided among the ranks.
)";

bool take_option(md::Arguments& words, const std::string& name, const std::string& letters = "") {
  return words.take("-" + name) || words.take("--" + name) ||
         (!letters.empty() && words.take("-" + letters));
}

void parse_option(md::Arguments& words, md::Invocation& invocation) {
  if (take_option(words, "in", "i")) {
    invocation.script_name = words.word("the script");
  } else if (take_option(words, "var", "v")) {
    std::vector<std::string>& values = invocation.variables[words.name("a variable's name")];
    values = {words.word("the variable's value")};
    while (!words.empty() && (!words.peek().starts_with('-') || app::parse_real(words.peek()))) {
      values.push_back(words.word("a value"));
    }
  } else if (take_option(words, "log", "l")) {
    invocation.log = words.word("the log");
  } else if (take_option(words, "screen", "sc")) {
    invocation.screen = words.word("the screen's file");
  } else if (take_option(words, "echo", "e")) {
    invocation.echo = words.word("where to echo");
  } else if (take_option(words, "precision")) {
    invocation.engine.precision = md::Precision(words.choice("the precision", {"mixed", "double"}));
  } else if (take_option(words, "forces")) {
    invocation.engine.path =
        md::ForcePath(words.choice("the force path", {"auto", "pairs", "lists"}));
  } else if (take_option(words, "check")) {
    invocation.only_rehearses = true;
  } else if (!take_option(words, "nocite", "nc")) {
    md::reject("there is no option '{}'; -help lists them", words.peek());
  }
}

int run(md::Arguments words, const md::Ranks& ranks) {
  md::Invocation invocation{.log = "log.lammps"};
  while (!words.empty()) {
    if (const bool helps = take_option(words, "help", "h");
        helps || take_option(words, "version")) {
      if (ranks.is_root()) app::print(helps ? kUsage : "heddle-md " HEDDLE_VERSION "\n");
      return 0;
    }
    parse_option(words, invocation);
  }
  const bool is_piped = invocation.script_name.empty();
  invocation.script = ranks.from_root([&] {
    if (is_piped && isatty(STDIN_FILENO)) md::fail("no script is given; -help tells how");
    const std::string script = is_piped ? "/dev/stdin" : invocation.script_name;
    for (const std::string& output : {invocation.log, invocation.screen}) {
      std::error_code missing;
      if (output != "none" && std::filesystem::equivalent(output, script, missing))
        md::fail("{} is the script, and would be overwritten", output);
    }
    return app::read_file(script);
  });
  if (is_piped) invocation.script_name = "<stdin>";
  ranks.choose_device();
  return md::run_script(invocation, ranks);
}

}  // namespace

int main(int count, char** words) try {
  const md::Ranks ranks;
  try {
    return run(md::Arguments({words + 1, words + count}), ranks);
  } catch (const std::bad_alloc&) {
    ranks.report_failure("heddle-md: the host is out of memory");
  } catch (const std::exception& error) {
    ranks.report_failure(std::string("heddle-md: ") + error.what());
  }
  return 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "heddle-md: %s\n", error.what());
  return 1;
}
