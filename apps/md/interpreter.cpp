#include "md/interpreter.h"

#include <memory>

#include "common/text.h"
#include "md/commands/commands.h"
#include "md/script/words.h"

namespace md {
namespace {

const Command* find_command(const std::string& name) {
  static const std::map<std::string_view, Command> commands = [] {
    std::map<std::string_view, Command> all;
    for (auto table : {setting_commands, geometry_commands, atom_commands, velocity_commands,
                       file_commands, definition_commands, run_commands}) {
      for (const Command& command : table()) all.emplace(command.name, command);
    }
    return all;
  }();
  auto found = commands.find(name);
  return found == commands.end() ? nullptr : &found->second;
}

/// Follows the script's flow, and hands the other commands to the simulation.
class Interpreter {
 public:
  Interpreter(const Invocation& invocation, const Ranks& ranks, bool is_rehearsal)
      : session_(ranks, invocation.engine, is_rehearsal, invocation.screen, invocation.log),
        simulation_(std::make_unique<Simulation>(session_)),
        scripts_{{invocation.script_name, split_commands(invocation.script)}} {
    session_.shows_progress = invocation.screen != "none";
    for (const auto& [name, values] : invocation.variables)
      session_.variables.define_index(name, values);
    Arguments echo({invocation.echo});
    set_echo(echo);
  }

  int run() {
    if (scripts_[0].lines.empty()) fail("{} has no commands", scripts_[0].name);
    const auto started = std::chrono::steady_clock::now();
    while (!scripts_.empty()) {
      Script& script = scripts_.back();
      if (script.next == script.lines.size()) {
        scripts_.pop_back();
        continue;
      }
      // The command may replace the script.
      const Line line = script.lines[script.next++];
      const std::string place = formatted("{}:{}", script.name, line.number);
      try {
        execute_or_excuse(line.text);
      } catch (const app::Error& error) {
        const std::string message =
            formatted("{}: error: {}\n{:>5} | {}", place, error.what(), line.number, line.text);
        session_.log.write("ERROR: " + message + "\n", false, true);
        throw app::Error(message);
      }
    }
    const int64_t seconds = (std::chrono::steady_clock::now() - started) / std::chrono::seconds(1);
    session_.log.line("Total wall time: {}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60,
                      seconds % 60);
    return status_;
  }

 private:
  struct Script {
    std::string name;
    std::vector<Line> lines;
    size_t next = 0;
    bool is_branch = false;  ///< The commands of an `if` in the script before it.
  };

  /// Once it has guessed, a rehearsal cannot follow the flow. So it goes straight on, through every
  /// branch, and looks only for what is unsupported.
  bool is_off_course() const { return session_.has_guessed; }

  void execute_or_excuse(const std::string& line) {
    // A loop that ends on something that a rehearsal does not change might never end.
    constexpr int kLongestRehearsal = 100'000;
    if (session_.is_rehearsal && ++commands_rehearsed_ == kLongestRehearsal)
      session_.has_guessed = true;
    try {
      execute(line);
    } catch (const Unsupported&) {
      throw;
    } catch (const app::Error&) {
      if (!is_off_course()) throw;
      require_known(line.substr(line.find_first_not_of(" \t")));
    }
  }

  /// For a line that failed before its command could be looked up.
  static void require_known(const std::string& line) {
    const std::string name = line.substr(0, line.find_first_of(" \t"));
    if (name.find('$') == std::string::npos && !find_own(name) && !find_command(name))
      unknown(name);
  }

  [[noreturn]] static void unknown(const std::string& name) {
    reject("the command '{}' is not supported", name);
  }

  void execute(const std::string& line) {
    session_.log.write(line + "\n", echoes_on_screen_, echoes_in_log_);
    Arguments arguments(split_quoted(expand(line)));
    if (arguments.empty()) return;
    const std::string name = arguments.word("the command");
    if (const Handler handler = find_own(name)) {
      (this->*handler)(arguments);
    } else if (const Command* command = find_command(name)) {
      if (command->needs == Command::Needs::Box) simulation_->require_box();
      if (command->needs == Command::Needs::NoBox) simulation_->require_no_box();
      if (!command->only_reads) simulation_->drop_dynamics();
      command->execute(*simulation_, arguments);
    } else {
      unknown(name);
    }
    arguments.expect_end();
  }

  using Handler = void (Interpreter::*)(Arguments&);

  static Handler find_own(const std::string& name) {
    static const std::map<std::string_view, Handler> handlers{
        {"variable", &Interpreter::variable}, {"next", &Interpreter::next},
        {"label", &Interpreter::label},       {"jump", &Interpreter::jump},
        {"include", &Interpreter::include},   {"if", &Interpreter::branch},
        {"quit", &Interpreter::quit},         {"clear", &Interpreter::clear},
        {"print", &Interpreter::print},       {"echo", &Interpreter::set_echo},
        {"log", &Interpreter::switch_log}};
    auto found = handlers.find(name);
    return found == handlers.end() ? nullptr : found->second;
  }

