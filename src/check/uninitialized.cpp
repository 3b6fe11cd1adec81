#include "check/uninitialized.h"

#include <fmt/core.h>

#include <cstring>

namespace heddle::check {
namespace {

using events::kPoison;

/// Even if it is full of random data, the chance that one word equals the poison is under 1 in
/// 16,000.
constexpr uint64_t kMostSmallObjectBytes = 1 << 20;

constexpr std::string_view kUndefinedSharedAdvice =
    "shared memory starts undefined in each block: write every element that will be read, then "
    "call __syncthreads()";

std::atomic<bool> has_run_host_function = false;

bool is_poison(const std::byte* word) { return std::memcmp(word, &kPoison, sizeof kPoison) == 0; }

bool has_poison_in(const std::byte* word, unsigned first, unsigned end) {
  return std::equal(word + first, word + end, reinterpret_cast<const std::byte*>(&kPoison) + first);
}

uint64_t read_key(uint32_t site, uint32_t thread) { return uint64_t{site} << 32 | thread; }

}  // namespace

void note_host_function() { has_run_host_function = true; }

void UndefinedValueChecker::begin_block() {
  poison(block_.shared);
  if (!reads_.empty()) reads_.clear();
  if (!stored_taints_.empty()) stored_taints_.clear();
}

void UndefinedValueChecker::note_undefined_store(const WarpEvent& event, const Site& site) {
  for_each_bit(event.lanes, [&](unsigned lane) {
    for (unsigned half = 0; half < site.size / 2U; ++half)
      stored_taints_[event.operand(1, lane) / 2 + half] = event.operand(0, lane);
  });
}

uint32_t UndefinedValueChecker::stored_taint(const Object& object, uint64_t address) const {
  auto found = object.is_shared() ? stored_taints_.find(address / 2) : stored_taints_.end();
  bool is_there = found != stored_taints_.end() &&
                  has_poison_in(memory_of(object, address / 4 * 4), address & 2, (address & 2) + 2);
  return is_there ? found->second : 0;
}

std::byte* UndefinedValueChecker::memory_of(const Object& object, uint64_t address) const {
  return object.is_shared() ? block_.shared.data() + address
                            : reinterpret_cast<std::byte*>(address);
}

/// One word in 2^32 of real data equals the poison, and one byte in 256. So there must be a second
/// sign: a neighbour that does too, or that nothing can have written there.
bool UndefinedValueChecker::is_unwritten(Object& object, uint64_t address, unsigned size) {
  uint64_t word = address / 4 * 4;
  const std::byte* memory = memory_of(object, word);
  bool is_whole = is_poison(memory);
  if (object.allocation.is_registered || (size >= 4 && !is_whole)) return false;
  bool is_allocation = object.sort == Object::Sort::Allocation;
  bool follows_poison =
      word > object.begin && is_poison(memory - 4) && has_poison_in(memory, 0, address % 4);
  bool precedes_poison = (is_allocation || word + 4 < object.end()) && is_poison(memory + 4) &&
                         has_poison_in(memory, address % 4, 4);
  if (size >= 4 && (follows_poison || precedes_poison)) return true;

  if (races_.was_written(object, address)) return false;
  // Otherwise its writer may be one that leaves no record, such as another process.
  auto is_partly_written = [&] {
    return std::ranges::any_of(std::array{0, 1, 2, 3}, [&](unsigned byte) {
      return word + byte < object.end() && races_.was_written(object, word + byte);
    });
  };
  if (!is_whole && !follows_poison && !precedes_poison && !is_partly_written()) return false;
  if (object.is_shared() || (size >= 4 && is_allocation && object.size <= kMostSmallObjectBytes))
    return true;
  std::scoped_lock lock(object.mutex);
  bool may_be_written = !is_allocation || object.is_host_visible() || has_run_host_function ||
                        (address >= object.copied_begin && address < object.copied_end);
  return !may_be_written || (follows_poison && precedes_poison);
}

void UndefinedValueChecker::judge_poison(WarpEvent& event, const Site& site, uint32_t invalid) {
  event.results = {};
  const ObjectView* view = nullptr;
  for_each_bit(event.lanes & ~invalid, [&](unsigned lane) {
    uint64_t address = event.operand(0, lane);
    Read read = {.thread = thread_of(event, lane)};
    if (address == 0 && site.space == events::Space::Generic) {
      // Local memory holds poison only if it has been copied there.
      if (reads_.empty() || block_.kernel().is_in_cccl(event.site)) return;
    } else {
      if (view == nullptr || address - view->begin >= view->size)
        view = &bounds_.find(site.space, address);
      read.object = view->object.get();
      read.address = address + view->bias;
      if (read.object == nullptr || view->is_freed || !read.object->holds(read.address, site.size))
        return;
      event.results[lane] = stored_taint(*read.object, read.address);
      if (event.results[lane] != 0 ||
          (read.object->is_shared() && block_.kernel().is_in_cccl(event.site)) ||
          !is_unwritten(*read.object, read.address, site.size)) {
        return;
      }
    }
    event.results[lane] = events::taint_from(event.site);
    last_sites_[event.warp] = event.site;
    reads_[read_key(event.site, read.thread)] = reads_[read_key(event.site, kMaxBlockThreads)] =
        read;
  });
}

void UndefinedValueChecker::check_atomic(const WarpEvent& event, const Site& site, uint32_t lanes,
                                         const ObjectView& view) {
  if (view.object == nullptr || site.size < 4) return;
  for_each_bit(lanes, [&](unsigned lane) {
    Read read = {view.object.get(), event.operand(0, lane) + view.bias, thread_of(event, lane)};
    std::byte* memory = memory_of(*read.object, read.address);
    if (!is_poison(memory) || (stored_taint(*read.object, read.address) == 0 &&
                               !is_unwritten(*read.object, read.address, site.size)))
      return;
    std::memset(memory, 0, site.size);
    report(event.site, read, event.site, read.thread);
  });
}

void UndefinedValueChecker::note_narrow_store(const WarpEvent& event, const Site& site,
                                              uint32_t lanes, const ObjectView& view) {
  if (view.object == nullptr || view.object->allocation.is_registered) return;
  uint32_t mask = (1U << 8 * site.size) - 1;
  for_each_bit(lanes, [&](unsigned lane) {
    uint64_t address = event.operand(0, lane) + view.bias;
    if (event.operand(2, lane) != (kPoison >> address % 4 * 8 & mask)) return;
    uint32_t expected = kPoison;
    std::atomic_ref(*reinterpret_cast<uint32_t*>(memory_of(*view.object, address / 4 * 4)))
        .compare_exchange_strong(expected, 0);
  });
}

void UndefinedValueChecker::note_copied_poison(const WarpEvent& event, const Site& site,
                                               uint32_t lanes, const ObjectView& view) {
  if (view.object == nullptr || view.object->is_shared()) return;
  const uint64_t bits = site.size == 4 ? kPoison : uint64_t{kPoison} << 32 | kPoison;
  while (lanes != 0 && event.operand(2, first_lane(lanes)) != bits) lanes &= lanes - 1;
  if (lanes == 0) return;
  uint64_t address = event.operand(0, first_lane(lanes));
  uint32_t thread = thread_of(event, first_lane(lanes));
  uint32_t read_site = last_sites_[event.warp];
  if (!reads_.contains(read_key(read_site, thread))) return;

  std::scoped_lock lock(view.object->mutex);
  std::optional<CopiedPoison>& known = view.object->copied_poison;
  uint64_t launch = block_.grid.operation->number;
  if (known && known->launch == launch && known->address <= address) return;
  known = {address, launch, describe(read_site, read_at(read_site, thread))};
  block_.attribute(known->read, thread);
}

/// A shuffle may have brought the value from another thread.
const UndefinedValueChecker::Read& UndefinedValueChecker::read_at(uint32_t site, uint32_t thread) {
  auto found = reads_.find(read_key(site, thread));
  return found != reads_.end() ? found->second : reads_[read_key(site, kMaxBlockThreads)];
}

bool UndefinedValueChecker::report_use(const WarpEvent& event, unsigned lane) {
  uint32_t origin = events::origin_of(event.operand(0, lane));
  uint32_t thread = thread_of(event, lane);
  const Read& read = read_at(origin, thread);
  report(origin, read, event.site, thread);
  return read.object != nullptr && read.object->is_shared();
}

Finding UndefinedValueChecker::describe(uint32_t site, const Read& read) const {
  bool is_shared = read.object != nullptr && read.object->is_shared();
  return {.message = read.object == nullptr ? "use of a copy of memory that was never written"
                                            : fmt::format("use of {} memory that was never written",
                                                          is_shared ? "shared" : "global"),
          .detail = fmt::format(
              "{} reads {}", block_.name_thread(read.thread),
              read.object ? read.object->describe(read.address) : "it from a local array"),
          .locations = {block_.grid.locate(site)},
          .help = std::string(is_shared ? kUndefinedSharedAdvice : kUndefinedGlobalAdvice)};
}

void UndefinedValueChecker::report(uint32_t read_site, const Read& read, uint32_t use_site,
                                   uint32_t thread) {
  block_.report({Kind::Uninitialized, block_.kernel().key(read_site)}, thread, [&] {
    Finding finding = describe(read_site, read);
    Location use = block_.grid.locate(use_site, "the value is used here");
    const container::CallChain& chain = finding.locations.front().chain;
    if (!use.chain.empty() && !chain.empty() &&
        container::user_frame(use.chain).line != container::user_frame(chain).line)
      finding.locations.push_back(use);
    if (read.object != nullptr) read.object->add_notes(finding);
    return finding;
  });
}

}  // namespace heddle::check
