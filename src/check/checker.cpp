// The observer of `heddle check`: hands the host's events to the checkers.

#include <condition_variable>

#include "check/api_errors.h"
#include "check/device_heap.h"
#include "check/endless_waits.h"
#include "check/grid_checker.h"
#include "check/host_guard.h"
#include "check/leaks.h"
#include "check/stream_races.h"
#include "check/undefined_results.h"
#include "check/uninitialized.h"
#include "check/watchpoints.h"
#include "events/observer.h"
#include "observe/rebuild.h"
#include "observe/report_folder.h"
#include "support/error.h"

namespace heddle::check {
namespace {

using events::StreamPoint;
using events::Work;

/// How long a call waits for work that may in turn be waiting for the host.
constexpr auto kLongestWait = std::chrono::milliseconds(50);

class WorkChecker final : public events::WorkObserver {
 public:
  explicit WorkChecker(const Work& work)
      : work_(work),
        operands_(work.operands.begin(), work.operands.end()),
        operation_(lasting<StreamOrder>().issue(work.point, name_of(work))) {
    lasting<HostGuard>().begin_work();
  }

  /// Lets the work finish, so that the memory can be guarded when the program goes on. The checks
  /// themselves still take it to be unfinished until the program has waited.
  void on_queued() override {
    std::unique_lock lock(progress().mutex);
    if (progress().left_running != 0 || !lasting<HostGuard>().is_due(operation_->stack)) return;
    while (!progress().changed.wait_for(lock, kLongestWait, [&] { return has_ended_; })) {
      if (progress().waiting == 0) continue;
      is_left_running_ = true;
      ++progress().left_running;
      return;
    }
    lock.unlock();
    lasting<HostGuard>().protect();
  }

  void begin() override {
    lasting<StreamOrder>().begin(*operation_);
    if (work_.kind != Work::Kind::Launch) note_other_work(true);
    if (work_.kind == Work::Kind::HostCall) {
      note_host_function();
      if (work_.task == Work::Task::Function) lasting<HostGuard>().note_host_function(*operation_);
      if (work_.task != Work::Task::Library) note_waiting();
    }
    if (work_.kind == Work::Kind::Copy) check_transfer({operation_, work_.from, false});
    if (work_.to.begin != nullptr) check_transfer({operation_, work_.to, true});
    for (const events::Operand& operand : operands_) {
      if (operand.is_used) check_defined(*operation_, operand.region);
      check_transfer({operation_, operand.region, operand.is_written});
    }
    if (work_.kind == Work::Kind::Copy && work_.from.kind == events::MemoryKind::Device &&
        work_.to.kind != events::MemoryKind::Device)
      note_copy_to_host(operation_, work_.from, work_.to);
  }

  std::unique_ptr<events::GridObserver> observe_grid(const events::GridInfo& grid) override {
    if (grid.waits) note_waiting();
    return check_grid(grid, operation_);
  }

  void end() override {
    if (work_.kind != Work::Kind::Launch) note_other_work(false);
    if (work_.task == Work::Task::AwaitValue) lasting<StreamOrder>().note_value_seen();
    lasting<HostGuard>().end_work();
    std::scoped_lock lock(progress().mutex);
    has_ended_ = true;
    progress().waiting -= may_wait_ ? 1 : 0;
    progress().left_running -= is_left_running_ ? 1 : 0;
    progress().changed.notify_all();
  }

 private:
  struct Progress {
    std::mutex mutex;
    std::condition_variable changed;
    /// The running work that may wait for something, and the work that was not waited for to its
    /// end.
    unsigned waiting = 0;
    unsigned left_running = 0;
  };

  static Progress& progress() { return lasting<Progress>(); }

  static std::string_view name_of(const Work& work) {
    if (work.task == Work::Task::Library) return kLibraryCall;
    constexpr std::string_view kNames[] = {"kernel", "copy", "fill", "host function"};
    return kNames[static_cast<size_t>(work.kind)];
  }

  void note_waiting() {
    std::scoped_lock lock(progress().mutex);
    if (!std::exchange(may_wait_, true)) ++progress().waiting;
  }

