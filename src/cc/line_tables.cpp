#include "cc/line_tables.h"

#include <llvm/IR/DIBuilder.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

#include "toolchain/installation.h"

namespace heddle::cc {
namespace {

using namespace llvm;
namespace fs = std::filesystem;

bool is_library_header(StringRef path) {
  const toolchain::Installation& heddle = toolchain::installation();
  return path.starts_with(heddle.headers().native() + '/') ||
         path.starts_with(heddle.llvm().native() + '/') || path.starts_with("/usr/include/") ||
         path.starts_with("/usr/lib/");
}

container::Frame frame_of(const DILocation& location) {
  fs::path path = fs::path(location.getDirectory().str()) / location.getFilename().str();
  return {location.getScope()->getSubprogram()->getName().str(), path.lexically_normal(),
          location.getLine(), location.getColumn(), is_library_header(path.native())};
}

class Flattener {
 public:
  explicit Flattener(Module& module) : module_(module), builder_(module) {}

  container::CallChainTable run() && {
    // Stripping leaves the old locations alive in the context.
    std::vector<std::pair<Instruction*, const DILocation*>> originals;
    for (Function& function : module_) {
      for (Instruction& instruction : instructions(function)) {
        if (instruction.getDebugLoc())
          originals.emplace_back(&instruction, instruction.getDebugLoc());
      }
    }
    StripDebugInfo(module_);
    unit_ = builder_.createCompileUnit(
        DISourceLanguageName(dwarf::DW_LANG_C_plus_plus),
        file_named(fs::absolute(module_.getSourceFileName()).lexically_normal()), "Heddle",
        /*isOptimized=*/true, "", 0, "", DICompileUnit::DebugDirectivesOnly);
    for (auto [instruction, original] : originals) {
      const Position& position = position_of(*original);
      instruction->setDebugLoc(DILocation::get(module_.getContext(), position.line, position.column,
                                               scope_for(*instruction->getFunction(), position)));
    }
    builder_.finalize();
    return std::move(table_);
  }

 private:
  struct Position {
    DIFile* file;
    unsigned line;
    unsigned column;
  };

  DIFile* file_named(const std::string& path) { return builder_.createFile(path, ""); }

  const Position& position_of(const DILocation& location) {
    auto [entry, is_new] = positions_.try_emplace(&location);
    if (is_new) {
      container::CallChain chain = call_chain_of(location);
      const container::Frame& frame = container::user_frame(chain);
      entry->second = {file_named(frame.file), frame.line, frame.line == 0 ? 0 : table_.add(chain)};
    }
    return entry->second;
  }

  DILocalScope* scope_for(Function& function, const Position& position) {
    if (function.getSubprogram() == nullptr) {
      function.setSubprogram(
          builder_.createFunction(unit_, function.getName(), "", position.file, position.line,
                                  builder_.createSubroutineType(builder_.getOrCreateTypeArray({})),
                                  position.line, DINode::FlagZero, DISubprogram::SPFlagDefinition));
    }
    return builder_.createLexicalBlockFile(function.getSubprogram(), position.file);
  }

  Module& module_;
  DIBuilder builder_;
  DICompileUnit* unit_ = nullptr;
  DenseMap<const DILocation*, Position> positions_;
  container::CallChainTable table_;
};

}  // namespace

container::CallChain call_chain_of(const DILocation& location) {
  container::CallChain chain;
  for (const DILocation* frame = &location; frame != nullptr; frame = frame->getInlinedAt()) {
    // Line 0 is an instruction that the optimizer merged from several lines of one function.
    if (frame->getLine() != 0 || frame->getInlinedAt() == nullptr)
      chain.push_back(frame_of(*frame));
  }
  return chain;
}

container::CallChainTable flatten_line_tables(Module& module) { return Flattener(module).run(); }

}  // namespace heddle::cc
