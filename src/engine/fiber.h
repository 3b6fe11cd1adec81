#pragma once

#include <cstddef>
#include <span>

namespace heddle::engine {

/// A place where execution can stop and later go on, perhaps on another thread. A default fiber
/// stands for whatever stack first switches away from it.
///
/// A fiber may be abandoned while it is stopped. Nothing on its stack is destroyed then.
class Fiber {
 public:
  Fiber() = default;
  Fiber(const Fiber&) = delete;
  Fiber& operator=(const Fiber&) = delete;
  ~Fiber();

  /// The next switch to this fiber calls `body(argument)` on `stack`. The body must not return.
  void prepare(std::span<std::byte> stack, void (*body)(void*), void* argument);

  /// Stops this fiber, which must be the running one, until another switches to it.
  void switch_to(Fiber& next);

 private:
  struct Entry;

  void note_arrival(void* previous_context, Fiber& previous);
  void forget_sanitizer_state();

  void* context_ = nullptr;
  Fiber* next_ = nullptr;
  void (*body_)(void*) = nullptr;
  void* argument_ = nullptr;

  // Sanitizers must be told of each switch.
  const void* stack_bottom_ = nullptr;
  size_t stack_size_ = 0;
  [[maybe_unused]] void* sanitizer_state_ = nullptr;
};

}  // namespace heddle::engine
