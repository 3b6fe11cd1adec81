#include "observe/rebuild/unroll_like_nvcc.h"

#include <llvm/Analysis/AliasAnalysis.h>
#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/Analysis/BasicAliasAnalysis.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/OptimizationRemarkEmitter.h>
#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/Analysis/TargetTransformInfo.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>
#include <llvm/Target/TargetMachine.h>
#include <llvm/Transforms/Utils/LoopSimplify.h>
#include <llvm/Transforms/Utils/LoopUtils.h>
#include <llvm/Transforms/Utils/UnrollLoop.h>

namespace heddle::observe {
namespace {

using namespace llvm;

constexpr StringLiteral kMayWrap = "heddle.may_wrap";

constexpr unsigned kMostCopies = 4;
// Sizes are in a GPU's instructions.
constexpr unsigned kBudget = 100;
constexpr unsigned kLargestStraightBody = 72;
constexpr unsigned kLargestTinyBody = 14;

/// Addresses and conversions fold into their users, and a product into its sum.
bool is_free(const Instruction& instruction) {
  if (instruction.getOpcode() == Instruction::FMul || instruction.getOpcode() == Instruction::Mul) {
    return all_of(instruction.users(), [](const User* user) {
      unsigned opcode = cast<Instruction>(user)->getOpcode();
      return opcode == Instruction::FAdd || opcode == Instruction::FSub ||
             opcode == Instruction::Add;
    });
  }
  return isa<PHINode, GetElementPtrInst, ZExtInst, SExtInst, TruncInst, BitCastInst, FreezeInst,
             AddrSpaceCastInst, ExtractElementInst, InsertElementInst, ExtractValueInst>(
             instruction) ||
         isAssumeLikeIntrinsic(&instruction);
}

/// Correctly rounded quotients and roots branch to a slow path.
bool hides_branch(const Instruction& instruction) {
  auto* call = dyn_cast<IntrinsicInst>(&instruction);
  bool is_root = call != nullptr && call->getIntrinsicID() == Intrinsic::sqrt;
  return (is_root || instruction.getOpcode() == Instruction::FDiv) && !instruction.hasApproxFunc();
}

struct Body {
  explicit Body(const Loop& loop) : is_straight(loop.getNumBlocks() == 1) {
    for (const BasicBlock* block : loop.blocks()) {
      for (const Instruction& instruction : *block) add(instruction, loop);
    }
  }

  void add(const Instruction& instruction, const Loop& loop) {
    size += is_free(instruction) ? 0 : 1;
    accesses += isa<LoadInst, StoreInst>(instruction) ? 1 : 0;
    is_straight &= !hides_branch(instruction);
    auto* store = dyn_cast<StoreInst>(&instruction);
    updates_memory |= instruction.isAtomic() ||
                      (store != nullptr && loop.isLoopInvariant(store->getPointerOperand()));
    if (auto* call = dyn_cast<CallBase>(&instruction)) {
      is_convergent |= call->isConvergent();
      has_call |= !isa<IntrinsicInst>(call) && !call->isInlineAsm();
    }
  }

  unsigned copies_in_budget() const { return bit_floor(std::min(kBudget / size, kMostCopies)); }
  bool is_small() const { return is_straight && size + accesses <= kLargestStraightBody; }
  bool is_tiny() const {
    return is_straight && !updates_memory && size + accesses <= kLargestTinyBody;
  }

  unsigned size = 0;
  unsigned accesses = 0;
  bool is_straight;
  bool is_convergent = false;
  bool updates_memory = false;
  bool has_call = false;
};

/// LLVM has no parameter for this, but does so if one of the loop's phis starts at a constant.
void put_remainder_last(Loop& loop) {
  BasicBlock* header = loop.getHeader();
  ConstantInt* zero = ConstantInt::getFalse(header->getContext());
  PHINode* decoy = PHINode::Create(zero->getType(), 2, "", header->begin());
  for (BasicBlock* from : predecessors(header)) decoy->addIncoming(zero, from);
}

class Unroller {
 public:
  Unroller(Function& function, TargetMachine& machine)
      : dominators_(function),
        loops_(dominators_),
        assumptions_(function),
        library_facts_(function.getParent()->getTargetTriple()),
        library_(library_facts_),
        evolution_(function, library_, assumptions_, dominators_, loops_),
        basic_aliases_(function.getDataLayout(), function, library_, assumptions_, &dominators_),
        aliases_(library_),
        costs_(machine.getTargetTransformInfo(function)),
        remarks_(&function, nullptr) {
    aliases_.addAAResult(basic_aliases_);
  }

