// Separate compilation of device code.
//
// An object built with -rdc carries bitcode, and its constructor calls a function that is named
// after its unit. The device link joins the bitcode of all units, lowers it as one program, and
// makes an object that holds the result and defines those functions.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "cc/options.h"

namespace llvm {
class Module;
}

namespace heddle::cc {

/// Records in a device module which unit it belongs to.
void name_unit(llvm::Module& module, std::string_view unit_id);

/// The object for the relocatable code in these objects and static libraries, if they have any.
/// Other files are skipped. Throws a UserError or StepFailed.
std::optional<std::string> link_device_code(const Words& paths, bool embeds_bitcode);

std::string make_empty_object();

}  // namespace heddle::cc
