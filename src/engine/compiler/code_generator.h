#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "host/vector_unit.h"

namespace llvm {
class Module;
class TargetMachine;
}  // namespace llvm

namespace heddle::engine {

struct ObjectCode {
  /// Position-independent, with all the code in one section.
  std::string bytes;
  /// The stack frames of all the functions together.
  uint64_t stack_bytes = 0;
};

/// LLVM's back end for one vector unit of the host's processor family.
class CodeGenerator {
 public:
  explicit CodeGenerator(const host::VectorUnit& unit);
  ~CodeGenerator();

  llvm::TargetMachine& machine() { return *machine_; }

  /// Makes thread IR a module for this target. Shared pointers keep their 32 bits.
  void adopt(llvm::Module& module) const;

  /// HEDDLE_DUMP=assembly prints the code too.
  ObjectCode generate(llvm::Module& module);

 private:
  std::unique_ptr<llvm::TargetMachine> machine_;
};

}  // namespace heddle::engine
