// LAMMPS's data files, for atom_style atomic.
#pragma once

#include <string>
#include <string_view>

#include "md/model/system.h"

namespace md {

/// Gives `system` its box and atoms. Errors name `file_name` and the line.
void parse_data_file(std::string_view text, const std::string& file_name, int extra_types,
                     System& system);

enum class PairSection { None, SameTypes, AllPairs };

std::string format_data_file(const System& system, PairSection pairs);

}  // namespace md
