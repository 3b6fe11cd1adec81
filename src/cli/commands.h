// The subcommands of `heddle`. Each gets the words after its name and throws a UserError.
#pragma once

#include "toolchain/process.h"

namespace heddle::cli {

using Arguments = toolchain::Command;

/// Turns this process into the target, so that its output, signals and status are the target's own.
int run(const Arguments& arguments);

int run_check(const Arguments& arguments);
int run_profile(const Arguments& arguments);
int run_debug(const Arguments& arguments);

int bundle(const Arguments& arguments);
int completion(const Arguments& arguments);
int info(const Arguments& arguments);

}  // namespace heddle::cli
