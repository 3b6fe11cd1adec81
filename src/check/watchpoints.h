// The processor's watchpoints, through Linux's perf events. Unlike a protected page, one costs
// nothing until its very word is touched, and may lie on the stack or among the program's own data.
#pragma once

#include <cstdint>
#include <functional>

#include "observe/host_stack.h"

namespace heddle::check {

/// Is called just after the program's own code has touched the word. Gives whether to go on
/// watching.
using Watcher = std::function<bool(observe::HostStack)>;

/// Watches an aligned word for the calling thread, in place of its oldest if it has four. Gives
/// false if the system does not allow that, as in many containers.
bool watch_word(uint64_t address, Watcher watcher);

/// Ends those of the calling thread.
void end_watches();

}  // namespace heddle::check
