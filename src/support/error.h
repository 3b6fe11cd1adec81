// The two ways in which Heddle fails: the input is at fault, or Heddle is.
#pragma once

#include <fmt/core.h>

#include <source_location>
#include <stdexcept>
#include <string_view>

namespace heddle {

/// Bad or unsupported input. The message is complete and is shown to the user as it is.
class UserError : public std::runtime_error {
 public:
  template <class... Args>
  explicit UserError(fmt::format_string<Args...> format, Args&&... args)
      : std::runtime_error(fmt::format(format, std::forward<Args>(args)...)) {}
};

/// A bug in Heddle.
class InternalError : public std::logic_error {
 public:
  explicit InternalError(std::string_view what,
                         std::source_location where = std::source_location::current());
};

/// Checks an invariant, in every build.
inline void require(bool holds, std::string_view invariant,
                    std::source_location where = std::source_location::current()) {
  if (!holds) throw InternalError(invariant, where);
}

}  // namespace heddle
