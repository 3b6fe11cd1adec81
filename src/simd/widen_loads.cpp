#include <llvm/IR/PatternMatch.h>

#include "simd/gang_access.h"
#include "simd/lane_patterns.h"
#include "simd/widen_memory.h"

namespace heddle::simd {
namespace {

using namespace llvm;
using namespace llvm::PatternMatch;
using ir::Builtin;

/// Lanes of a gather that are written out in a row; a loop repeats them.
constexpr unsigned kUnrolledLanes = 8;

/// Then the address of an inactive lane is near the others', even if its index has run below zero.
bool is_signed_shared_offset(Instruction& access) {
  Value* window = nullptr;
  return match(BaseAndOffset(access).base, m_PtrAdd(m_Value(window), m_SExt(m_Value()))) &&
         is_call_of(*window, Builtin::SharedWindow);
}

class GangLoad : GangAccess {
 public:
  GangLoad(GangEmitter& gang, LoadInst& load) : GangAccess(gang, load) {}

  Value* emit() {
    std::optional<StridedAddress> strided = StridedAddress::find(gang_, pointer_);
    Value* result = strided ? load_strided(*strided) : nullptr;
    if (!strided) result = load_patterned();
    if (result == nullptr) result = load_indexed(/*may_be_contiguous=*/!strided);
    return gang_.CreateTrunc(result, gang_.wide_type(instruction_.getType()));
  }

 private:
  Value* load_contiguous(ArrayRef<Value*> rows) {
    prefetch_ahead(rows);
    if (are_adjacent(rows)) return emit_load(gang_.wide_type(type_), rows.front());
    SmallVector<Value*> values;
    for (Value* row : rows)
      values.push_back(emit_load(elements(per_lane() * layout_.row_length), row));
    return gang_.concatenate(values);
  }

  /// Inactive lanes read too, as long as they stay within the margin around an active one.
  Value* load_strided(StridedAddress& strided) {
    int64_t stride = strided.stride();
    bool may_overread = isInt<32>(stride) && std::abs(stride) * layout_.width + bytes_ <= margin();
    bool is_exact = stride == 0 || (gang_.all_lanes_active() && std::abs(stride) == bytes_);
    if (!is_dense(instruction_, stride) || (!may_overread && !is_exact && stride != bytes_))
      return nullptr;

    SmallVector<Value*> rows = row_addresses(strided);
    if (stride == bytes_ && (may_overread || is_exact)) return load_contiguous(rows);
    int64_t span = std::max(std::abs(stride), bytes_) / element_bytes_ * layout_.row_length;
    for (auto [row, value] : enumerate(rows)) {
      if (stride == 0) {
        value = gang_.splat(emit_load(type_, value), layout_.row_length);
      } else if (stride == bytes_) {
        value = gang_.CreateMaskedLoad(elements(span), value, alignment(), row_mask(row),
                                       Constant::getNullValue(elements(span)));
      } else {
        value = gang_.CreateShuffleVector(emit_load(elements(span), value), column_order(stride));
      }
    }
    return gang_.concatenate(rows);
  }

  /// One load and a shuffle for each row, if its lanes pick from a short span in a fixed way.
  Value* load_patterned() {
    if (per_lane() != 1 || margin() == 0 || !may_ignore_wrapping(gang_, *pointer_)) return nullptr;
    std::optional<ColumnOffsets> offsets = find_column_offsets(gang_, *pointer_);
    if (!offsets || any_of(*offsets, [&](int64_t offset) { return offset % bytes_ != 0; }))
      return nullptr;
    auto [lowest, highest] = std::ranges::minmax(*offsets);
    uint64_t span = PowerOf2Ceil((highest - lowest) / bytes_ + 1);
    if (span > 2 * uint64_t{layout_.row_length}) return nullptr;
    auto order =
        to_vector(map_range(*offsets, [&](int64_t at) -> int { return (at - lowest) / bytes_; }));

    auto shuffled = [&] {
      SmallVector<Value*> rows;
      for (unsigned row = 0; row < layout_.rows(); ++row) {
        Value* first = emit_for_lane(gang_, pointer_, row, gang_.getInt32(0));
        rows.push_back(
            gang_.CreateShuffleVector(emit_load(elements(span), offset(first, lowest)), order));
      }
      return gang_.concatenate(rows);
    };
    if (gang_.all_lanes_active() || (layout_.rows() == 1 && is_signed_shared_offset(instruction_)))
      return shuffled();
    return gang_.emit_choice(gang_.is_full(gang_.active_bits()), shuffled,
                             [&] { return load_indexed(/*may_be_contiguous=*/false); });
  }

