#pragma once

#include "cc/options.h"

namespace llvm {
class Module;
}

namespace heddle::cc {

/// The section in which Heddle's headers put __managed__ variables, as a mark.
inline constexpr const char* kManagedSection = "heddle.managed";

/// Gives Clang's device module the meaning that nvcc would, and removes nothing from it.
///
/// After: the built-in variables are special registers, managed variables are marked for the back
/// end, and every option that matters is in the IR, so that it can be linked and lowered later.
void prepare_device_module(llvm::Module& module, const DeviceOptions& options);

/// Whether any part of the module was compiled with -G.
bool is_debug_module(const llvm::Module& module);

/// Lets `cuModuleGetGlobal` find a file's static variables by their plain names, as nvcc does.
void expose_static_variables(llvm::Module& module);

}  // namespace heddle::cc
