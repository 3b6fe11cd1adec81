#pragma once

#include <cstdint>
#include <string_view>

#include "ptx/module.h"

namespace heddle::ptx {

// Text that goes beyond one of these limits is refused.
inline constexpr uint64_t kMaxTextBytes = uint64_t{1} << 30;
inline constexpr unsigned kMaxNesting = 128;        ///< Of scopes, initialisers and expressions.
inline constexpr uint32_t kMaxRegisters = 1 << 25;  ///< In one module.
inline constexpr uint64_t kMaxDataBytes = uint64_t{1} << 36;
inline constexpr uint64_t kMaxInitializedBytes = uint64_t{1} << 28;  ///< In one module.
inline constexpr uint32_t kMaxAlignment = 4096;
// These are the device's.
inline constexpr uint32_t kMaxParameterBytes = 32764;
inline constexpr uint32_t kMaxStaticSharedBytes = 48 * 1024;
inline constexpr uint32_t kMaxConstantBytes = 64 * 1024;
inline constexpr uint32_t kMaxLocalBytes = 512 * 1024;

/// Parses a module and lays out its memory. The module keeps its own copy of the text.
/// Throws a UserError that names the line and the function. The modifiers and operands of a known
/// instruction are checked later, when a kernel that reaches it is lifted.
Module parse(std::string_view text);

}  // namespace heddle::ptx
