#include "cc/dependencies.h"

#include <fmt/format.h>

#include "toolchain/installation.h"

namespace heddle::cc {
namespace {

std::string escape_for_make(std::string_view path) {
  if (path.starts_with("./")) path.remove_prefix(2);
  std::string escaped;
  for (char letter : path) {
    if (letter == ' ' || letter == '#') escaped += '\\';
    if (letter == '$') escaped += '$';
    escaped += letter;
  }
  return escaped;
}

}  // namespace

void Dependencies::add_source(const std::string& path, bool is_system) {
  is_system |= path.starts_with(toolchain::installation().headers().native());
  if (source_paths_.insert(path).second) sources_.push_back({path, is_system});
}

void Dependencies::merge(const Dependencies& other) {
  for (const Source& source : other.sources_) add_source(source.path, source.is_system);
  consulted_.insert(other.consulted_.begin(), other.consulted_.end());
}

std::string Dependencies::make_rule(const DependencyOptions& options,
                                    const std::string& default_target) const {
  std::string rule = options.targets.empty() ? escape_for_make(default_target)
                                             : fmt::format("{}", fmt::join(options.targets, " "));
  rule += " :";
  std::string phony_rules;
  for (const Source& source : sources_) {
    if (source.is_system && !options.with_system_headers) continue;
    std::string path = escape_for_make(source.path);
    bool is_main = &source == &sources_.front();
    rule += (is_main ? " " : " \\\n    ") + path;
    if (options.with_phony_targets && !is_main) phony_rules += fmt::format("\n{}:\n", path);
  }
  return rule + '\n' + phony_rules;
}

std::string Dependencies::list_consulted() const {
  std::string list;
  for (const std::string& path : consulted_) list.append(path).push_back('\0');
  return list;
}

}  // namespace heddle::cc
