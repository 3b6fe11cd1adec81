// Molecules in the XYZ format.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "dft/geometry.h"
#include "dft/input/source_line.h"

namespace dft {

struct Atom {
  int element = 0;
  Vector position{};
  SourceLine source;
};

/// Reads one structure in angstrom. Columns after the coordinates are ignored.
std::vector<Atom> parse_xyz(std::string_view text, const std::string& file_name);

}  // namespace dft
