// LLVM's code generators, for PTX and for the host.
#pragma once

#include <memory>
#include <string>
#include <vector>

namespace llvm {
class Module;
class TargetMachine;
}  // namespace llvm

namespace heddle::cc {

/// Call it once, before any thread uses LLVM.
void initialize_llvm(std::vector<const char*> options = {});

std::unique_ptr<llvm::TargetMachine> make_device_machine(unsigned target);
std::unique_ptr<llvm::TargetMachine> make_host_machine();

/// PTX text from a device machine, and an object file from the host's.
std::string generate_code(llvm::Module& module, llvm::TargetMachine& machine);

}  // namespace heddle::cc
