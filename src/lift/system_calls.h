#pragma once

#include "lift/frame.h"

namespace heddle::lift {

/// Calls a function that the module declares and the device provides, such as `vprintf`. Throws a
/// UserError if there is none. `arguments` holds the results, then the parameters.
void call_system(Frame& frame, const ptx::Function& callee, std::span<const Pointer> arguments);

}  // namespace heddle::lift
