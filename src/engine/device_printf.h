#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace heddle::engine {

struct Formatted {
  std::string text;
  int argument_count = 0;
};

/// Formats as printf does in a kernel. Each of the `arguments` has been promoted as for C's `...`,
/// and is aligned to its size. A specifier that CUDA does not know is copied as it stands.
Formatted format_printf(std::string_view format, const std::byte* arguments);

/// Keeps `text` for flush_printf. A full buffer is flushed early, so nothing is lost.
void buffer_output(std::string_view text);

}  // namespace heddle::engine
