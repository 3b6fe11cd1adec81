// The periodic table.
#pragma once

#include <optional>
#include <string_view>

namespace dft {

/// The atomic number for a symbol in any letter case, a label such as "C12", or the number itself.
std::optional<int> parse_element(std::string_view word);

std::string_view element_symbol(int atomic_number);

}  // namespace dft
