#include "check/api_errors.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "check/grid_checker.h"
#include "check/objects.h"
#include "observe/source_text.h"
#include "support/demangle.h"

namespace heddle::check {
namespace {

/// Out of memory, no such device, limit or peer access, not found, not supported, and a graph that
/// cannot be updated: programs find these out by trying.
constexpr int kEnvironmentErrors[] = {2, 46, 100, 101, 215, 217, 500, 704, 705, 712, 801, 910};
/// Those of a kernel that was stopped, which every later call repeats.
constexpr int kStickyErrors[] = {700, 702, 710, 714, 715, 716, 717, 718, 719};

constexpr int kNotReady = 600;

constexpr std::string_view kCallAdvice = "check the call's arguments, and test its result";
constexpr std::string_view kLaunchAdvice =
    "check the grid, the block (at most 1024 threads) and the shared memory, and call "
    "cudaGetLastError() after each launch";

struct BadRange {
  uint64_t begin;
  uint64_t bytes;
};

struct Failure {
  FindingKey key;
  Finding finding;
};

/// Never destroyed, since static destructors may still call CUDA.
struct ThreadErrors {
  std::optional<BadRange> bad_range;
  std::string refusal;
  std::vector<FindingKey> unread;
  /// Likewise, of calls whose results were dropped.
  std::vector<FindingKey> ignored;
  std::vector<Failure> last;
  bool is_last_launch = false;
  bool is_last_excused = false;
};

ThreadErrors& this_thread() {
  thread_local auto* errors = new ThreadErrors;
  return *errors;
}

struct KernelFault {
  std::mutex mutex;
  std::optional<Location> location;
};

struct Call {
  std::string name = "a call";
  bool is_result_dropped = false;
};

/// Whether the source at the call's column is a statement that consists of the call.
bool is_statement(const container::Frame& frame) {
  observe::SourceText source;
  std::string_view line = source.line(frame.file, frame.line).value_or("");
  if (frame.column == 0 || frame.column > line.size() ||
      !line.substr(frame.column - 1).starts_with("cu"))
    return false;
  std::string_view before = line.substr(0, frame.column - 1);
  if (before.find_first_not_of(" \t") == std::string_view::npos)
    before = source.line(frame.file, frame.line - 1).value_or("");
  size_t last = before.find_last_not_of(" \t");
  return last == std::string_view::npos ||
         std::string_view("=(,?&|").find(before[last]) == std::string_view::npos;
}

struct Calls {
  std::mutex mutex;
  std::map<observe::HostStack, Call> by_stack;
};

Call identify(observe::HostStack stack) {
  auto& calls = lasting<Calls>();
  std::scoped_lock lock(calls.mutex);
  auto [entry, is_new] = calls.by_stack.try_emplace(stack);
  Call& call = entry->second;
  if (!is_new) return call;
  container::CallChain chain = observe::resolve_host_stacks({&stack, 1}).front();
  for (const container::Frame& frame : chain) {
    if (!frame.in_library) {
      call.is_result_dropped = is_statement(frame);
      break;
    }
    std::string_view name = bare_name(frame.function);
    if (name.starts_with("cu")) call.name = name;
  }
  if (call.name == "cudaLaunchKernel") call = {"the kernel's launch", true};
  return call;
}

std::optional<Failure> explain(BadRange range, const Call& call, observe::HostStack stack) {
  ObjectPointer object = lasting<AddressSpace>().around(range.begin).front();
  if (object == nullptr || !object->is_anchor(range.begin)) return std::nullopt;
  std::unique_lock lock(object->mutex);
  bool is_freed = object->freed != nullptr;
  // A free that comes after cudaDeviceReset is too late, but not forgotten.
  if (range.bytes == 0) object->is_abandoned = false;
  lock.unlock();
  if (!is_freed && range.bytes == 0) return std::nullopt;
  Finding finding = {.kind = is_freed ? Kind::UseAfterFree : Kind::OutOfBounds,
                     .message = fmt::format("{} {}", call.name,
                                            is_freed ? "of memory that has been freed"
                                                     : "runs past the end of its memory"),
                     .detail = range.bytes == 0
                                   ? ""
                                   : fmt::format("it covers {} bytes from {}", range.bytes,
                                                 object->describe(range.begin)),
                     .locations = {host_location(stack)},
                     .help = is_freed ? "free the memory once, after its last use"
                                      : "check the size and the offset against the allocation's"};
  object->add_notes(finding);
  return Failure{{finding.kind, static_cast<uint64_t>(stack)}, finding};
}

Failure blame_host_pointer(BadRange range, const Call& call, observe::HostStack stack) {
  return {{Kind::HostPointer, static_cast<uint64_t>(stack)},
          {.message = fmt::format("{} is given memory that is not the device's", call.name),
           .detail = fmt::format("it covers {} bytes at {:#x}", range.bytes, range.begin),
           .locations = {host_location(stack)},
           .help = "pass memory from cudaMalloc or cudaMallocManaged; for a scalar, check the "
                   "pointer mode"}};
}

void blame_kernel(Finding& finding) {
  auto& fault = lasting<KernelFault>();
  std::scoped_lock lock(fault.mutex);
  if (!fault.location) return;
  finding.locations.front().note = std::exchange(finding.message, fault.location->note);
  finding.locations.insert(finding.locations.begin(), *fault.location)->note.clear();
  finding.help = "mend the kernel: once one has been stopped, every later call fails";
}

}  // namespace

void note_bad_range(uint64_t begin, uint64_t bytes) { this_thread().bad_range = {begin, bytes}; }

void note_refusal(std::string_view reason) { this_thread().refusal = reason; }

void report_early_timing() {
  observe::HostStack stack = observe::capture_host_stack();
  add_host_finding({Kind::ApiError, static_cast<uint64_t>(stack), kNotReady}, [&] {
    return Finding{.message = "cudaEventElapsedTime may fail with cudaErrorNotReady",
                   .detail = "the host has not waited for both events",
                   .locations = {host_location(stack)},
                   .help = "call cudaEventSynchronize on the later one first"};
  });
}

void report_api_error(int code, std::string_view name) {
  ThreadErrors& errors = this_thread();
  std::optional<BadRange> range = std::exchange(errors.bad_range, std::nullopt);
  std::string refusal = std::exchange(errors.refusal, {});
  static std::atomic<bool> has_seen_sticky_error = false;
  bool is_sticky = std::ranges::count(kStickyErrors, code) != 0;
  if (is_sticky && (has_explained_fault() || has_seen_sticky_error.exchange(true))) return;

  observe::HostStack stack = observe::capture_host_stack();
  Call call = identify(stack);
  errors.is_last_launch = call.name.ends_with("launch");
  errors.last = {{{Kind::ApiError, static_cast<uint64_t>(stack), static_cast<uint64_t>(code)},
                  {.message = fmt::format("{} fails with {}", call.name, name),
                   .detail = refusal,
                   .locations = {host_location(stack)},
                   .help = std::string(errors.is_last_launch ? kLaunchAdvice : kCallAdvice)}}};
  if (is_sticky) blame_kernel(errors.last.front().finding);
  if (std::optional<Failure> cause =
          range && code == 1 ? explain(*range, call, stack) : std::nullopt)
    errors.last.insert(errors.last.begin(), *cause);

  // This failure takes the place of those before it as the last error.
  if (!errors.ignored.empty() && errors.ignored.back() != errors.last.back().key)
    errors.ignored.clear();
  errors.is_last_excused =
      std::ranges::count(kEnvironmentErrors, code) != 0 && !call.is_result_dropped;
  if (errors.is_last_excused) return;
  for (const Failure& failure : errors.last) {
    add_host_finding(failure.key, [&] { return failure.finding; });
    (call.is_result_dropped ? errors.ignored : errors.unread).push_back(failure.key);
  }
}

void report_library_error(std::string_view function, int status) {
  ThreadErrors& errors = this_thread();
  observe::HostStack stack = observe::capture_host_stack();
  Call call = {std::string(function), identify(stack).is_result_dropped};
  // A GPU would have gone ahead with a bad pointer, so that is the finding, whatever follows.
  if (std::optional<BadRange> range = std::exchange(errors.bad_range, std::nullopt)) {
    Failure cause = explain(*range, call, stack).value_or(blame_host_pointer(*range, call, stack));
    return add_host_finding(cause.key, [&] { return cause.finding; });
  }
  errors.last = {{{Kind::ApiError, static_cast<uint64_t>(stack), static_cast<uint64_t>(status)},
                  {.message = fmt::format("{} fails with status {}", function, status),
                   .locations = {host_location(stack)},
                   .help = std::string(kCallAdvice)}}};
  errors.is_last_excused = !call.is_result_dropped;
  if (call.is_result_dropped)
    add_host_finding(errors.last.front().key, [&] { return errors.last.front().finding; });
}

void note_program_goes_on() { this_thread().ignored.clear(); }

void note_kernel_fault(Location location) {
  auto& fault = lasting<KernelFault>();
  std::scoped_lock lock(fault.mutex);
  if (!fault.location) fault.location = std::move(location);
}

bool has_stopped_kernel() {
  auto& fault = lasting<KernelFault>();
  std::scoped_lock lock(fault.mutex);
  return fault.location.has_value();
}

void excuse_api_errors() {
  ThreadErrors& errors = this_thread();
  for (const FindingKey& key : std::exchange(errors.unread, {})) withdraw_finding(key);
  // To clear the error unseen is a way to accept a call's failure, but hardly a launch's.
  if (errors.is_last_launch && identify(observe::capture_host_stack()).is_result_dropped)
    errors.ignored.clear();
  for (const FindingKey& key : std::exchange(errors.ignored, {})) withdraw_finding(key);
  errors.is_last_excused = true;
}

void restore_last_api_error() {
  ThreadErrors& errors = this_thread();
  if (!errors.is_last_excused) return;
  for (const Failure& failure : errors.last)
    add_finding(failure.key, [&] { return failure.finding; });
}

}  // namespace heddle::check
