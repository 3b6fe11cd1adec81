#include "check/undefined_results.h"

#include <fmt/core.h>

#include <algorithm>
#include <deque>
#include <set>

#include "check/uninitialized.h"
#include "check/watchpoints.h"
#include "observe/source_text.h"

namespace heddle::check {
namespace {

using events::Region;

/// Shorter runs of poison may be a struct's padding or unused members, which the host may copy.
constexpr uint64_t kMostStructBytes = 64;
/// So may longer ones that come again and again.
constexpr uint64_t kMostRecurringBytes = 256;
constexpr size_t kMostWaitingResults = 4;
/// Each search reads all of a managed allocation.
constexpr unsigned kMostSearches = 4;

struct Result {
  /// Null for managed memory.
  std::shared_ptr<const Operation> copy;
  ObjectPointer object;
  uint64_t on_device;
  uint64_t on_host;
  /// If a kernel has copied the value there: the finding at its read.
  std::optional<Finding> origin;
};

struct Results {
  std::mutex mutex;
  std::deque<Result> waiting;
  std::set<observe::HostStack> warned;
};

/// The word that is worth watching, as the count of the region's bytes before it. `copied` is where
/// a kernel has stored an undefined value, or 0.
std::optional<uint64_t> choose_word(const Region& region, uint64_t copied) {
  std::optional<PoisonRun> longest;
  std::optional<uint64_t> copied_offset;
  uint64_t runs = 0;
  bool is_only_at_ends = true;
  for_each_poison_run(region, [&](const PoisonRun& run) {
    ++runs;
    if (!longest || run.bytes > longest->bytes) longest = run;
    if (copied - run.address < run.bytes) copied_offset = run.offset + (copied - run.address);
    is_only_at_ends &= run.offset == 0 || run.offset + run.bytes == region.bytes();
  });
  if (!longest) return std::nullopt;
  bool is_sparse = runs * kMostStructBytes < region.bytes();
  bool is_long = longest->bytes > (runs > 2 ? kMostRecurringBytes : kMostStructBytes);
  if (copied_offset && (is_sparse || is_long)) return copied_offset;
  if (is_long || longest->bytes == region.bytes() || (is_sparse && is_only_at_ends))
    return longest->offset;
  return std::nullopt;
}

/// The standard library's and Thrust's containers copy in loops of their own. Code without lines
/// may be such a library.
bool only_copies(const container::CallChain& chain) {
  if (chain.empty() || chain.front().line == 0) return true;
  for (const container::Frame& frame : chain) {
    if (!frame.in_library) break;
    for (std::string_view word : {"copy", "construct", "relocate", "assign", "swap"}) {
      if (frame.function.find(word) != std::string::npos) return true;
    }
  }
  return false;
}

void report(const Result& result, observe::HostStack use) {
  add_finding({Kind::Uninitialized, static_cast<uint64_t>(use)}, [&] {
    Finding finding = result.origin.value_or(Finding{
        .message = "the host uses memory that was never written",
        .detail = fmt::format("it reads {}{}", result.copy ? "its copy of " : "",
                              result.object->describe(result.on_device)),
        .help =
            "check that the grid covers every element, and that each thread writes its result"});
    finding.locations.push_back(
        host_location(use, result.origin ? "the host uses the value here" : ""));
    if (result.copy) {
      finding.locations.push_back(
          host_location(result.copy->stack, "it was copied to the host here"));
    }
    if (!result.origin) result.object->add_notes(finding);
    return finding;
  });
}

/// Gives whether to go on watching.
bool judge_touch(const Result& result, observe::HostStack stack) {
  if (*reinterpret_cast<const uint32_t*>(result.on_host) != events::kPoison) return false;
  if (only_copies(observe::resolve_host_stacks({&stack, 1}).front())) return true;
  report(result, stack);
  return false;
}

void watch(const Result& result, Results& results) {
  auto judge = [result](observe::HostStack stack) { return judge_touch(result, stack); };
  observe::HostStack call = result.copy ? result.copy->stack : result.object->allocated;
  if (watch_word(result.on_host, judge) || !results.warned.insert(call).second) return;
  container::CallChain chain = observe::resolve_host_stacks({&call, 1}).front();
  add_warning(
      fmt::format("the {}{} gives the host {}, which was never written; without a watchpoint, it "
                  "is not known whether the host uses it",
                  result.copy ? "copy" : "allocation",
                  chain.empty() ? "" : " at " + observe::position_of(container::user_frame(chain)),
                  result.object->describe(result.on_device)));
}

/// For the part of an object that the host will see as `to`.
std::optional<Result> find_result(const ObjectPointer& object, const Region& from,
                                  const Region& to) {
  std::unique_lock lock(object->mutex);
  std::optional<CopiedPoison> copied = object->copied_poison;
  lock.unlock();
  std::optional<uint64_t> offset = choose_word(from, copied ? copied->address : 0);
  if (!offset || address_at(to, *offset) % 4 != 0) return std::nullopt;
  Result result = {nullptr, object, address_at(from, *offset), address_at(to, *offset)};
  if (copied && copied->address == result.on_device) result.origin = copied->read;
  return result;
}

bool is_worth_searching(Object& object) {
  if (object.sort != Object::Sort::Allocation ||
      object.allocation.kind != events::MemoryKind::Managed)
    return false;
  std::scoped_lock lock(object.mutex);
  auto is_written = [](ShadowPage& page) {
    std::scoped_lock page_lock(page);
    return page.last_write != 0;
  };
  if (object.freed != nullptr || object.searches == kMostSearches ||
      std::ranges::none_of(object.shadow, is_written))
    return false;
  ++object.searches;
  return true;
}

}  // namespace

void note_copy_to_host(const std::shared_ptr<const Operation>& copy, const Region& from,
                       const Region& to) {
  ObjectPointer object = lasting<AddressSpace>().find(address_of(from.begin));
  std::optional<Result> result = object ? find_result(object, from, to) : std::nullopt;
  if (!result) return;
  result->copy = copy;
  auto& results = lasting<Results>();
  std::scoped_lock lock(results.mutex);
  if (results.waiting.size() == kMostWaitingResults) results.waiting.pop_front();
  results.waiting.push_back(std::move(*result));
}

void watch_copied_results() {
  auto& results = lasting<Results>();
  std::scoped_lock lock(results.mutex);
  if (results.waiting.empty()) return;
  StreamClock host = lasting<StreamOrder>().host_clock();
  std::erase_if(results.waiting, [&](const Result& result) {
    if (!host.covers(result.copy->point)) return false;
    watch(result, results);
    return true;
  });
}

void watch_managed_results() {
  auto& results = lasting<Results>();
  for (const ObjectPointer& object : lasting<AddressSpace>().all()) {
    if (!is_worth_searching(*object)) continue;
    Region whole = {.begin = object->allocation.begin,
                    .row_bytes = std::min<size_t>(object->size, kMostPoisonedBytes)};
    std::optional<Result> result = find_result(object, whole, whole);
    std::scoped_lock lock(results.mutex);
    if (result) watch(*result, results);
  }
}

}  // namespace heddle::check
