#include "check/signal_handler.h"

namespace heddle::check {

SignalHandler::SignalHandler(int number, Function function) {
  struct sigaction action = {};
  action.sa_sigaction = function;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK;
  sigaction(number, &action, &previous_);
}

void SignalHandler::pass_on(int number, siginfo_t* info, void* context) const {
  if (previous_.sa_handler == SIG_DFL || previous_.sa_handler == SIG_IGN) {
    // A faulting instruction runs again when this returns, and then ends the process.
    std::signal(number, SIG_DFL);
    if (info->si_code <= 0 || number == SIGTRAP) std::raise(number);
  } else if ((previous_.sa_flags & SA_SIGINFO) != 0) {
    previous_.sa_sigaction(number, info, context);
  } else {
    previous_.sa_handler(number);
  }
}

}  // namespace heddle::check
