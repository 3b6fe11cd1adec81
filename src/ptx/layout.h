// Gives variables their places. Both functions throw a UserError when a limit is passed.
#pragma once

#include "ptx/module.h"

namespace heddle::ptx {

/// Places the global and constant variables in the data segment.
void lay_out_data(Module& module);

/// Finds the functions that a kernel reaches, and places its parameters and shared variables.
void lay_out_kernel(Module& module, Kernel& kernel);

}  // namespace heddle::ptx
