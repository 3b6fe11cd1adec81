// What Clang's host module needs before it is optimized.
#pragma once

#include <string>
#include <string_view>

namespace llvm {
class GlobalVariable;
class Module;
}  // namespace llvm

namespace heddle::cc {

// The object file's sections for containers that are ready to load, and that await the device link.
inline constexpr const char* kLinkedSection = ".heddle.code";
inline constexpr const char* kRelocatableSection = ".heddle.relocatable";

/// A relocatable unit's constructor calls this function, which the device link defines.
std::string registration_function(std::string_view unit_id);

llvm::GlobalVariable* define_container(llvm::Module& module, std::string_view bytes,
                                       const char* section);

/// Puts the container in the place of Clang's stand-in, has it registered before the program's own
/// static constructors run, and sends each use of a managed variable to its real address.
/// Throws a UserError if such an address is needed as a constant.
void prepare_host_module(llvm::Module& module, std::string_view container, std::string_view unit_id,
                         bool is_relocatable);

}  // namespace heddle::cc
