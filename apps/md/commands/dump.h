// Snapshots of the atoms as text, in the styles atom, custom and xyz. Rows are ordered by id.
#pragma once

#include <string>
#include <vector>

#include "md/commands/source.h"
#include "md/io/files.h"
#include "md/model/system.h"
#include "md/script/formula.h"
#include "md/script/number_format.h"

namespace md {

class Dump {
 public:
  /// Reads the file's name and the columns.
  Dump(Label label, int64_t every, Simulation& simulation, Arguments& arguments);

  void modify(Simulation& simulation, Arguments& arguments);
  /// Fails now if a snapshot would.
  void prepare(Simulation& simulation);
  /// The first step from `step` on that gets a snapshot.
  int64_t next_snapshot(int64_t step) const;
  void write(Simulation& simulation);

  const Label label;

 private:
  std::vector<Reference> columns() const;
  std::string header(const System& system, const std::vector<Reference>& columns) const;

  int64_t every_, delay_ = 0, last_written_ = -1;
  std::string path_;
  std::vector<Reference> custom_columns_;
  std::vector<std::string> elements_;
  NumberFormats formats_;
  bool scales_ = true, has_images_ = false, has_time_ = false, has_units_ = false;
  bool has_header_ = true, appends_ = false, wraps_ = false, starts_at_once_ = false;
  int padded_width_ = 0;
  TextStream stream_;
};

}  // namespace md
