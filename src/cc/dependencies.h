// The files that a compilation depends on.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "cc/options.h"

namespace heddle::cc {

class Dependencies {
 public:
  /// The main source comes first.
  void add_source(const std::string& path, bool is_system);

  /// Any path whose content or absence mattered.
  void add_consulted(const std::string& path) { consulted_.insert(path); }

  const std::set<std::string>& consulted() const { return consulted_; }

  void merge(const Dependencies& other);

  /// The rule for `make`; `default_target` serves unless the options name a target.
  std::string make_rule(const DependencyOptions& options, const std::string& default_target) const;

  /// The consulted paths, each followed by a NUL.
  std::string list_consulted() const;

 private:
  struct Source {
    std::string path;
    bool is_system;
  };

  std::vector<Source> sources_;
  std::set<std::string> source_paths_;
  std::set<std::string> consulted_;
};

}  // namespace heddle::cc
