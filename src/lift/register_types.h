#pragma once

#include <span>
#include <vector>

#include "lift/pattern.h"

namespace heddle::lift {

/// Chooses how to hold each register: as f32, as f64, or as bits. Clang declares them all as bits,
/// and a float that crosses a loop or a select as an integer hides patterns from the optimiser.
std::vector<ptx::Type> choose_register_types(const ptx::Function& function,
                                             std::span<const Decoded> instructions);

}  // namespace heddle::lift
