#include "check/device_heap.h"

#include <fmt/core.h>

#include "check/uninitialized.h"

namespace heddle::check {
namespace {

/// A call of malloc or free.
struct Call {
  const CheckedKernel* kernel = nullptr;
  uint32_t site = 0;

  Location locate(std::string note = {}) const {
    return {std::move(note), kernel->source->find(kernel->sites[site].ptx_line)};
  }
};

struct Piece {
  uint64_t size = 0;
  Call allocated;
  std::optional<Call> freed;
};

/// A freed piece stays until its addresses are used again.
struct Pieces {
  using Map = std::map<uint64_t, Piece>;

  /// The last that begins at or before the address, or else the first.
  Map::iterator near(uint64_t address) {
    auto after = by_address.upper_bound(address);
    return after == by_address.begin() ? after : std::prev(after);
  }

  std::shared_mutex mutex;
  Map by_address;
};

/// The memory may have been another piece's.
void make_fresh(uint64_t begin, uint64_t size) {
  ObjectPointer heap = lasting<AddressSpace>().find(begin);
  if (heap == nullptr) return;
  // The word after it gives the last one a neighbour.
  size = (size + 3) / 4 * 4 + sizeof events::kPoison;
  poison({reinterpret_cast<std::byte*>(begin), size});
  for (uint64_t offset = begin - heap->begin, end = offset + size; offset < end;) {
    ShadowPage& page = heap->shadow[offset / ShadowPage::kBytes];
    uint64_t bytes = std::min(end - offset, ShadowPage::kBytes - offset % ShadowPage::kBytes);
    std::scoped_lock lock(page);
    page.clear(offset % ShadowPage::kBytes, bytes);
    offset += bytes;
  }
}

void add_notes(Finding& finding, const Piece& piece) {
  if (piece.freed) finding.locations.push_back(piece.freed->locate("the memory was freed here"));
  finding.locations.push_back(piece.allocated.locate("the memory was allocated here"));
}

}  // namespace

void add_device_heap(std::span<std::byte> heap) {
  auto object = std::make_shared<Object>(Object::Sort::Heap, address_of(heap.data()), heap.size());
  object->shadow = std::vector<ShadowPage>(heap.size() / ShadowPage::kBytes + 1);
  lasting<AddressSpace>().add(object);
}

void note_malloc(const Block& block, const WarpEvent& event) {
  auto& pieces = lasting<Pieces>();
  for_each_bit(event.lanes, [&](unsigned lane) {
    uint64_t begin = event.operand(0, lane);
    uint64_t size = event.operand(1, lane);
    if (begin == 0) return;
    make_fresh(begin, size);
    std::scoped_lock lock(pieces.mutex);
    Pieces::Map& all = pieces.by_address;
    all.erase(all.lower_bound(begin), all.upper_bound(begin + size));
    all[begin] = {size, {&block.kernel(), event.site}};
  });
}

void check_free(Block& block, const WarpEvent& event) {
  auto& pieces = lasting<Pieces>();
  std::scoped_lock lock(pieces.mutex);
  for_each_bit(event.lanes, [&](unsigned lane) {
    auto found = pieces.by_address.find(event.operand(0, lane));
    if (found == pieces.by_address.end()) return;
    Piece& piece = found->second;
    if (!piece.freed) {
      piece.freed = {&block.kernel(), event.site};
      return;
    }
    block.report({Kind::UseAfterFree, block.kernel().key(event.site)}, thread_of(event, lane), [&] {
      Finding finding = {.message = "free of memory that has been freed",
                         .locations = {block.grid.locate(event.site)},
                         .help = "let one thread free the memory, once, after its last use"};
      add_notes(finding, piece);
      return finding;
    });
  });
}

uint32_t check_heap_access(Block& block, const WarpEvent& event, uint32_t lanes) {
  const Site& site = block.site(event.site);
  auto& pieces = lasting<Pieces>();
  std::shared_lock lock(pieces.mutex);
  if (pieces.by_address.empty()) return 0;
  uint32_t invalid = 0;
  for_each_bit(lanes, [&](unsigned lane) {
    uint64_t address = event.operand(0, lane);
    uint64_t anchor = event.operand(1, lane);
    auto found = pieces.near(anchor);
    if (anchor - found->first > found->second.size) found = pieces.near(address);
    const Piece& piece = found->second;
    uint64_t offset = address - found->first;
    if (!piece.freed && offset < piece.size && site.size <= piece.size - offset) return;

    invalid |= 1U << lane;
    uint32_t thread = thread_of(event, lane);
    Kind kind = piece.freed ? Kind::UseAfterFree : Kind::OutOfBounds;
    block.report({kind, block.kernel().key(event.site)}, thread, [&] {
      Finding finding = {
          .message = fmt::format("{} {}", noun_of(site),
                                 piece.freed ? "of memory that has been freed"
                                             : "out of bounds in memory from malloc"),
          .detail = fmt::format("{} {} {} bytes at byte {} of {} bytes from malloc",
                                block.name_thread(thread), verb_of(site), site.size,
                                static_cast<int64_t>(offset), piece.size),
          .locations = {block.grid.locate(event.site)},
          .help = piece.freed ? "free the memory after its last use by any thread"
                              : "test the index against the array's length, and check that "
                                "malloc's size is in bytes"};
      add_notes(finding, piece);
      return finding;
    });
  });
  return invalid;
}

void report_heap_leaks() {
  auto& pieces = lasting<Pieces>();
  std::shared_lock lock(pieces.mutex);
  for (const auto& [begin, piece] : pieces.by_address) {
    if (piece.freed) continue;
    const Call& call = piece.allocated;
    add_finding({Kind::Leak, call.kernel->key(call.site)}, [&] {
      Finding finding = {.message = "memory that is never freed",
                         .detail = fmt::format("{} bytes from malloc in a kernel", piece.size),
                         .locations = {call.locate()},
                         .help = "call free or delete, in this kernel or a later one"};
      finding.kernel = call.kernel->name;
      return finding;
    });
  }
}

}  // namespace heddle::check
