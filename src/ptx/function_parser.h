#pragma once

#include "ptx/declaration.h"
#include "ptx/lexer.h"
#include "ptx/module.h"

namespace heddle::ptx {

/// What the parts of the parser share while they read one module.
struct ParserState {
  explicit ParserState(Module& module)
      : module(module), lexer(module.storage->text), declarators(lexer, module) {}

  Module& module;
  Lexer lexer;
  DeclaratorParser declarators;
  uint32_t register_count = 0;
};

/// Parses a declaration or a definition, from `.entry` or `.func` on, and adds it to the module.
void parse_function(ParserState& state);

/// Parses what follows `.pragma`. Pragmas only tune NVIDIA's assembler.
void skip_pragma(Lexer& lexer);

}  // namespace heddle::ptx
