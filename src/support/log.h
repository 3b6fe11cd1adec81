// Messages on stderr. Each is one write, so that threads and processes do not mix their lines.
#pragma once

#include <fmt/core.h>

#include <string_view>

namespace heddle {

/// What HEDDLE_LOG selects: a comma-separated list of these in lower case, `all`, or `1` for the
/// first two.
enum class Topic {
  Device,   ///< Which device was chosen, and why.
  Kernels,  ///< The path that each kernel takes, why, and what makes it slow.
  Cache,    ///< Hits, misses, and entries rebuilt or evicted.
  Launches,
  Passes,  ///< The time that each compiler pass takes.
};

bool is_logged(Topic topic);

/// Writes "heddle: PREFIXMESSAGE\n".
void write_message(std::string_view prefix, std::string_view message);

template <class... Args>
void log(Topic topic, fmt::format_string<Args...> format, Args&&... args) {
  if (is_logged(topic)) write_message("", fmt::format(format, std::forward<Args>(args)...));
}

inline void report_warning(std::string_view message) { write_message("warning: ", message); }
inline void report_error(std::string_view message) { write_message("error: ", message); }

}  // namespace heddle