  Value* load_indexed(bool may_be_contiguous) {
    IndexedAddress address(gang_, pointer_);
    Value* indices = gang_.CreateFreeze(gang_.vector(address.index()));
    auto scattered = [&] { return gather(address, indices); };
    return try_contiguous(
        address, indices, may_be_contiguous,
        [&](ArrayRef<Value*> rows) { return load_contiguous(rows); }, scattered);
  }

  Value* gather(const IndexedAddress& address, Value* indices) {
    bool fills_word = bytes_ == 4 || bytes_ == 8;
    if (gang_.options.has_fast_gather && !instruction_.isVolatile() &&
        (fills_word || (bytes_ <= 2 && margin() != 0))) {
      return gather_words(address.emit_all(indices));
    }
    Type* index_type = address.index()->getType();
    if (!gang_.all_lanes_active()) {
      // Inactive lanes repeat an active lane's load, which is cheaper than branching around them.
      Value* safe =
          gang_.read(gang_.spill(indices, index_type), gang_.lowest_bit(gang_.active_bits()));
      indices = gang_.blend(gang_.mask(), indices, gang_.splat(safe, layout_.width));
    }
    LaneBuffer index_buffer = gang_.spill(indices, index_type);
    auto load_lanes = [&](const LaneBuffer& group, unsigned count) {
      SmallVector<Value*> values;
      for (unsigned i = 0; i < count; ++i) {
        Value* index = gang_.read(group, gang_.getInt32(i));
        values.push_back(emit_load(type_, address.emit(index)));
      }
      return pack(values);
    };
    // Records stay in registers: they would be stored one by one and reloaded two or more at a
    // time, and such a load waits until the stores have reached the cache.
    if (type_->isVectorTy() && !gang_.keeps_code_small)
      return load_lanes(index_buffer, layout_.width);

    LaneBuffer results = gang_.allocate(type_);
    gang_.for_each_group(kUnrolledLanes, [&](Value* first) {
      LaneBuffer group = {index_type, gang_.lane_address(index_buffer, first)};
      gang_.CreateAlignedStore(load_lanes(group, kUnrolledLanes),
                               gang_.lane_address(results, first), Align());
    });
    return gang_.reload(results);
  }

  /// With the vector unit's own instruction. A narrow element is the start of a word.
  Value* gather_words(Value* addresses) {
    Type* words = gang_.wide_type(gang_.getIntNTy(8 * std::max<int64_t>(bytes_, 4)));
    Value* values = gang_.CreateMaskedGather(words, addresses, Align(), gang_.mask(),
                                             Constant::getNullValue(words));
    values = gang_.CreateTrunc(values, gang_.wide_type(gang_.getIntNTy(8 * bytes_)));
    return gang_.CreateBitOrPointerCast(values, gang_.wide_type(type_));
  }

  Value* pack(ArrayRef<Value*> values) {
    if (type_->isVectorTy()) return gang_.concatenate(values);
    Value* packed = PoisonValue::get(elements(values.size()));
    for (auto [i, value] : enumerate(values)) packed = gang_.CreateInsertElement(packed, value, i);
    return packed;
  }
};

}  // namespace

Value* widen_load(GangEmitter& gang, LoadInst& load) {
  return GangAccess::needs_single_accesses(load) ? gang.replicate(load)
                                                 : GangLoad(gang, load).emit();
}

}  // namespace heddle::simd
