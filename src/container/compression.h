// Every section but the PTX is one Zstandard frame.
#pragma once

#include <string>
#include <string_view>

namespace heddle::container {

std::string compress(std::string_view bytes);

/// Throws FormatError.
std::string decompress(std::string_view frame);

}  // namespace heddle::container