  std::string expand(const std::string& text) {
    return session_.variables.expand(text, *simulation_);
  }

  Script load(const std::string& path) const {
    return {path, split_commands(session_.files.read(path))};
  }

  void variable(Arguments& arguments) { session_.variables.define(arguments, *simulation_); }

  void next(Arguments& arguments) {
    do {
      const std::string name = arguments.word("the variable");
      if (!is_off_course() && !session_.variables.advance(name)) skips_jump_ = true;
    } while (!arguments.empty());
  }

  void label(Arguments& arguments) { arguments.word("the label"); }

  void jump(Arguments& arguments) {
    const std::string path = arguments.word("the file");
    const std::string label = arguments.empty() ? "" : arguments.word("the label");
    if (std::exchange(skips_jump_, false) || is_off_course()) return;
    while (scripts_.back().is_branch) scripts_.pop_back();
    Script& script = scripts_.back();
    if (path != "SELF") script = load(path);
    auto is_label = [&](const Line& line) {
      const std::vector<std::string_view> words = app::split_words(line.text);
      return words.size() == 2 && words[0] == "label" && expand(std::string(words[1])) == label;
    };
    script.next =
        label.empty() ? 0 : std::ranges::find_if(script.lines, is_label) - script.lines.begin();
    if (!label.empty() && script.next == script.lines.size())
      fail("{} has no label '{}'", script.name, label);
  }

  void include(Arguments& arguments) {
    constexpr size_t kDeepest = 16;
    if (scripts_.size() > kDeepest) fail("files include each other more than {} deep", kDeepest);
    scripts_.push_back(load(arguments.word("the file")));
  }

  /// `if CONDITION then COMMAND... elif CONDITION COMMAND... else COMMAND...`
  void branch(Arguments& arguments) {
    auto holds = [&](const std::string& condition) {
      return evaluate_condition(expand(condition), *simulation_);
    };
    bool is_taken = holds(arguments.word("the condition")), is_settled = false;
    arguments.choice("the word after the condition", {"then"});
    std::vector<std::string> commands;
    do {
      if (const bool is_last = arguments.take("else"); is_last || arguments.take("elif")) {
        is_settled |= is_taken;
        const std::string condition = is_last ? "1" : arguments.word("the condition");
        is_taken = !is_settled && holds(condition);
      }
      const std::string command = arguments.word("a command");
      if (is_taken || is_off_course()) commands.push_back(command);
    } while (!arguments.empty());

    // They run as a script of their own, so that an `include` among them is done before the next.
    const Script& outer = scripts_.back();
    Script branch{outer.name, {}, 0, true};
    for (const std::string& command : commands) {
      for (const Line& line : split_commands(command))
        branch.lines.push_back({outer.lines[outer.next - 1].number, line.text});
    }
    scripts_.push_back(std::move(branch));
  }

  void quit(Arguments& arguments) {
    status_ = arguments.empty() ? 0 : arguments.integer("the status", 0, 255);
    if (!is_off_course()) scripts_.clear();
  }

  void clear(Arguments&) { simulation_ = std::make_unique<Simulation>(session_); }

  void print(Arguments& arguments) {
    const std::string line = expand(arguments.word("the text")) + "\n";
    bool is_shown = true;
    while (!arguments.empty()) {
      if (const bool appends = arguments.take("append"); appends || arguments.take("file")) {
        session_.files.write_text(arguments.word("the file"), line, appends);
      } else if (arguments.take("screen")) {
        is_shown = arguments.yes_or_no("screen");
      } else {
        arguments.unsupported();
      }
    }
    if (is_shown) session_.log.write(line);
  }

  void set_echo(Arguments& arguments) {
    const int where = arguments.choice("echo", {"none", "screen", "log", "both"});
    echoes_on_screen_ = where & 1;
    echoes_in_log_ = where & 2;
  }

  void switch_log(Arguments& arguments) {
    const std::string path = arguments.word("the file");
    session_.log.switch_to(path, arguments.take("append"));
  }

  Session session_;
  std::unique_ptr<Simulation> simulation_;
  std::vector<Script> scripts_;  ///< Each but the first was included by the one before it.
  bool skips_jump_ = false, echoes_on_screen_ = false, echoes_in_log_ = false;
  int commands_rehearsed_ = 0, status_ = 0;
};

}  // namespace

int run_script(const Invocation& invocation, const Ranks& ranks) {
  Interpreter(invocation, ranks, true).run();
  return invocation.only_rehearses ? 0 : Interpreter(invocation, ranks, false).run();
}

}  // namespace md