  Work work_;
  std::vector<events::Operand> operands_;
  std::shared_ptr<Operation> operation_;
  bool may_wait_ = false;
  bool has_ended_ = false;
  bool is_left_running_ = false;
};

class Checker final : public events::Observer {
 public:
  Checker() {
    write_findings();
    observe::call_at_exit([](int status) {
      lasting<HostGuard>().open();
      end_watches();
      // A program that gives up does not tidy up.
      write_last_findings([&] {
        if (status != 0) restore_last_api_error();
        if (status == 0 && !has_stopped_kernel()) report_leaks();
      });
    });
  }

  events::Needs needs() const override {
    return {.probes = events::Probes::Checking, .isolated_allocations = true, .exact_order = true};
  }

  std::optional<std::string> rebuild(std::string_view container) override try {
    return observe::rebuild_container(container, stops_at_findings() ? "debug" : "check");
  } catch (const UserError& error) {
    add_warning(error.what());
    return std::nullopt;
  }

  void on_allocate(const events::Allocation& allocation) override {
    guard_.open();
    auto object = std::make_shared<Object>(Object::Sort::Allocation, address_of(allocation.begin),
                                           allocation.size);
    object->allocation = allocation;
    object->allocated = observe::capture_host_stack();
    object->shadow = std::vector<ShadowPage>(allocation.size / ShadowPage::kBytes + 1);
    poison_allocation(allocation);
    objects_.add(object);
    guard_after(object->allocated);
  }

  void on_free(const std::byte* begin, StreamPoint after) override {
    ObjectPointer object = objects_.find(address_of(begin));
    if (object == nullptr) return;
    guard_.open();
    std::shared_ptr<const Operation> operation = order_.issue(after, "free");
    if (after.stream != 0)
      check_transfer(
          {operation, {.begin = object->allocation.begin, .row_bytes = object->size}, true});
    {
      std::scoped_lock lock(object->mutex);
      object->freed = operation;
    }
    objects_.retire(object);
    // Work that came before a free in a stream may still be recording its accesses.
    for (ShadowPage& page : object->shadow) {
      std::scoped_lock lock(page);
      page.clear();
    }
    guard_after(operation->stack);
  }

  void on_abandon(const std::byte* begin) override {
    guard_.open();
    ObjectPointer object = objects_.find(address_of(begin));
    if (object == nullptr) return;
    if (object->allocation.is_registered) return objects_.retire(object);
    std::scoped_lock lock(object->mutex);
    object->freed = order_.issue({}, "free");
    object->is_abandoned = true;
  }

  void on_device_heap(std::span<std::byte> heap) override { add_device_heap(heap); }

  std::shared_ptr<events::WorkObserver> on_work(const Work& work) override {
    note_program_goes_on();
    // The longer a word is watched, the likelier it is to have become something else.
    if (work.kind == Work::Kind::Launch) end_watches();
    return std::make_shared<WorkChecker>(work);
  }

  void on_stream_wait(StreamPoint waiter, StreamPoint awaited) override {
    order_.note_stream_wait(waiter, awaited);
  }

  void before_host_wait(events::WaitReason /*reason*/) override { note_host_wait(true); }

  void after_host_wait(StreamPoint awaited, events::WaitReason /*reason*/) override {
    note_host_wait(false);
    bool is_news = !order_.host_clock().covers(awaited);
    order_.note_host_wait(awaited);
    watch_copied_results();
    if (!is_news) return;
    guard_.open();
    if (!guard_.is_due(observe::capture_host_stack())) return;
    watch_managed_results();
    guard_.protect();
  }

  void on_event_timed(StreamPoint point) override {
    if (!guard_.may_know_of(point)) report_early_timing();
  }

  void on_refusal(std::string_view reason) override { note_refusal(reason); }
  void on_bad_range(const std::byte* begin, size_t bytes) override {
    note_bad_range(address_of(begin), bytes);
  }
  void on_api_error(int code, std::string_view name) override { report_api_error(code, name); }
  void on_library_error(std::string_view function, int status) override {
    report_library_error(function, status);
  }
  void on_error_read() override { excuse_api_errors(); }

 private:
  void guard_after(observe::HostStack call) {
    if (guard_.is_due(call)) guard_.protect();
  }

  StreamOrder& order_ = lasting<StreamOrder>();
  AddressSpace& objects_ = lasting<AddressSpace>();
  HostGuard& guard_ = lasting<HostGuard>();
};

}  // namespace
}  // namespace heddle::check

heddle::events::Observer* heddle_create_observer() {
  return &heddle::check::lasting<heddle::check::Checker>();
}
