#pragma once

#include "cc/options.h"

namespace heddle::cc {

/// Makes what the options ask for from their inputs. Returns the exit status, which under -run is
/// the program's. Throws a UserError or StepFailed.
int build(const Options& options);

}  // namespace heddle::cc
