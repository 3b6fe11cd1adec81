#pragma once

#include <string>

#include "cc/options.h"

namespace heddle::cc {

/// The host compiler's command that links `inputs` and the runtime into a program or a library.
Words host_link_command(const Options& options, const Words& inputs, const std::string& output);

/// The -L of that command that finds the runtime.
std::string toolkit_library_flag();

/// The static libraries that -l selects in the folders of -L.
Words find_static_libraries(const Options& options);

}  // namespace heddle::cc
