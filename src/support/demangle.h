#pragma once

#include <string>
#include <string_view>

namespace heddle {

/// A kernel's or a variable's name as the user wrote it, with its parameters' types.
std::string demangle(std::string_view name);

}  // namespace heddle
