#include "host/processor.h"

#include <ucontext.h>

namespace heddle::host {

uintptr_t interrupted_instruction(const void* context) {
  return static_cast<const ucontext_t*>(context)->uc_mcontext.gregs[REG_RIP];
}

void resume_in(void* context, void (*function)(), std::byte* stack_top) {
  greg_t* registers = static_cast<ucontext_t*>(context)->uc_mcontext.gregs;
  registers[REG_RIP] = reinterpret_cast<greg_t>(function);
  // As after a call: a return address has been pushed on a stack that was aligned to 16 bytes.
  registers[REG_RSP] = (reinterpret_cast<greg_t>(stack_top) & -16) - 8;
}

void set_single_stepping(void* context, bool is_on) {
  constexpr greg_t kTrapFlag = 0x100;
  greg_t& flags = static_cast<ucontext_t*>(context)->uc_mcontext.gregs[REG_EFL];
  flags = is_on ? flags | kTrapFlag : flags & ~kTrapFlag;
}

}  // namespace heddle::host
