#include "simd/widen.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>

#include "ir/cold_path.h"
#include "ir/probe_calls.h"
#include "simd/widen_arithmetic.h"
#include "simd/widen_events.h"
#include "simd/widen_memory.h"
#include "simd/widen_warp.h"
#include "support/error.h"

namespace heddle::simd {
namespace {

using namespace llvm;
using ir::Builtin;

std::string explain_replication(const Instruction& instruction) {
  if (const auto* call = dyn_cast<CallInst>(&instruction)) {
    if (call->hasFnAttr(Attribute::AlwaysInline))
      return "this loop mostly gathers, so it runs one lane at a time";
    if (ir::is_cold_path(call->getCalledOperand()->getName()))
      return "this function runs one lane at a time, but only for rare arguments";
  }
  return fmt::format("this {} runs one lane at a time", instruction.getOpcodeName());
}

/// Writes the gang's blocks in front of the thread's, and then deletes those.
class Widener {
 public:
  Widener(Function& function, const GangLayout& layout, const Options& options,
          std::vector<Remark>& remarks)
      : function_(function),
        layout_(layout),
        shapes_(LaneShapes::of_gang(function, layout)),
        gang_(function, shapes_, layout, options, remarks),
        warp_(gang_),
        events_(gang_) {}

  void run() {
    SmallVector<BasicBlock*> blocks = to_vector(ReversePostOrderTraversal<Function*>(&function_));
    for (Argument& argument : function_.args()) gang_.define(argument, &argument);
    for (BasicBlock* block : blocks) {
      starts_[block] = BasicBlock::Create(function_.getContext(), "", &function_, blocks.front());
      starts_[block]->takeName(block);
    }
    for (BasicBlock* block : blocks) {
      gang_.SetInsertPoint(starts_[block]);
      gang_.set_mask(nullptr);
      for (Instruction& instruction : *block) widen(instruction);
      ends_[block] = gang_.GetInsertBlock();
    }
    for (auto& [phi, parts] : phis_) complete_phi(*phi, parts);
    for (BasicBlock* block : blocks) block->dropAllReferences();
    for (BasicBlock* block : blocks) block->eraseFromParent();
  }

 private:
  void widen(Instruction& instruction) {
    gang_.begin(instruction);
    if (auto* phi = dyn_cast<PHINode>(&instruction)) return start_phi(*phi);
    if (instruction.isTerminator()) return copy_terminator(instruction);
    if (auto* store = dyn_cast<StoreInst>(&instruction)) return widen_store(gang_, *store);
    if (is_only_a_hint(instruction)) return;
    if (gang_.position_masks.contains(instruction)) {
      gang_.define_bits(instruction, emit_position_bits(gang_, instruction));
      // For a blend, comparing again is quicker than spreading the bits.
      if (!isa<ICmpInst>(instruction)) return;
    }

    if (std::optional<Builtin> builtin = ir::called_builtin(instruction)) {
      widen_builtin(cast<CallInst>(instruction), *builtin);
    } else if (shapes_[instruction].is_varying() || has_effect_for_each_lane(instruction)) {
      define(instruction, widen_varying(instruction));
    } else {
      copy_for_each_row(instruction);
    }
  }

  static bool is_only_a_hint(const Instruction& instruction) {
    const auto* intrinsic = dyn_cast<IntrinsicInst>(&instruction);
    return intrinsic != nullptr && intrinsic->getType()->isVoidTy() &&
           (intrinsic->isAssumeLikeIntrinsic() ||
            intrinsic->getIntrinsicID() == Intrinsic::prefetch);
  }

  static bool has_effect_for_each_lane(const Instruction& instruction) {
    return isa<CallInst>(instruction) && instruction.getType()->isVoidTy();
  }

  /// `value` may be a scalar although the analysis could not tell.
  void define(Instruction& instruction, Value* value) {
    if (value == nullptr) return;
    if (shapes_[instruction].is_varying() && value->getType() == instruction.getType()) {
      value = gang_.splat(value, layout_.width);
    }
    define_parts(instruction, value);
  }

  void define_parts(Instruction& instruction, ArrayRef<Value*> parts) {
    if (isa<Instruction>(parts.front()) && !parts.front()->hasName())
      parts.front()->takeName(&instruction);
    gang_.define(instruction, parts);
  }

  Value* widen_varying(Instruction& instruction) {
    if (auto* load = dyn_cast<LoadInst>(&instruction)) return widen_load(gang_, *load);
    if (auto* update = dyn_cast<AtomicRMWInst>(&instruction))
      return widen_atomic_update(gang_, *update);
    if (Value* wide = widen_arithmetic(gang_, instruction)) return wide;
    gang_.remark(explain_replication(instruction));
    return gang_.replicate(instruction);
  }

  unsigned scalar_count(const Value& value) const {
    return shapes_[value].is_strided() ? layout_.rows() : 1;
  }

