// The thermo table, and the keywords that it shares with formulas.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "md/script/arguments.h"
#include "md/script/formula.h"
#include "md/script/number_format.h"

namespace md {

class Simulation;

class Thermo {
 public:
  Thermo();

  /// `thermo_style`. As in LAMMPS, it undoes `thermo_modify`.
  void set_style(Simulation& simulation, Arguments& arguments);
  void modify(Simulation& simulation, Arguments& arguments);

  /// Normalized as the table would show it. Rejects unknown names.
  double keyword(const std::string& name, Simulation& simulation) const;

  void rehearse(Simulation& simulation) const;
  void write_header(Simulation& simulation);
  void write_row(Simulation& simulation);

  struct Moment {
    int64_t step = 0;
    double seconds = 0;
  };

  int64_t every = 0;
  std::string temperature = "thermo_temp", pressure = "thermo_press";  ///< IDs of computes.
  Moment previous_row;

 private:
  struct Column {
    Reference reference;
    std::string header;
    bool is_integer;
  };

  void add_keywords(std::initializer_list<std::string> names);
  double divisor(const Simulation& simulation) const;
  double value(const Column& column, Simulation& simulation) const;

  std::vector<Column> columns_;
  bool spans_lines_ = false;
  std::optional<bool> normalizes_;
  NumberFormats formats_;
};

}  // namespace md
