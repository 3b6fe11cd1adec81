#include "check/stream_races.h"

#include <fmt/core.h>

#include "check/races.h"

namespace heddle::check {
namespace {

/// A program that never waits for its streams is remembered this far back, for each object.
constexpr size_t kMostTransfers = 256;

std::string_view verb_of(const Transfer& transfer) {
  if (transfer.operation->name == "free") return "frees";
  return transfer.writes ? "writes" : "reads";
}

std::string advice_on(const Transfer& transfer, std::string_view other_name = {}) {
  if (transfer.operation->name != kLibraryCall && other_name != kLibraryCall)
    return std::string(kStreamAdvice);
  return fmt::format(
      "{}; a library's is the default stream until cublasSetStream or cufftSetStream",
      kStreamAdvice);
}

uint64_t key_of(const Transfer& transfer) {
  return static_cast<uint64_t>(transfer.operation->stack);
}

Location locate(const Transfer& other) {
  return host_location(other.operation->stack,
                       fmt::format("this {} {} it, and nothing orders the two",
                                   other.operation->name, verb_of(other)));
}

void report(const Transfer& transfer, Object& object, uint64_t address, uint64_t other_key,
            std::string_view other_name, const std::function<void(Finding&)>& add_other) {
  add_finding({Kind::StreamRace, key_of(transfer), other_key}, [&] {
    Finding finding = {
        .message = fmt::format("{} races with a {} in another stream", transfer.operation->name,
                               other_name),
        .detail = fmt::format("it {} {}", verb_of(transfer), object.describe(address)),
        .locations = {host_location(transfer.operation->stack)},
        .help = advice_on(transfer, other_name)};
    add_other(finding);
    object.add_notes(finding);
    return finding;
  });
}

/// Gives the earlier transfers that this one may race with.
std::vector<Transfer> remember(const Transfer& transfer, Object& object) {
  const Operation& operation = *transfer.operation;
  uint64_t begin = address_of(transfer.region.begin);
  StreamClock host = lasting<StreamOrder>().host_clock();
  std::scoped_lock lock(object.mutex);
  std::vector<Transfer> unordered;
  for (const Transfer& other : object.transfers) {
    if ((other.writes || transfer.writes) && !operation.follows(*other.operation) &&
        !other.operation->follows(operation))
      unordered.push_back(other);
  }
  std::erase_if(object.transfers,
                [&](const Transfer& other) { return host.covers(other.operation->point); });
  if (object.transfers.size() == kMostTransfers) object.transfers.erase(object.transfers.begin());
  object.transfers.push_back(transfer);
  if (transfer.writes) {
    object.copied_begin = std::min(object.copied_begin, begin);
    object.copied_end = std::max(object.copied_end, begin + span_of(transfer.region));
  }
  return unordered;
}

}  // namespace

void KernelAccess::add_notes(Finding& finding) const {
  const CheckedGrid& grid = *segment.grid;
  finding.kernel = grid.kernel.name;
  finding.locations.push_back(
      grid.locate(record.site(),
                  fmt::format("{} {} it, and nothing orders the two",
                              grid.name_thread(segment.block, record.thread()), verb_of(site()))));
  finding.locations.push_back(host_location(grid.operation->stack, "the kernel was launched here"));
}

std::optional<KernelAccess> find_kernel_access(Object& object, uint64_t address, uint64_t bytes,
                                               bool includes_reads, const StreamClock& clock,
                                               uint32_t floor) {
  const auto& history = lasting<GridHistory>();
  uint64_t end =
      std::min(address + bytes - object.begin, object.shadow.size() * ShadowPage::kBytes);
  for (uint64_t offset = address - object.begin; offset < end;) {
    ShadowPage& page = object.shadow[offset / ShadowPage::kBytes];
    uint64_t page_end = std::min(end, (offset / ShadowPage::kBytes + 1) * ShadowPage::kBytes);
    std::scoped_lock lock(page);
    uint64_t step = 1U << page.cell_shift();
    for (Plane plane : {kWrite, kUpdate, kRead, kOtherRead}) {
      const Record* records = page.find(plane);
      uint32_t last = plane == kWrite    ? page.last_write
                      : plane == kUpdate ? page.last_update
                      : includes_reads   ? page.last_read
                                         : 0;
      for (uint64_t at = offset; records != nullptr && last >= floor && at < page_end;
           at = (at / step + 1) * step) {
        Record record = records[at % ShadowPage::kBytes / step];
        if (record.epoch() < floor ||
            (plane != kWrite &&
             (record.tag() & bytes_in_word(at, std::min(page_end - at, step))) == 0))
          continue;
        KernelAccess access = {object.begin + at, history[record.epoch()], record};
        // A flag may be set by a copy while a kernel polls it; a sum may not be copied out early.
        bool is_flag =
            access.site().order != events::Order::Plain && access.site().kind != SiteKind::Atomic;
        if (!is_flag && !clock.covers(access.segment.grid->operation->point)) return access;
      }
    }
    offset = page_end;
  }
  return std::nullopt;
}

void check_transfer(const Transfer& transfer) {
  ObjectPointer object = lasting<AddressSpace>().find(address_of(transfer.region.begin));
  if (object == nullptr || transfer.region.bytes() == 0) return;
  for (const Transfer& other : remember(transfer, *object)) {
    any_row(transfer.region, [&](uint64_t address, uint64_t bytes) {
      if (!overlaps(other.region, address, bytes)) return false;
      report(transfer, *object, std::max(address, address_of(other.region.begin)), key_of(other),
             other.operation->name,
             [&](Finding& finding) { finding.locations.push_back(locate(other)); });
      return true;
    });
  }

  auto& history = lasting<GridHistory>();
  GridHistory::Reader reader(history);
  const StreamClock& clock = transfer.operation->clock;
  if (!history.has_grids_after(clock)) return;
  uint32_t floor = history.floor_for(clock);
  any_row(transfer.region, [&](uint64_t address, uint64_t bytes) {
    std::optional<KernelAccess> access =
        find_kernel_access(*object, address, bytes, transfer.writes, clock, floor);
    if (!access) return false;
    report(transfer, *object, access->address,
           access->segment.grid->kernel.key(access->record.site()), "kernel",
           [&](Finding& finding) { access->add_notes(finding); });
    return true;
  });
}

void check_against_transfers(Block& block, const WarpEvent& event, uint32_t lanes,
                             const ObjectView& view) {
  const Site& site = block.site(event.site);
  if (site.is_wait || (site.order != events::Order::Plain && site.kind != SiteKind::Atomic)) return;
  uint64_t lowest = UINT64_MAX;
  uint64_t highest = 0;
  for_each_bit(lanes, [&](unsigned lane) {
    lowest = std::min(lowest, event.operand(0, lane));
    highest = std::max(highest, event.operand(0, lane));
  });
  for (const Transfer& transfer : view.unordered) {
    if ((!transfer.writes && site.kind == SiteKind::Load) ||
        !overlaps(transfer.region, lowest, highest - lowest + site.size))
      continue;
    uint32_t rest = lanes;
    while (rest != 0 && !overlaps(transfer.region, event.operand(0, first_lane(rest)), site.size))
      rest &= rest - 1;
    if (rest == 0) continue;
    uint32_t thread = thread_of(event, first_lane(rest));
    block.report({Kind::StreamRace, block.kernel().key(event.site), key_of(transfer)}, thread, [&] {
      Finding finding = {
          .message = fmt::format("{} races with a {} in another stream", noun_of(site),
                                 transfer.operation->name),
          .detail = fmt::format("{} {} {}", block.name_thread(thread), verb_of(site),
                                view.object->describe(event.operand(0, first_lane(rest)))),
          .locations = {block.grid.locate(event.site), locate(transfer)},
          .help = advice_on(transfer)};
      view.object->add_notes(finding);
      return finding;
    });
  }
}

}  // namespace heddle::check
