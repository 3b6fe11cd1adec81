#pragma once

#include <csignal>

namespace heddle::check {

/// A handler that stands before the one that the program, or another of these, has installed.
class SignalHandler {
 public:
  using Function = void (*)(int number, siginfo_t* info, void* context);

  SignalHandler(int number, Function function);

  /// For a signal that is not this handler's.
  void pass_on(int number, siginfo_t* info, void* context) const;

 private:
  struct sigaction previous_ = {};
};

}  // namespace heddle::check
