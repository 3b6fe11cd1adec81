#include "simd/short_vectors.h"

#include <llvm/Analysis/VectorUtils.h>

namespace heddle::simd {
namespace {

using namespace llvm;

// Four 32-bit elements fill 128 bits, within which every vector unit shuffles cheaply. LLVM does
// not find that way from one large shuffle, so the transposition is spelt out.
constexpr int kQuad = 4;
using Quads = std::array<Value*, kQuad>;

int length_of(const Value& vector) {
  return cast<FixedVectorType>(vector.getType())->getNumElements();
}

bool is_quad(const Value& vector, size_t count) {
  return count == kQuad && vector.getType()->getScalarSizeInBits() == 32;
}

/// Applies one pattern to each pair of quads; 4 to 7 pick from the second.
Value* shuffle_quads(IRBuilderBase& builder, Value* first, Value* second,
                     std::array<int, kQuad> pattern) {
  int length = length_of(*first);
  SmallVector<int> mask;
  for (int start = 0; start < length; start += kQuad) {
    for (int pick : pattern) mask.push_back(start + pick % kQuad + pick / kQuad * length);
  }
  return builder.CreateShuffleVector(first, second, mask);
}

Quads transpose(IRBuilderBase& builder, const Quads& rows) {
  Quads pairs = {shuffle_quads(builder, rows[0], rows[1], {0, 4, 1, 5}),
                 shuffle_quads(builder, rows[2], rows[3], {0, 4, 1, 5}),
                 shuffle_quads(builder, rows[0], rows[1], {2, 6, 3, 7}),
                 shuffle_quads(builder, rows[2], rows[3], {2, 6, 3, 7})};
  return {shuffle_quads(builder, pairs[0], pairs[1], {0, 1, 4, 5}),
          shuffle_quads(builder, pairs[0], pairs[1], {2, 3, 6, 7}),
          shuffle_quads(builder, pairs[2], pairs[3], {0, 1, 4, 5}),
          shuffle_quads(builder, pairs[2], pairs[3], {2, 3, 6, 7})};
}

/// Keeps instruction selection from merging the stages back into one shuffle.
Quads fence(IRBuilderBase& builder, Quads rows) {
  for (Value*& row : rows) {
    Type* floats = row->getType()->getWithNewType(builder.getFloatTy());
    row = builder.CreateBitCast(
        builder.CreateArithmeticFence(builder.CreateBitCast(row, floats), floats), row->getType());
  }
  return rows;
}

Value* pick_quads(IRBuilderBase& builder, Value* source, ArrayRef<int> quads) {
  SmallVector<int> mask;
  narrowShuffleMaskElts(kQuad, quads, mask);
  return builder.CreateShuffleVector(source, mask);
}

}  // namespace

Value* deinterleave(IRBuilderBase& builder, Value* wide, unsigned index, unsigned count) {
  unsigned lanes = length_of(*wide) / count;
  if (!is_quad(*wide, count))
    return builder.CreateShuffleVector(wide, createStrideMask(index, count, lanes));
  Quads rows = {};
  for (int i = 0; i < kQuad; ++i)
    rows[i] = pick_quads(builder, wide, createStrideMask(i, kQuad, lanes / kQuad));
  return transpose(builder, fence(builder, rows))[index];
}

Value* interleave(IRBuilderBase& builder, ArrayRef<Value*> elements) {
  if (elements.size() == 1) return elements.front();
  unsigned lanes = length_of(*elements.front());
  if (!is_quad(*elements.front(), elements.size())) {
    return builder.CreateShuffleVector(concatenateVectors(builder, elements),
                                       createInterleaveMask(lanes, elements.size()));
  }
  Quads rows = transpose(builder, {elements[0], elements[1], elements[2], elements[3]});
  return pick_quads(builder, concatenateVectors(builder, fence(builder, rows)),
                    createInterleaveMask(lanes / kQuad, kQuad));
}

}  // namespace heddle::simd
