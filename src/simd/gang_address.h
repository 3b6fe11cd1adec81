// How the addresses of a gang's lanes relate to each other.
#pragma once

#include "simd/gang_emitter.h"

namespace heddle::simd {

/// Whether only this block can touch the memory: shared memory, local memory and saved values.
/// Such memory has a writable margin, and needs no atomic instructions.
bool is_block_private(const llvm::Value& pointer);

/// Addresses that step evenly along each row.
///
/// That is more than LaneShapes can promise, since `base[i + 1]` extends a 32-bit index which might
/// wrap in mid-row. If it did so between two *active* lanes, their addresses would be 4 GiB or more
/// apart, and one of them wild. So it is enough to start from an active lane, with no test.
class StridedAddress {
 public:
  static std::optional<StridedAddress> find(GangEmitter& gang, llvm::Value* address);

  int64_t stride() const { return strides_.at(address_); }

  /// The address for column 0, whether or not it is active. Garbage if the whole row is inactive.
  llvm::Value* emit_row_start(unsigned row);

 private:
  using Values = llvm::DenseMap<llvm::Value*, llvm::Value*>;

  StridedAddress(GangEmitter& gang, llvm::Value* address);
  LaneShape trace(const llvm::Value& value);
  LaneShape trace_extension(const llvm::Instruction& instruction);
  llvm::Value* emit_at(llvm::Value* value, unsigned row, llvm::Value* column, Values& emitted);

  GangEmitter* gang_;
  llvm::Value* address_;
  bool ignores_wrapping_;
  bool has_unsigned_index_ = false;
  llvm::DenseMap<const llvm::Value*, int64_t> strides_;
  llvm::DenseSet<const llvm::Value*> irregular_;
};

/// Any address, as a function of the narrowest value in it that differs between lanes.
class IndexedAddress {
 public:
  IndexedAddress(GangEmitter& gang, llvm::Value* address);

  llvm::Value* index() const { return index_; }

  /// One lane's address, from its index.
  llvm::Value* emit(llvm::Value* lane_index) const;

  /// Tests whether all lanes are active and each row's elements follow each other. Null where that
  /// cannot be tested or is unlikely.
  llvm::Value* emit_is_contiguous(llvm::Value* indices, int64_t element_bytes) const;

 private:
  GangEmitter* gang_;
  llvm::Value* address_;
  llvm::Value* index_;
  /// From the address down to the index.
  llvm::SmallVector<llvm::Instruction*> path_;
  /// The bytes for each step of the index.
  int64_t scale_ = 1;
};

}  // namespace heddle::simd
