#include "simd/cost_model.h"

#include <llvm/ADT/SmallSet.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>

#include "simd/prefetch.h"
#include "simd/slope.h"
#include "simd/strides.h"

namespace heddle::simd {
namespace {

using namespace llvm;

constexpr unsigned kNarrowestGang = 8;

/// Whether each lane leaves the loop when its data says so. The end of an array is different:
/// neighbours pass it together.
bool is_ragged(const Loop& loop, const LaneShapes& shapes) {
  if (!shapes.schedule().is_divergent(loop)) return false;
  SmallVector<BasicBlock*> exiting;
  loop.getExitingBlocks(exiting);
  return any_of(exiting, [](const BasicBlock* block) {
    const auto* test = dyn_cast<ICmpInst>(cast<BranchInst>(block->getTerminator())->getCondition());
    return test == nullptr || !slope_per_thread(*test) || slope_per_thread(*test) > kWarpSize;
  });
}

/// The arrays in which each thread walks along a long row of its own, as in a matrix-vector
/// product.
unsigned count_walked_arrays(const Loop& loop) {
  constexpr uint64_t kShortestRow = 512;
  SmallSet<const MDNode*, 4> arrays;
  for (const BasicBlock* block : loop.blocks()) {
    for (const Instruction& access : *block) {
      const Value* address = getLoadStorePointerOperand(&access);
      if (address == nullptr || getLoadStoreAddressSpace(&access) != ir::kGlobal) continue;
      uint64_t step = slope_per_round(*address, loop).value_or(0);
      if (step != 0 && step <= kFarthestNeighbor && slope_per_thread(*address) >= kShortestRow)
        arrays.insert(access.getMetadata(LLVMContext::MD_alias_scope));
    }
  }
  return arrays.size();
}

/// Each row of a gang has scalar code of its own for each address, as in a stencil.
bool is_mostly_addresses(const Function& kernel) {
  constexpr unsigned kInstructionsPerAccess = 14;
  unsigned accesses = count_if(instructions(kernel), [](const Instruction& access) {
    return isa<LoadInst, StoreInst>(access) && getLoadStoreAddressSpace(&access) == ir::kGlobal;
  });
  return accesses * kInstructionsPerAccess >= kernel.getInstructionCount();
}

/// Scalar code gets most of it for nothing, in its addressing modes and loop counters.
bool is_bookkeeping(const Instruction& instruction) {
  return isa<PHINode, CastInst, GetElementPtrInst>(instruction) ||
         instruction.getType()->isIntegerTy(64) ||
         (instruction.getOpcode() == Instruction::Add && isa<Constant>(instruction.getOperand(1)));
}

/// The most data that a thread holds at once. Addresses, which are mostly scalars, do not count.
uint64_t most_live_bytes(const LaneShapes& shapes) {
  DenseMap<const Value*, uint64_t> live;
  uint64_t bytes = 0;
  uint64_t most = 0;
  for (const GangSchedule::Step& step : reverse(shapes.schedule().steps())) {
    if (step.repeats_loop) continue;
    for (const Instruction& instruction : reverse(*step.block)) {
      bytes -= std::exchange(live[&instruction], 0);
      for (const Value* operand : instruction.operand_values()) {
        Type* type = operand->getType();
        bool is_data = type->isFloatingPointTy() || type->isIntegerTy(32);
        // What comes round a loop is held in the phi.
        if (!is_data || !shapes[*operand].is_varying() || live.contains(operand)) continue;
        bytes += live[operand] = type->getScalarSizeInBits() / 8;
      }
      most = std::max(most, bytes);
    }
  }
  return most;
}

}  // namespace

bool is_faster_in_scalars(const Loop& loop, const LaneShapes& shapes) {
  if (!is_ragged(loop, shapes)) return false;
  // One gather weighs as much as this many operations that vectorise.
  constexpr int kGatherWeight = 2;
  int balance = 0;
  for (const BasicBlock* block : loop.blocks()) {
    for (const Instruction& instruction : *block) {
      const Value* address = getLoadStorePointerOperand(&instruction);
      if (instruction.isAtomic() ||
          (address != nullptr && !StrideTracer(shapes, /*ignores_wrapping=*/true).find(*address))) {
        balance += kGatherWeight;
      } else if (shapes[instruction].is_varying() && !is_bookkeeping(instruction)) {
        --balance;
      }
    }
  }
  return balance >= 0;
}

unsigned choose_gang_width(const Function& kernel, const LaneShapes& shapes,
                           const Options& options) {
  // Four registers for a value fill the pipelines of today's cores.
  unsigned width = std::min<unsigned>(kWarpSize, 4 * options.register_bytes / sizeof(float));
  bool has_ragged_loop = any_of(shapes.schedule().loops().getLoopsInPreorder(),
                                [&](const Loop* loop) { return is_ragged(*loop, shapes); });
  constexpr unsigned kLargeKernel = 600;
  // Some spilling costs less than the latency that it hides.
  constexpr unsigned kLiveValuesPerRegister = 4;
  bool is_crowded =
      most_live_bytes(shapes) * width >
      uint64_t{kLiveValuesPerRegister} * options.register_count * options.register_bytes;
  if (has_ragged_loop || is_crowded || kernel.getInstructionCount() > kLargeKernel) width /= 2;
  for (const Loop* loop : shapes.schedule().loops().getLoopsInPreorder()) {
    if (unsigned arrays = count_walked_arrays(*loop); arrays != 0)
      width = std::min(width, bit_floor(kMostFollowedStreams / arrays));
  }
  if (options.block_size[0] == kNarrowestGang && shapes.schedule().loops().empty() &&
      is_mostly_addresses(kernel))
    width = kNarrowestGang;
  if (uint64_t threads = volume(options.block_size); threads != 0) {
    width = std::min<uint64_t>(width, PowerOf2Ceil(threads));
  }
  return std::max(width, kNarrowestGang);
}

}  // namespace heddle::simd
