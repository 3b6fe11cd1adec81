// A script's variables.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "md/script/arguments.h"
#include "md/script/formula.h"

namespace md {

class Variables {
 public:
  /// As from `-var`: an index variable, which a script's own index definition leaves alone.
  void define_index(const std::string& name, std::vector<std::string> values);
  /// The `variable` command.
  void define(Arguments& arguments, Scope& scope);
  /// The `next` command. Returns false, and deletes the variable, once it has run out of values.
  bool advance(const std::string& name);

  bool contains(const std::string& name) const { return variables_.contains(name); }
  double number(const std::string& name, Scope& scope);
  /// Replaces every `$` reference outside quotes.
  std::string expand(const std::string& text, Scope& scope);

 private:
  enum class Style { Index, Loop, Equal, String, Format };
  struct Variable {
    Style style;
    std::vector<std::string> words;
    int64_t position = 0, last = 0;  ///< For index and loop.
    size_t padded_width = 0;
    bool is_being_evaluated = false;
  };

  static Variable parse_loop(Arguments& arguments);
  Variable& find(const std::string& name);
  std::string text(const std::string& name, Scope& scope);

  std::map<std::string, Variable> variables_;
};

}  // namespace md
