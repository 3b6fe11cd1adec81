#include "engine/fiber.h"

// Boost's fiber class unwinds a stack when it is destroyed, which compiled kernels do not allow.
#include <boost/context/detail/fcontext.hpp>

#ifndef __has_feature
#define __has_feature(feature) 0
#endif
#if __has_feature(address_sanitizer)
#include <sanitizer/asan_interface.h>
#elif __has_feature(thread_sanitizer)
#include <sanitizer/tsan_interface.h>
#endif

namespace heddle::engine {

namespace context = boost::context::detail;

struct Fiber::Entry {
  static void run(context::transfer_t transfer) {
    Fiber& previous = *static_cast<Fiber*>(transfer.data);
    Fiber& self = *previous.next_;
    self.note_arrival(transfer.fctx, previous);
    self.body_(self.argument_);
  }
};

Fiber::~Fiber() { forget_sanitizer_state(); }

void Fiber::prepare(std::span<std::byte> stack, void (*body)(void*), void* argument) {
  forget_sanitizer_state();
  body_ = body;
  argument_ = argument;
  stack_bottom_ = stack.data();
  stack_size_ = stack.size();
#if __has_feature(address_sanitizer)
  __asan_unpoison_memory_region(stack.data(), stack.size());
#elif __has_feature(thread_sanitizer)
  sanitizer_state_ = __tsan_create_fiber(0);
#endif
  context_ = context::make_fcontext(stack.data() + stack.size(), stack.size(), &Entry::run);
}

void Fiber::switch_to(Fiber& next) {
  next_ = &next;
  void* target = next.context_;
#if __has_feature(address_sanitizer)
  __sanitizer_start_switch_fiber(&sanitizer_state_, next.stack_bottom_, next.stack_size_);
#elif __has_feature(thread_sanitizer)
  if (body_ == nullptr) sanitizer_state_ = __tsan_get_current_fiber();
  __tsan_switch_to_fiber(next.sanitizer_state_, 0);
#endif
  context::transfer_t transfer = context::jump_fcontext(target, this);
  note_arrival(transfer.fctx, *static_cast<Fiber*>(transfer.data));
}

void Fiber::note_arrival(void* previous_context, Fiber& previous) {
#if __has_feature(address_sanitizer)
  __sanitizer_finish_switch_fiber(sanitizer_state_, &previous.stack_bottom_, &previous.stack_size_);
#endif
  previous.context_ = previous_context;
}

void Fiber::forget_sanitizer_state() {
#if __has_feature(thread_sanitizer)
  if (body_ != nullptr) __tsan_destroy_fiber(sanitizer_state_);
#endif
}

}  // namespace heddle::engine
