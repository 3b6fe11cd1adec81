#include "driver/observed.h"

#include "driver/function.h"
#include "driver/library_call.h"
#include "driver/memory.h"

namespace heddle::driver {
namespace {

using events::MemoryKind;
using events::Work;

thread_local std::optional<events::StreamPoint> before_enclosing_step;

MemoryKind kind_of(const Block* block) {
  // The buffer in which a pageable source waits has a block, but no address in it.
  if (block == nullptr || block->begin == nullptr) return MemoryKind::Pageable;
  if (block->kind == Block::Kind::Device) return MemoryKind::Device;
  return block->kind == Block::Kind::Pinned ? MemoryKind::Pinned : MemoryKind::Managed;
}

events::Region describe_region(const Region& region, Extent extent) {
  return {region.begin,     kind_of(region.block.get()), extent.width, extent.height, extent.depth,
          region.row_pitch, region.slice_pitch};
}

}  // namespace

WithinStep::WithinStep(const engine::Marker& before) {
  if (events::needs().exact_order) before_enclosing_step = before.point();
}

WithinStep::~WithinStep() { before_enclosing_step.reset(); }

Work ObservedWork::describe(const KernelLaunch& launch) {
  return {.kind = Work::Kind::Launch, .kernel = launch.function->info().name};
}

Work ObservedWork::describe(const Copy& copy) {
  return {.kind = Work::Kind::Copy,
          .to = describe_region(copy.to, copy.extent),
          .from = describe_region(copy.from, copy.extent)};
}

Work ObservedWork::describe(const Fill& fill) {
  Extent extent = {fill.request.width * fill.request.elementSize, fill.request.height};
  return {.kind = Work::Kind::Fill, .to = describe_region(fill.to, extent)};
}

Work ObservedWork::describe(const HostCall& call) {
  if (call.library == nullptr) return {.kind = Work::Kind::HostCall};
  return {.kind = Work::Kind::HostCall,
          .task = Work::Task::Library,
          .operands = call.library->operands};
}

Work ObservedWork::describe(const ValueWait& /*wait*/) {
  return {.kind = Work::Kind::HostCall, .task = Work::Task::AwaitValue};
}

void ObservedWork::begin(Work work) {
  work.point = before_enclosing_step.value_or(queue_.mark().point());
  ++work.point.position;
  observer_ = events::observer()->on_work(work);
  queue_.run([observer = observer_] {
    if (observer != nullptr) observer->begin();
  });
}

void ObservedWork::end() {
  queue_.run([observer = observer_] { observer->end(); });
  observer_->on_queued();
}

// NOLINTNEXTLINE(performance-unnecessary-value-param): its owner may be destroyed meanwhile.
void wait_on_host(engine::Marker marker, std::optional<events::WaitReason> reason) {
  events::Observer* observer = events::observer();
  if (!marker.is_reached()) {
    if (observer != nullptr && reason) observer->before_host_wait(*reason);
    Unlocked unlocked;
    marker.wait();
  }
  if (observer != nullptr && reason) observer->after_host_wait(marker.point(), *reason);
}

bool query_on_host(const engine::Marker& marker) {
  if (!marker.is_reached()) return false;
  wait_on_host(marker, events::WaitReason::Query);
  return true;
}

void note_allocation(const Block& block) {
  // Modules' variables come with their kernels, and mapped memory is not the process's alone.
  bool is_own = block.origin != Block::Origin::Module && block.origin != Block::Origin::Import &&
                block.origin != Block::Origin::Reservation;
  if (events::observer() == nullptr || !is_own) return;
  events::observer()->on_allocate({block.begin, block.size, kind_of(&block),
                                   block.origin == Block::Origin::Registration,
                                   block.origin == Block::Origin::Graph});
}

void note_array(const Block& block) {
  if (events::needs().isolated_allocations)
    events::observer()->on_allocate({.begin = block.begin, .size = block.size, .is_array = true});
}

void note_free(const Block& block, const engine::Marker& last_use) {
  if (events::observer() != nullptr) events::observer()->on_free(block.begin, last_use.point());
}

void note_bad_range(const void* begin, size_t bytes) {
  if (events::observer() != nullptr)
    events::observer()->on_bad_range(static_cast<const std::byte*>(begin), bytes);
}

void note_library_error(const char* function, int status) {
  if (is_initialized && events::observer() != nullptr)
    events::observer()->on_library_error(function, status);
}

void refuse_quietly(CUresult result, std::string_view reason) {
  if (events::observer() != nullptr) events::observer()->on_refusal(reason);
  throw Failure{result};
}

void refuse_range(const void* begin, size_t bytes) {
  note_bad_range(begin, bytes);
  throw Failure{CUDA_ERROR_INVALID_VALUE};
}

}  // namespace heddle::driver

/// For the runtime; see its note_error.
extern "C" [[gnu::visibility("default")]] void heddle_note_api_error(int code, const char* name) {
  using namespace heddle;
  if (!driver::is_initialized || events::observer() == nullptr) return;
  code == 0 ? events::observer()->on_error_read() : events::observer()->on_api_error(code, name);
}
