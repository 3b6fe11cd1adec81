#include "check/bounds.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdio>

namespace heddle::check {
namespace {

using events::Space;

/// Nothing else lies this near a block's shared memory.
constexpr uint64_t kSharedReach = 1 << 20;

/// Whether `value - begin` is at most `last`, and `value` is aligned, in all lanes. It has no
/// branches, so that it vectorises.
bool is_within(const WarpEvent& event, unsigned operand, uint64_t begin, uint64_t last,
               uint64_t alignment) {
  uint64_t signs = 0;
  uint64_t bits = 0;
  auto test = [&](unsigned lane) {
    uint64_t offset = event.operands[operand][lane] - begin;
    signs |= offset | (last - offset);
    bits |= event.operands[operand][lane];
  };
  if (event.is_uniform(operand)) {
    test(0);
  } else if (event.lanes == ~0U) {
    for (unsigned lane = 0; lane < kWarpSize; ++lane) test(lane);
  } else {
    for_each_bit(event.lanes, test);
  }
  return static_cast<int64_t>(signs) >= 0 && (bits & (alignment - 1)) == 0;
}

/// Device memory that a kernel has faulted on is not readable, so this is the host's.
bool is_readable(uint64_t address) {
  std::unique_ptr<FILE, int (*)(FILE*)> maps(std::fopen("/proc/self/maps", "re"), &std::fclose);
  std::array<char, 8192> line = {};
  while (maps != nullptr && std::fgets(line.data(), line.size(), maps.get()) != nullptr) {
    char* rest = nullptr;
    uint64_t begin = std::strtoull(line.data(), &rest, 16);
    uint64_t end = std::strtoull(rest + 1, &rest, 16);
    if (begin <= address && address < end) return rest[1] == 'r';
  }
  return false;
}

std::string_view space_of(const Object& object) {
  if (object.is_shared()) return "shared";
  return object.sort == Object::Sort::Constant ? "constant" : "global";
}

std::string count_bytes(unsigned count) {
  return fmt::format("{} byte{}", count, count == 1 ? "" : "s");
}

std::string_view advice_on_bounds(const Object& object, uint64_t address, unsigned size) {
  constexpr uint32_t kSmallNumber = 1 << 16;
  uint64_t index = (address - object.begin) / size;
  if (index <= UINT32_MAX && index > UINT32_MAX - kSmallNumber)
    return "an unsigned index has wrapped below zero: test it before subtracting, or make it an "
           "int";
  if (object.sort == Object::Sort::DynamicShared)
    return "the third value in <<<...>>> is the size of dynamic shared memory, in bytes";
  if (object.sort == Object::Sort::Allocation)
    return "test the index against the array's length, and check that the allocation's size is in "
           "bytes";
  return "test the index against the array's length, or make the array larger";
}

}  // namespace

BoundsChecker::BoundsChecker(Block& block, uint32_t dynamic_shared_bytes)
    : block_(block),
      shared_objects_(block.kernel().static_shared),
      last_views_(block.kernel().sites.size()) {
  shared_objects_.push_back(std::make_shared<Object>(
      Object::Sort::DynamicShared, block.kernel().dynamic_shared_offset, dynamic_shared_bytes));
}

const ObjectView* BoundsChecker::check_warp(const WarpEvent& event, const Site& site) {
  const ObjectView*& view = last_views_[event.site];
  unsigned lane = first_lane(event.lanes);
  if (view == nullptr || !holds_all(*view, event, site)) {
    view = &choose(site, event.operand(0, lane), event.operand(1, lane));
    if (!holds_all(*view, event, site)) return nullptr;
  }
  stray_.reset();
  if (view->object == nullptr)
    stray_ = {event.site, thread_of(event, lane), event.operand(0, lane)};
  return view;
}

bool BoundsChecker::holds_all(const ObjectView& view, const WarpEvent& event,
                              const Site& site) const {
  // An anchor is a generic pointer, unless it is only the address again.
  bool needs_window =
      site.space == Space::Shared && event.operand(1, first_lane(event.lanes)) > UINT32_MAX;
  uint64_t window = needs_window ? address_of(block_.shared.data()) : 0;
  return !view.is_freed && is_within(event, 0, view.begin, view.size - site.size, site.size) &&
         is_within(event, 1, window + view.begin, view.size, 1);
}

const ObjectView& BoundsChecker::choose(const Site& site, uint64_t address, uint64_t anchor) {
  return is_shared(site, anchor) || is_shared(site, address)
             ? choose_shared(site.space, address, anchor)
             : choose_global(address, anchor);
}

bool BoundsChecker::is_shared(const Site& site, uint64_t address) const {
  return site.space == Space::Shared ||
         address - address_of(block_.shared.data()) + kSharedReach < 2 * kSharedReach;
}

const ObjectView* BoundsChecker::check_lane(const WarpEvent& event, const Site& site,
                                            unsigned lane) {
  uint64_t address = event.operand(0, lane);
  const ObjectView& view = choose(site, address, event.operand(1, lane));
  std::optional<Kind> problem;
  if (view.object == nullptr) stray_ = {event.site, thread_of(event, lane), address};
  // A narrow texel is read with the word around it.
  if (view.object != nullptr &&
      !view.object->holds(address + view.bias, site.is_image ? 1 : site.size))
    problem = Kind::OutOfBounds;
  if ((address & (site.size - 1)) != 0) problem = Kind::Misaligned;
  if (view.is_freed) problem = Kind::UseAfterFree;
  if (!problem) return &view;

  report(*problem, event, lane, view);
  stray_.reset();
  return nullptr;
}

const ObjectView& BoundsChecker::find(Space space, uint64_t address) {
  return choose({.space = space}, address, address);
}

/// Neighbours share a boundary, so an anchor may fit two objects.
const ObjectView& BoundsChecker::choose_shared(Space space, uint64_t address, uint64_t anchor) {
  uint64_t window = address_of(block_.shared.data());
  uint64_t bias = space == Space::Shared ? 0 : -window;
  uint64_t offset = address + bias;
  uint64_t from = anchor > UINT32_MAX ? anchor - window : anchor;
  auto fitness = [&](const ObjectPointer& object) {
    bool is_anchor = object->is_anchor(from) || !block_.kernel().is_annotated;
    return std::tuple(is_anchor, object->holds(offset, 1),
                      object->begin <= std::min(offset, from) ? object->begin + 1 : 0);
  };
  return view_of(*std::ranges::max_element(shared_objects_, {}, fitness), bias);
}

const ObjectView& BoundsChecker::choose_global(uint64_t address, uint64_t anchor) {
  auto& space = lasting<AddressSpace>();
  auto [below, above] = space.around(address);
  bool is_inside = below != nullptr && below->holds(address, 1);
  if (is_inside && below->is_anchor(anchor)) return view_of(below, 0);

  // A pointer may be biased out of its object, but hardly into another that is live.
  ObjectPointer origin = space.around(anchor).front();
  if (origin != nullptr && origin->is_anchor(anchor) && !(is_inside && view_of(origin, 0).is_freed))
    return view_of(origin, 0);
  if (is_inside) return view_of(below, 0);

  auto has_gap = [](const ObjectPointer& object) {
    return object->sort == Object::Sort::Allocation && !object->allocation.is_registered;
  };
  uint64_t begin = below == nullptr ? 0 : below->end();
  uint64_t end = above == nullptr ? INT64_MAX : above->begin;
  if (below != nullptr && has_gap(below)) begin = end_of_gap(*below);
  if (above != nullptr && has_gap(above)) end -= host_page_bytes() / 2;
  if (address >= end && above != nullptr) return view_of(above, 0);
  if (address < begin) return view_of(below, 0);
  // Shared memory has objects, though not in the address space.
  uint64_t window = address_of(block_.shared.data());
  if (address < window) end = std::min(end, window - kSharedReach);
  if (address > window) begin = std::max(begin, window + kSharedReach);
  return views_[{nullptr, begin}] = {.begin = begin, .size = end - begin};
}

const ObjectView& BoundsChecker::view_of(const ObjectPointer& object, uint64_t bias) {
  auto [entry, is_new] = views_.try_emplace({object.get(), bias});
  ObjectView& view = entry->second;
  if (!is_new) return view;
  const Operation& launch = *block_.grid.operation;
  view = {.object = object, .begin = object->begin - bias, .size = object->size, .bias = bias};
  std::scoped_lock lock(object->mutex);
  view.is_freed = object->freed != nullptr && object->freed->number < launch.number &&
                  !object->freed->follows(launch);
  for (const Transfer& transfer : object->transfers) {
    if (!launch.follows(*transfer.operation) && !transfer.operation->follows(launch))
      view.unordered.push_back(transfer);
  }
  return view;
}

void BoundsChecker::report(Kind kind, const WarpEvent& event, unsigned lane,
                           const ObjectView& view) {
  uint32_t thread = thread_of(event, lane);
  block_.report({kind, block_.kernel().key(event.site)}, thread, [&] {
    const Site& site = block_.site(event.site);
    uint64_t address = event.operand(0, lane) + view.bias;
    if (site.space == Space::Shared) address = static_cast<int32_t>(address);
    Finding finding = {
        .kind = kind,
        .detail = fmt::format(
            "{} {} {} at {}", block_.name_thread(thread), verb_of(site), count_bytes(site.size),
            view.object ? view.object->describe(address) : fmt::format("{:#x}", address)),
        .locations = {block_.grid.locate(event.site)}};
    if (kind == Kind::Misaligned) {
      finding.message =
          fmt::format("{} of {} bytes at a misaligned address", noun_of(site), site.size);
      finding.help =
          fmt::format("keep the address a multiple of {}, or use a narrower type", site.size);
    } else if (kind == Kind::UseAfterFree) {
      finding.message = fmt::format("{} of memory that has been freed", noun_of(site));
      finding.help =
          "free the memory after its last use, or update the pointer when it is allocated anew";
    } else {
      finding.message =
          fmt::format("{} out of bounds in {} memory", noun_of(site), space_of(*view.object));
      finding.help = advice_on_bounds(*view.object, address, site.size);
    }
    if (view.object != nullptr) view.object->add_notes(finding);
    return finding;
  });
}

void BoundsChecker::report_local_overrun(const WarpEvent& event) {
  unsigned lane = first_lane(event.lanes);
  block_.report({Kind::OutOfBounds, block_.kernel().key(event.site)}, thread_of(event, lane), [&] {
    return Finding{
        .message = "access out of bounds in a local array",
        .detail = fmt::format("{} touches byte {} of an array of {} bytes",
                              block_.name_thread(thread_of(event, lane)),
                              static_cast<int64_t>(event.operand(0, lane)), event.operand(1, lane)),
        .locations = {block_.grid.locate(event.site)},
        .help = "test the index against the array's length, or make the array larger"};
  });
}

void BoundsChecker::report_inner_overrun(const WarpEvent& event) {
  unsigned lane = first_lane(event.lanes);
  block_.report({Kind::OutOfBounds, block_.kernel().key(event.site)}, thread_of(event, lane), [&] {
    return Finding{
        .message = "index out of bounds in a row, or in a member of a struct",
        .detail = fmt::format("{} uses index {} in an array of {} elements",
                              block_.name_thread(thread_of(event, lane)),
                              static_cast<int64_t>(event.operand(0, lane)), event.operand(1, lane)),
        .locations = {block_.grid.locate(event.site)},
        .help = "check the order of the indices, test this one, or make the array larger"};
  });
}

void BoundsChecker::report_fault() {
  if (!stray_) return;
  auto [index, thread, address] = *stray_;
  const Site& site = block_.site(index);
  bool is_host = is_readable(address);
  block_.report(
      {is_host ? Kind::HostPointer : Kind::OutOfBounds, block_.kernel().key(index)}, thread, [&] {
        bool is_null = address < kSharedReach;
        return Finding{
            .message = fmt::format("{} {}", noun_of(site),
                                   is_host   ? "of pageable host memory in a kernel"
                                   : is_null ? "through a null pointer"
                                             : "at an address that belongs to no allocation"),
            .detail = fmt::format("{} {} {} at {:#x}", block_.name_thread(thread), verb_of(site),
                                  count_bytes(site.size), address),
            .locations = {block_.grid.locate(index)},
            .help = is_host ? "copy the data to memory from cudaMalloc, or allocate it with "
                              "cudaMallocManaged or cudaMallocHost"
                            : "check that the pointer was set, and that its allocation succeeded"};
      });
}

}  // namespace heddle::check
