// The few things that the engine does to a processor directly.
#pragma once

#include <cstddef>
#include <cstdint>

namespace heddle::host {

/// One round of a busy wait.
inline void relax() { __builtin_ia32_pause(); }

// `context` is the third argument of a signal handler.

uintptr_t interrupted_instruction(const void* context);

/// When the handler returns, the thread calls `function` on the stack that ends at `stack_top`.
/// The function must not return.
void resume_in(void* context, void (*function)(), std::byte* stack_top);

/// When the handler returns, the thread gets SIGTRAP after each instruction, or no longer does.
void set_single_stepping(void* context, bool is_on);

}  // namespace heddle::host
