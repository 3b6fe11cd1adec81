#pragma once

#include <optional>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "ptx/lexer.h"
#include "ptx/syntax.h"

namespace heddle::ptx {

/// The names in the nested scopes of one function. Only a label may be used before it is declared.
class Scopes {
 public:
  /// Opens the outermost scope. Labels are added to `labels`.
  Scopes(const Lexer& lexer, std::vector<Label>& labels);

  void open() { scopes_.emplace_back(); }
  /// Closing the outermost scope checks that every label has been defined.
  void close();

  void declare(std::string_view name, const Operand& meaning);
  /// Declares `prefix0` and so on; each takes `stride` registers.
  void declare_range(std::string_view prefix, uint32_t count, const Operand& first,
                     uint32_t stride);
  std::optional<Operand> find(std::string_view name) const;

  LabelId use_label(std::string_view name);
  void define_label(std::string_view name, const Label& label);

 private:
  struct Range {
    Operand first;
    uint32_t count;
    uint32_t stride;
  };

  struct LabelName {
    LabelId id;
    uint32_t first_line;
    bool is_defined = false;
  };

  struct Scope {
    std::unordered_map<std::string_view, Operand> names;
    std::unordered_map<std::string_view, Range> ranges;
    std::unordered_map<std::string_view, LabelName> labels;

    std::optional<Operand> find_in_ranges(std::string_view name) const;
  };

  LabelName& label_in_innermost_scope(std::string_view name, uint32_t line);

  const Lexer& lexer_;
  std::vector<Label>& labels_;
  std::vector<Scope> scopes_;
  /// The first label of each pair turned out to be the second, of an enclosing scope.
  std::vector<std::pair<LabelId, LabelId>> forwarded_;
};

}  // namespace heddle::ptx
