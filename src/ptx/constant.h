// Constant expressions: C's operators on 64-bit integers, and arithmetic on doubles.
#pragma once

#include <optional>

#include "ptx/lexer.h"
#include "ptx/syntax.h"

namespace heddle::ptx {

/// Gives an Integer, a Float32 or a Float64.
Operand parse_constant(Lexer& lexer);

int64_t parse_integer(Lexer& lexer);

/// A plain number of at most `most`, such as a size, where `>` or `-` may follow.
uint64_t parse_count(Lexer& lexer, uint64_t most, std::string_view description);

/// The bits of a constant as a value of `type`, unless it cannot have that type.
std::optional<uint64_t> encode_constant(const Operand& constant, Type type);

}  // namespace heddle::ptx
