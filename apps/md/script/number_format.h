// The printf formats that scripts give for their numbers.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "md/script/arguments.h"

namespace md {

/// Text around exactly one conversion of a number. It is checked, so it is safe to use.
class NumberFormat {
 public:
  /// Rejects anything else.
  explicit NumberFormat(std::string_view format);

  void append(std::string& text, double value) const;
  std::string operator()(double value) const;

 private:
  std::string format_;
  bool is_integer_ = false;
};

/// The formats that `thermo_modify` or `dump_modify` has set for the columns of a table.
class NumberFormats {
 public:
  /// Reads what follows the keyword `format`.
  void parse(Arguments& arguments, size_t columns);
  /// The most specific one that applies, or else `usual`.
  const NumberFormat& choose(size_t column, bool is_integer, const NumberFormat& usual) const;

 private:
  std::map<size_t, NumberFormat> by_column_, by_line_;
  std::optional<NumberFormat> integer_, real_;
};

}  // namespace md