  void run() {
    SmallVector<Loop*> innermost = loops_.getLoopsInPreorder();
    erase_if(innermost, [](const Loop* loop) {
      return !loop->isInnermost() || hasUnrollTransformation(loop) != TM_Unspecified;
    });
    for (Loop* loop : innermost) visit(*loop);
  }

 private:
  void visit(Loop& loop) {
    normalize(loop);
    Body body(loop);
    if (body.has_call || !loop.isLoopSimplifyForm() ||
        loop.getExitingBlock() != loop.getLoopLatch()) {
      return;
    }
    if (evolution_.getSmallConstantTripCount(&loop) != 0) {
      unroll(loop, body.is_small() ? kMostCopies : body.copies_in_budget(), nullptr);
    } else if (!body.is_convergent && is_counted(loop)) {
      unroll_unknown_trips(loop, body);
    }
  }

  void unroll_unknown_trips(Loop& loop, const Body& body) {
    unsigned most_trips = evolution_.getSmallConstantMaxTripCount(&loop);
    bool is_long = body.is_tiny() && (most_trips == 0 || most_trips >= 16);
    Loop* remainder = nullptr;
    if (!unroll(loop, body.copies_in_budget(), &remainder) || !is_long) return;
    // The assembler makes four copies of those four, and two of what is then left.
    if (Loop* rest = unroll_before_remainder(loop, 4)) unroll_before_remainder(*rest, 2);
  }

  /// Returns the remainder's loop, if there is one.
  Loop* unroll_before_remainder(Loop& loop, unsigned copies) {
    normalize(loop);
    put_remainder_last(loop);
    Loop* rest = nullptr;
    unroll(loop, copies, &rest);
    return rest;
  }

  /// nvcc counts the trips for a step that is no constant only if the counter is a plain int.
  bool is_counted(const Loop& loop) {
    ICmpInst* test = loop.getLatchCmpInst();
    return test != nullptr && any_of(test->operands(), [&](Value* operand) {
             auto* counter = dyn_cast<SCEVAddRecExpr>(evolution_.getSCEV(operand));
             if (counter == nullptr || counter->getLoop() != &loop) return false;
             return isa<SCEVConstant>(counter->getStepRecurrence(evolution_)) ||
                    (operand->getType()->isIntegerTy(32) &&
                     !cast<Instruction>(operand)->hasMetadata(kMayWrap));
           });
  }

  /// Without `remainder`, each copy that may be the last tests for the end.
  bool unroll(Loop& loop, unsigned copies, Loop** remainder) {
    if (copies < 2) return false;
    if (remainder != nullptr) {
      // Only then can LLVM count the trips for a step other than one.
      loop.setLoopMustProgress();
      evolution_.forgetLoop(&loop);
    }
    UnrollLoopOptions options = {.Count = copies,
                                 .Runtime = remainder != nullptr,
                                 .AllowExpensiveTripCount = true,
                                 .SCEVExpansionBudget = kBudget};
    return UnrollLoop(&loop, options, &loops_, &evolution_, &dominators_, &assumptions_, &costs_,
                      &remarks_, /*PreserveLCSSA=*/true, remainder,
                      &aliases_) == LoopUnrollResult::PartiallyUnrolled;
  }

  void normalize(Loop& loop) {
    Loop& nest = *loop.getOutermostLoop();
    simplifyLoop(&nest, &dominators_, &loops_, &evolution_, &assumptions_, nullptr,
                 /*PreserveLCSSA=*/false);
    formLCSSARecursively(nest, dominators_, &loops_, &evolution_);
  }

  DominatorTree dominators_;
  LoopInfo loops_;
  AssumptionCache assumptions_;
  TargetLibraryInfoImpl library_facts_;
  TargetLibraryInfo library_;
  ScalarEvolution evolution_;
  BasicAAResult basic_aliases_;
  AAResults aliases_;  ///< With these, a copy reuses what an earlier one has loaded.
  TargetTransformInfo costs_;
  OptimizationRemarkEmitter remarks_;
};

}  // namespace

void mark_wrapping_sums(Function& function) {
  for (Instruction& instruction : instructions(function)) {
    if (instruction.getOpcode() == Instruction::Add && !instruction.hasNoSignedWrap())
      instruction.setMetadata(kMayWrap, MDNode::get(function.getContext(), {}));
  }
}

void unroll_like_nvcc(Function& function, TargetMachine& machine) {
  Unroller(function, machine).run();
}

}  // namespace heddle::observe
