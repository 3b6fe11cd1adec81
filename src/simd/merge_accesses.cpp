#include "simd/merge_accesses.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/Analysis/ScopedNoAliasAA.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>

#include "simd/slope.h"
#include "simd/strides.h"

namespace heddle::simd {
namespace {

using namespace llvm;

constexpr uint64_t kMostBytes = 16;
/// Limits the search for accesses that stand in the way.
constexpr unsigned kFarthestMove = 256;

struct Place : BaseAndOffset {
  explicit Place(Instruction& access)
      : BaseAndOffset(access),
        access(&access),
        bytes(access.getDataLayout().getTypeStoreSize(getLoadStoreType(&access))) {}

  bool may_overlap(const Place& other) const {
    if (base == other.base) {
      return offset < other.offset + other.bytes && other.offset < offset + bytes;
    }
    return !is_apart_from(other) && !other.is_apart_from(*this);
  }

  bool is_apart_from(const Place& other) const {
    // Shared memory is never reached through a global pointer.
    if (getLoadStoreAddressSpace(access) == ir::kGlobal && is_block_private(*other.base))
      return true;
    return !ScopedNoAliasAAResult::mayAliasInScopes(access->getAAMetadata().Scope,
                                                    other.access->getAAMetadata().NoAlias);
  }

  Instruction* access;
  int64_t bytes;
};

bool is_plain_access(const Instruction& instruction) {
  return isa<LoadInst, StoreInst>(instruction) && !instruction.isVolatile() &&
         !instruction.isAtomic();
}

bool is_candidate(const Instruction& access, const LaneShapes& shapes) {
  if (!is_plain_access(access)) return false;
  Type* type = getLoadStoreType(&access);
  const Value& address = *getLoadStorePointerOperand(&access);
  bool is_number = type->isFloatingPointTy() || (type->isIntegerTy() && !type->isIntegerTy(1));
  // Local arrays are interleaved by lane instead.
  if (!is_number || isa<AllocaInst>(getUnderlyingObject(&address))) return false;
  std::optional<int64_t> stride = StrideTracer(shapes, /*ignores_wrapping=*/true).find(address);
  int64_t bytes = type->getScalarSizeInBits() / 8;
  // One transposition serves all four members of a quad.
  if (stride) return !is_dense(access, *stride) || (bytes == 4 && *stride == 4 * bytes);
  return slope_per_thread(address) != bytes;
}

/// Whether the accesses can all happen with the first load, or with the last store.
bool can_meet(ArrayRef<Place> places, Instruction& first, Instruction& last) {
  bool loads = isa<LoadInst>(first);
  unsigned distance = 0;
  for (Instruction& between : make_range(first.getIterator(), last.getIterator())) {
    if (++distance > kFarthestMove) return false;
    if (loads ? !between.mayHaveSideEffects() : !between.mayReadOrWriteMemory()) continue;
    if (!is_plain_access(between)) return false;
    if (between.hasMetadata(LLVMContext::MD_invariant_load)) continue;
    Place other(between);
    if (any_of(places, [&](const Place& place) {
          bool passes =
              loads ? between.comesBefore(place.access) : place.access->comesBefore(&between);
          return passes && place.may_overlap(other);
        })) {
      return false;
    }
  }
  return true;
}

bool try_merge(ArrayRef<Place> places, bool may_overread) {
  auto [first, last] = std::ranges::minmax(places, [](const Place& left, const Place& right) {
    return left.access->comesBefore(right.access);
  });
  if (!can_meet(places, *first.access, *last.access)) return false;

  const Place& lowest = places.front();
  bool loads = isa<LoadInst>(lowest.access);
  IRBuilder<> builder(loads ? first.access : last.access);
  auto* type =
      FixedVectorType::get(getLoadStoreType(lowest.access),
                           loads && may_overread ? PowerOf2Ceil(places.size()) : places.size());
  const Place& kept = loads ? first : last;
  Value* address = builder.CreatePtrAdd(getLoadStorePointerOperand(kept.access),
                                        builder.getInt64(lowest.offset - kept.offset));
  Align alignment = getLoadStoreAlignment(lowest.access);
  Value* whole = loads ? builder.CreateAlignedLoad(type, address, alignment)
                       : cast<Value>(PoisonValue::get(type));
  for (auto [index, place] : enumerate(places)) {
    if (loads) {
      Value* part = builder.CreateExtractElement(whole, index);
      place.access->replaceAllUsesWith(builder.CreateBitCast(part, place.access->getType()));
    } else {
      Value* part = builder.CreateBitCast(place.access->getOperand(0), type->getElementType());
      whole = builder.CreateInsertElement(whole, part, index);
    }
  }
  if (!loads) builder.CreateAlignedStore(whole, address, alignment);
  return true;
}

/// The accesses of one kind and size from one base, in the order of their offsets.
void merge_neighbors(ArrayRef<Place> places, bool may_overread) {
  while (!places.empty()) {
    size_t count = 1;
    while (count < places.size() && count < 4 && (count + 1) * places[0].bytes <= kMostBytes &&
           places[count].offset == places[count - 1].offset + places[0].bytes) {
      ++count;
    }
    while (count > 1 && !try_merge(places.take_front(count), may_overread)) --count;
    if (count > 1) {
      for (const Place& place : places.take_front(count)) place.access->eraseFromParent();
    }
    places = places.drop_front(count);
  }
}

}  // namespace

void merge_accesses(Function& kernel, const LaneShapes& shapes, bool may_overread) {
  // Merging replaces loaded values, so all that needs their shapes comes first.
  using Kind = std::tuple<BasicBlock*, Value*, unsigned, unsigned, int64_t>;
  MapVector<Kind, SmallVector<Instruction*>> groups;
  for (Instruction& access : instructions(kernel)) {
    if (!is_candidate(access, shapes)) continue;
    Place place(access);
    groups[{access.getParent(), place.base, access.getOpcode(), getLoadStoreAddressSpace(&access),
            place.bytes}]
        .push_back(&access);
  }
  for (ArrayRef<Instruction*> accesses : make_second_range(groups)) {
    SmallVector<Place> places;
    for (Instruction* access : accesses) places.emplace_back(*access);
    sort(places, [](const Place& left, const Place& right) {
      return left.offset != right.offset ? left.offset < right.offset
                                         : left.access->comesBefore(right.access);
    });
    merge_neighbors(places, may_overread);
  }
}

}  // namespace heddle::simd
