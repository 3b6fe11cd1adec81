// The prelude is cuda_runtime.h, which every source gets first. Parsing it takes most of the time
// for a small kernel, and clients such as PyCUDA compile thousands, so it is kept precompiled.
#pragma once

#include <optional>
#include <string>

#include "cc/options.h"

namespace heddle::cc {

/// The file that holds the prelude as `clang_command` would parse it. The command names none of
/// `header_directories`, so that all compilations that differ only in those share one.
///
/// Nothing if one of those folders would replace a header of the prelude, if the cache is unusable,
/// or the first time that a command is seen: most are seen only once.
std::optional<std::string> find_precompiled_prelude(const Words& clang_command,
                                                    const Words& header_directories);

}  // namespace heddle::cc
