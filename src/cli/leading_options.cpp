#include "cli/leading_options.h"

#include <unistd.h>

#include <algorithm>
#include <filesystem>

#include "support/error.h"

namespace heddle::cli {

namespace fs = std::filesystem;

std::vector<Option> take_leading_options(Arguments& words, std::span<const OptionSpec> known) {
  std::vector<Option> options;
  auto word = words.begin();
  for (; word != words.end(); ++word) {
    size_t equals = word->find('=');
    auto spec = std::ranges::find(known, word->substr(0, equals), &OptionSpec::name);
    if (spec == known.end()) break;
    Option& option = options.emplace_back(Option{spec->name});
    if (equals != std::string::npos) {
      if (!spec->takes_value()) throw UserError("{} takes no value", spec->name);
      option.value = word->substr(equals + 1);
    } else if (spec->takes_value() && word + 1 != words.end()) {
      option.value = *++word;
    }
    if (spec->takes_value() && option.value.empty())
      throw UserError("{} needs a value", spec->name);
  }
  words.erase(words.begin(), word);
  return options;
}

void check_report_path(const Option& option) {
  const auto& [name, value] = option;
  if (value == "-") return;
  fs::path path = fs::absolute(value);
  bool is_program = fs::is_regular_file(path) && access(path.c_str(), X_OK) == 0;
  if (path.extension() == ".cu" || is_program || value.starts_with("--"))
    throw UserError("{} needs the name of a report to write, but '{}' follows it", name, value);
  if (fs::is_directory(path)) throw UserError("cannot write '{}': it is a folder", value);
  if (access((fs::exists(path) ? path : path.parent_path() / "").c_str(), W_OK) != 0)
    throw UserError("cannot write '{}': {}", value, std::generic_category().message(errno));
}

}  // namespace heddle::cli
