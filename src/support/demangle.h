#pragma once

#include <string>
#include <string_view>

namespace heddle {

/// A kernel's or a variable's name as the user wrote it, with its parameters' types.
std::string demangle(std::string_view name);

/// The part of a demangled name without its result type, template arguments and parameters.
std::string_view bare_name(std::string_view function);

}  // namespace heddle
