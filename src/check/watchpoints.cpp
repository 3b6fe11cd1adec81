#include "check/watchpoints.h"

#include <dlfcn.h>
#include <linux/hw_breakpoint.h>
#include <linux/perf_event.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <string_view>
#include <utility>

#include "check/findings.h"
#include "check/signal_handler.h"
#include "host/processor.h"

namespace heddle::check {
namespace {

/// Linux's TRAP_PERF, which the C library does not name.
constexpr int kPerfTrap = 6;

/// Each touch takes some microseconds, and the memory may have found a busier use.
constexpr unsigned kMostTouches = 64;

struct Watch {
  int event = -1;
  uint64_t address = 0;
  unsigned touches = 0;
  Watcher watcher;

  /// It frees nothing, since the touch may have come from within malloc.
  void end() {
    if (event >= 0) close(std::exchange(event, -1));
  }
};

struct ThreadWatches {
  std::array<Watch, 4> watches;
  unsigned count = 0;
};

/// A plain pointer, which a signal handler may read in any thread.
[[gnu::tls_model("initial-exec")]] thread_local ThreadWatches* this_thread = nullptr;

/// A watch holds a file descriptor, which would outlive its thread.
struct EndWithThread {
  ~EndWithThread() {
    end_watches();
    delete std::exchange(this_thread, nullptr);
  }
};

/// It copies, frees and allocates, and holds its locks meanwhile.
bool is_in_c_library(uintptr_t instruction) {
  Dl_info place = {};
  return dladdr(reinterpret_cast<void*>(instruction), &place) == 0 ||
         std::string_view(place.dli_fname).find("/libc.so") != std::string_view::npos;
}

void note_touch(Watch& watch, uintptr_t next_instruction) {
  if (++watch.touches == kMostTouches) return watch.end();
  if (is_in_c_library(next_instruction)) return;
  std::optional<observe::HostStack> stack =
      observe::capture_interrupted_stack(next_instruction, observe::Culprit::Previous);
  // The watcher reads the word too.
  ioctl(watch.event, PERF_EVENT_IOC_DISABLE, 0);
  if (stack && !watch.watcher(*stack)) return watch.end();
  ioctl(watch.event, PERF_EVENT_IOC_ENABLE, 0);
}

const SignalHandler& trap_handler() {
  static const SignalHandler handler(SIGTRAP, [](int number, siginfo_t* info, void* context) {
    if (info->si_code != kPerfTrap || this_thread == nullptr)
      return trap_handler().pass_on(number, info, context);
    int saved_errno = errno;
    for (Watch& watch : this_thread->watches) {
      if (watch.event >= 0 && watch.address == reinterpret_cast<uint64_t>(info->si_addr))
        note_touch(watch, host::interrupted_instruction(context));
    }
    errno = saved_errno;
  });
  return handler;
}

}  // namespace

bool watch_word(uint64_t address, Watcher watcher) {
  // A debugger would stop at each touch, and wants the watchpoints for itself.
  if (stops_at_findings()) return false;
  trap_handler();
  thread_local EndWithThread end_with_thread;
  if (this_thread == nullptr) this_thread = new ThreadWatches;
  for (Watch& watch : this_thread->watches) {
    if (watch.address == address) watch.end();
  }
  Watch& watch = this_thread->watches[this_thread->count++ % this_thread->watches.size()];
  watch.end();
  watch = {.address = address, .watcher = std::move(watcher)};

  perf_event_attr request = {.type = PERF_TYPE_BREAKPOINT, .size = sizeof request};
  request.bp_type = HW_BREAKPOINT_RW;
  request.bp_addr = address;
  request.bp_len = HW_BREAKPOINT_LEN_4;
  request.sample_period = 1;
  request.exclude_kernel = request.exclude_hv = request.sigtrap = request.remove_on_exec = 1;
  watch.event = static_cast<int>(syscall(SYS_perf_event_open, &request, /*pid=*/0, /*cpu=*/-1,
                                         /*group=*/-1, PERF_FLAG_FD_CLOEXEC));
  return watch.event >= 0;
}

void end_watches() {
  if (this_thread == nullptr) return;
  for (Watch& watch : this_thread->watches) watch.end();
}

}  // namespace heddle::check
