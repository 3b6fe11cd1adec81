// Restart files. docs/md.md describes the format; files of every version must stay readable.
#pragma once

#include <string>
#include <string_view>

#include "md/model/system.h"

namespace md {

std::string encode_restart(const System& system);

/// Fails, naming `file_name`, if the bytes are damaged, foreign, or of a later version.
System decode_restart(std::string_view bytes, const std::string& file_name);

}  // namespace md
