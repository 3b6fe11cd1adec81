#include "check/host_guard.h"

#include <fmt/core.h>
#include <sys/mman.h>

#include "check/stream_races.h"
#include "host/processor.h"

namespace heddle::check {
namespace {

constexpr uint64_t kAlwaysGuardedCalls = 32;
/// Other calls are guarded while that has taken less than this, and one part in so many of the run.
constexpr auto kFreeTime = std::chrono::milliseconds(250);
constexpr int kShareOfTime = 8;

constexpr int kOpen = PROT_READ | PROT_WRITE;

/// A step takes some ten microseconds.
constexpr unsigned kMostRecentSteps = 1024;
constexpr unsigned kMostSteps = 16 * kMostRecentSteps;

[[gnu::tls_model("initial-exec")]] thread_local bool is_stepping = false;

uint64_t page_start(uint64_t address) { return address / host_page_bytes() * host_page_bytes(); }
uint64_t page_end(uint64_t address) { return page_start(address + host_page_bytes() - 1); }

void set_access(uint64_t begin, uint64_t end, int access) {
  mprotect(reinterpret_cast<void*>(begin), end - begin, access);
}

/// The end of the object, or of the gap after it if the address lies there.
uint64_t end_after(const Object& object, uint64_t address) {
  if (address < page_end(object.end())) return object.end();
  return object.sort == Object::Sort::Allocation ? end_of_gap(object) : address + 1;
}

void report(Kind kind, Object& object, uint64_t address, observe::HostStack stack,
            std::string_view message, std::string_view help,
            const std::function<void(Finding&)>& add_other = {}) {
  add_host_finding({kind, static_cast<uint64_t>(stack)}, [&] {
    Finding finding = {.kind = kind,
                       .message = std::string(message),
                       .detail = "the host touches " + object.describe(address),
                       .locations = {host_location(stack)},
                       .help = std::string(help)};
    if (add_other) add_other(finding);
    object.add_notes(finding);
    return finding;
  });
}

}  // namespace

bool HostGuard::is_due(observe::HostStack call) {
  std::scoped_lock lock(mutex_);
  uint64_t count = ++calls_[call];
  return count <= kAlwaysGuardedCalls || std::has_single_bit(count) ||
         time_spent_ < kFreeTime + (Clock::now() - start_) / kShareOfTime;
}

void HostGuard::begin_work() {
  std::scoped_lock lock(mutex_);
  ++work_;
  open_locked();
}

void HostGuard::end_work() {
  std::scoped_lock lock(mutex_);
  --work_;
}

void HostGuard::open() {
  std::scoped_lock lock(mutex_);
  open_locked();
}

void HostGuard::open_locked() {
  if (ranges_.empty()) return;
  Clock::time_point start = Clock::now();
  for (const Range& range : ranges_) set_access(range.begin, range.end, kOpen);
  ranges_.clear();
  time_spent_ += Clock::now() - start;
}

void HostGuard::note_host_function(const Operation& operation) {
  std::scoped_lock lock(mutex_);
  seen_by_host_functions_.include(operation.clock);
}

StreamClock HostGuard::known_to_host() {
  StreamClock clock = lasting<StreamOrder>().host_clock();
  clock.include(seen_by_host_functions_);
  return clock;
}

bool HostGuard::may_know_of(events::StreamPoint point) {
  std::scoped_lock lock(mutex_);
  StreamClock clock = known_to_host();
  return clock.covers(point) || lasting<GridHistory>().may_have_signaled_host(clock);
}

void HostGuard::protect() {
  std::scoped_lock lock(mutex_);
  if (handlers_ == nullptr) handlers_ = new Handlers;
  if (work_ != 0) return;
  open_locked();
  Clock::time_point start = Clock::now();
  recent_steps_ = 0;
  auto& history = lasting<GridHistory>();
  GridHistory::Reader reader(history);
  StreamClock clock = known_to_host();
  bool is_informed = history.may_have_signaled_host(clock);
  uint32_t floor = history.floor_for(clock);
  for (const ObjectPointer& object : lasting<AddressSpace>().all()) {
    bool is_allocation = object->sort == Object::Sort::Allocation;
    if ((!is_allocation && !object->is_host_visible()) || object->allocation.belongs_to_graph)
      continue;
    std::scoped_lock object_lock(object->mutex);
    if (!object->is_host_visible() || object->freed != nullptr) {
      // With their gaps, neighbours make one range.
      add(*object, object->begin, end_of_gap(*object), PROT_NONE);
      continue;
    }
    if (!is_informed) find_hazards(*object, clock, floor);
    if (is_allocation) add(*object, page_end(object->end()), end_of_gap(*object), PROT_NONE);
  }
  std::ranges::sort(ranges_, std::greater(), &Range::access);
  for (const Range& range : ranges_) set_access(range.begin, range.end, range.access);
  time_spent_ += Clock::now() - start;
}

void HostGuard::find_hazards(Object& object, const StreamClock& clock, uint32_t floor) {
  for (const Transfer& transfer : object.transfers) {
    if (clock.covers(transfer.operation->point)) continue;
    uint64_t begin = address_of(transfer.region.begin);
    uint64_t end = begin + span_of(transfer.region);
    // A system call fails on a protected page, and may be filling the buffer's other half.
    if (page_end(begin) < page_start(end)) {
      begin = page_end(begin);
      if (end != object.end()) end = page_start(end);
    }
    add(object, begin, end, transfer.writes ? PROT_NONE : PROT_READ);
  }
  for (uint64_t begin = object.begin; const ShadowPage& page : object.shadow) {
    bool is_written = std::max(page.last_write, page.last_update) >= floor;
    if (is_written || page.last_read >= floor)
      add(object, begin, std::min(begin + ShadowPage::kBytes, object.end()),
          is_written ? PROT_NONE : PROT_READ);
    begin += ShadowPage::kBytes;
  }
}

void HostGuard::add(const Object& object, uint64_t begin, uint64_t end, int access) {
  Range range = {page_start(begin), page_end(end), access};
  if (object.allocation.is_registered) {
    // Its first and last pages hold other data of the program's.
    range = {std::max(range.begin, page_end(object.begin)),
             std::min(range.end, page_start(object.end())), access};
    if (range.begin >= range.end) return;
  }
  if (!ranges_.empty() && ranges_.back().end == range.begin && ranges_.back().access == access &&
      !ranges_.back().is_brief) {
    ranges_.back().end = range.end;
  } else {
    ranges_.push_back(range);
  }
}

void HostGuard::handle_fault(int number, siginfo_t* info, void* context) {
  int saved_errno = errno;
  if (info->si_code != SEGV_ACCERR ||
      !lasting<HostGuard>().explain_fault(address_of(info->si_addr), context))
    handlers_->fault.pass_on(number, info, context);
  errno = saved_errno;
}

void HostGuard::handle_step(int number, siginfo_t* info, void* context) {
  if (info->si_code != TRAP_TRACE || !std::exchange(is_stepping, false))
    return handlers_->step.pass_on(number, info, context);
  int saved_errno = errno;
  host::set_single_stepping(context, false);
  lasting<HostGuard>().end_step();
  errno = saved_errno;
}

bool HostGuard::take_step() {
  if (is_stepping) return true;
  if (stops_at_findings() || recent_steps_ == kMostRecentSteps || steps_ == kMostSteps)
    return false;
  ++recent_steps_;
  ++steps_;
  return is_stepping = true;
}

void HostGuard::end_step() {
  std::scoped_lock lock(mutex_);
  while (!ranges_.empty() && ranges_.back().is_brief) {
    Range brief = ranges_.back();
    ranges_.pop_back();
    if (const Range* lasting = range_at(brief.begin))
      set_access(brief.begin, brief.end, lasting->access);
  }
}

const HostGuard::Range* HostGuard::range_at(uint64_t address) const {
  auto range = std::find_if(ranges_.rbegin(), ranges_.rend(), [&](const Range& range) {
    return address >= range.begin && address < range.end;
  });
  return range == ranges_.rend() ? nullptr : &*range;
}

/// The fault is the program's own instruction, so it is safe to lock and to allocate.
bool HostGuard::explain_fault(uint64_t address, void* context) {
  std::scoped_lock lock(mutex_);
  const Range* range = range_at(address);
  ObjectPointer object = lasting<AddressSpace>().around(address).front();
  if (range == nullptr || range->access == kOpen || object == nullptr) {
    return object != nullptr && object->holds(address, 1) &&
           std::exchange(last_unexplained_, address) != address;
  }
  std::optional<observe::HostStack> stack =
      observe::capture_interrupted_stack(host::interrupted_instruction(context));
  bool is_write = range->access == PROT_READ;
  int access = stack ? judge(*object, address, is_write, *stack) : kOpen;
  if (access == PROT_NONE || !stack) {
    // After a finding, the rest of the object would only repeat it.
    add(*object, std::min(object->begin, address), end_after(*object, address), kOpen);
  } else {
    ranges_.push_back({page_start(address), page_end(address + 1), access, take_step()});
    if (is_stepping) host::set_single_stepping(context, true);
  }
  set_access(ranges_.back().begin, ranges_.back().end, ranges_.back().access);
  return true;
}

/// Gives PROT_NONE after a finding, or else what the page may now allow. A fault does not say
/// whether it is a write, unless the page could be read.
int HostGuard::judge(Object& object, uint64_t address, bool is_write, observe::HostStack stack) {
  std::unique_lock lock(object.mutex);
  bool is_freed = object.freed != nullptr;
  std::vector<Transfer> transfers = object.transfers;
  lock.unlock();
  if (!object.is_host_visible()) {
    report(Kind::HostPointer, object, address, stack, "the host touches device memory",
           "copy the data with cudaMemcpy, or allocate it with cudaMallocManaged");
    return PROT_NONE;
  }
  if (is_freed) {
    report(Kind::UseAfterFree, object, address, stack,
           "the host touches memory that has been freed", "free the memory after its last use");
    return PROT_NONE;
  }

  if (object.sort == Object::Sort::Allocation && address >= page_end(object.end())) {
    report(Kind::OutOfBounds, object, address, stack, "the host runs past the end of an allocation",
           "check that the allocation's size is in bytes");
    return PROT_NONE;
  }

  constexpr std::string_view kAdvice =
      "wait first, with cudaStreamSynchronize, cudaEventSynchronize or cudaDeviceSynchronize";
  StreamClock clock = known_to_host();
  for (const Transfer& transfer : transfers) {
    if ((!transfer.writes && !is_write) || clock.covers(transfer.operation->point) ||
        !overlaps(transfer.region, address, 1))
      continue;
    std::string_view name = transfer.operation->name;
    report(
        Kind::StreamRace, object, address, stack,
        fmt::format("the host touches memory that a {} may still be {}", name,
                    transfer.writes ? "writing" : "reading"),
        kAdvice, [&](Finding& finding) {
          finding.locations.push_back(host_location(
              transfer.operation->stack, fmt::format("the host has not waited for this {}", name)));
        });
    return PROT_NONE;
  }
  auto& history = lasting<GridHistory>();
  GridHistory::Reader reader(history);
  std::optional<KernelAccess> access =
      find_kernel_access(object, address, 1, is_write, clock, history.floor_for(clock));
  if (!access) return is_write ? kOpen : PROT_READ;
  report(Kind::StreamRace, object, address, stack,
         "the host touches memory that a kernel may still be using", kAdvice,
         [&](Finding& finding) { access->add_notes(finding); });
  return PROT_NONE;
}

}  // namespace heddle::check
