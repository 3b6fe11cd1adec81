// The lifter: PTX to the LLVM IR of one thread.
#pragma once

#include <memory>
#include <string_view>

#include "ptx/module.h"

namespace llvm {
class LLVMContext;
class Module;
}  // namespace llvm

namespace heddle::lift {

/// Gives a module of unoptimised thread IR (see ir/builtins.h). The kernel is its one external
/// definition and has its PTX name; the functions that it reaches are internal. Registers and the
/// arguments of calls are allocas. The line of each debug location is a line of the PTX.
///
/// Throws a UserError that quotes the instruction and names its line and the kernel.
std::unique_ptr<llvm::Module> lift_kernel(const ptx::Module& source, std::string_view name,
                                          llvm::LLVMContext& context);

}  // namespace heddle::lift