  void copy_for_each_row(Instruction& instruction) {
    SmallVector<Value*> rows;
    SmallVector<Value*> previous;
    for (unsigned row = 0; row < scalar_count(instruction); ++row) {
      SmallVector<Value*> operands;
      for (Value* operand : instruction.operands()) operands.push_back(gang_.scalar(operand, row));
      bool repeats = row != 0 && operands == previous;
      rows.push_back(repeats ? rows.back() : gang_.emit_copy(instruction, operands));
      previous = operands;
    }
    define_parts(instruction, rows);
  }

  void widen_builtin(CallInst& call, Builtin builtin) {
    if (is_warp_collective(builtin)) return define(call, warp_.widen(call, builtin));
    switch (builtin) {
      case Builtin::GangLane: return define_lane_numbers(call);
      case Builtin::Predicate: return gang_.set_mask(call.getArgOperand(0));
      case Builtin::AnyLane:
        return define(call, gang_.CreateIsNotNull(gang_.bits(call.getArgOperand(0))));
      case Builtin::CheckAddress: return widen_address_check(gang_, call);
      case Builtin::Request:
        return define(call, ir::is_probe(call) ? events_.widen(call) : gang_.replicate(call));
      case Builtin::FlushSubnormal:
      case Builtin::ReciprocalRoot:
        if (shapes_[call].is_varying()) return define(call, call_on_vector(call));
        [[fallthrough]];
      default: return copy_for_each_row(call);
    }
  }

  void define_lane_numbers(CallInst& call) {
    SmallVector<Constant*> starts;
    for (unsigned lane = 0; lane < layout_.width; lane += layout_.row_length) {
      starts.push_back(gang_.getInt32(lane));
    }
    if (shapes_[call].is_varying()) return define(call, ConstantVector::get(starts));
    gang_.define(call, SmallVector<Value*>(starts.begin(), starts.end()));
  }

  Value* call_on_vector(CallInst& call) {
    Function& scalar = *call.getCalledFunction();
    Type* type = gang_.wide_type(call.getType());
    FunctionCallee overload = function_.getParent()->getOrInsertFunction(
        fmt::format("{}.v{}f32", scalar.getName().str(), layout_.width), scalar.getAttributes(),
        type, type);
    return gang_.CreateCall(overload, gang_.vector(call.getArgOperand(0)));
  }

  void copy_terminator(Instruction& terminator) {
    require(!shapes_.is_divergent_branch(*terminator.getParent()), "a branch is still divergent");
    SmallVector<Value*> operands;
    for (Value* operand : terminator.operands()) {
      auto* block = dyn_cast<BasicBlock>(operand);
      operands.push_back(block != nullptr ? starts_[block] : gang_.scalar(operand));
    }
    gang_.emit_copy(terminator, operands);
  }

  void start_phi(PHINode& phi) {
    if (gang_.position_masks.contains(phi)) {
      Value* bits = gang_.CreatePHI(gang_.getInt32Ty(), phi.getNumIncomingValues(), phi.getName());
      gang_.define_bits(phi, bits);
      phis_.emplace_back(&phi, SmallVector<Value*>{bits});
      return;
    }
    Type* type = shapes_[phi].is_varying() ? gang_.wide_type(phi.getType()) : phi.getType();
    SmallVector<Value*> parts;
    for (unsigned row = 0; row < scalar_count(phi); ++row) {
      parts.push_back(gang_.CreatePHI(type, phi.getNumIncomingValues()));
    }
    define_parts(phi, parts);
    phis_.emplace_back(&phi, parts);
  }

  void complete_phi(PHINode& phi, ArrayRef<Value*> parts) {
    for (auto [value, block] : zip(phi.incoming_values(), phi.blocks())) {
      BasicBlock* end = ends_[block];
      gang_.SetInsertPoint(end->getTerminator());
      for (auto [row, part] : enumerate(parts)) {
        Value* incoming = gang_.position_masks.contains(phi) ? gang_.bits(value)
                          : shapes_[phi].is_varying()        ? gang_.vector(value)
                                                             : gang_.scalar(value, row);
        cast<PHINode>(part)->addIncoming(incoming, end);
      }
    }
  }

  Function& function_;
  const GangLayout& layout_;
  LaneShapes shapes_;
  GangEmitter gang_;
  WarpWidener warp_;
  EventWidener events_;
  /// Widening may add control flow, so a block becomes a first block and a last one.
  DenseMap<BasicBlock*, BasicBlock*> starts_;
  DenseMap<BasicBlock*, BasicBlock*> ends_;
  std::vector<std::pair<PHINode*, SmallVector<Value*>>> phis_;
};

}  // namespace

void widen_to_gang(Function& function, const GangLayout& layout, const Options& options,
                   std::vector<Remark>& remarks) {
  Widener(function, layout, options, remarks).run();
}

}  // namespace heddle::simd
