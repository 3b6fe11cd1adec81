// Heddle's settings are environment variables. An empty variable counts as unset.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace heddle {

std::optional<std::string> environment_text(const char* name);

/// Throws a UserError that names the variable unless it holds a whole number in [least, most].
std::optional<int64_t> environment_number(const char* name, int64_t least, int64_t most);

/// The items of a comma-separated list, without the blanks around them.
std::vector<std::string> environment_list(const char* name);

}  // namespace heddle
