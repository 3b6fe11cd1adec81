#include "engine/compiler/add_probes.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/PatternMatch.h>

#include <map>
#include <set>

#include "engine/compiler/probes.h"
#include "ir/cold_path.h"
#include "ptx/module.h"

namespace heddle::engine {
namespace {

using namespace llvm;
using namespace llvm::PatternMatch;
using events::Order;
using events::Scope;
using events::Site;
using events::SiteKind;
using ir::Annotation;
using ir::Builtin;

uint32_t line_of(const Instruction& instruction) {
  return instruction.getDebugLoc() ? instruction.getDebugLoc().getLine() : 0;
}

/// What the PTX says and thread IR does not. Inline assembly may have several instructions a line.
class PtxLines {
 public:
  PtxLines(const ptx::Module& module, const ptx::Kernel& kernel) {
    for (ptx::FunctionId id : kernel.reached) {
      const ptx::Function& function = module.functions[id];
      std::set<uint32_t> labeled;
      for (const ptx::Label& label : function.labels) labeled.insert(label.position);
      uint32_t leader = 0;
      for (auto [position, instruction] : enumerate(function.instructions)) {
        if (leader == 0 || labeled.contains(position)) leader = instruction.line;
        Line& line = lines_.try_emplace(instruction.line, Line{leader}).first->second;
        line.mnemonics.push_back(instruction.mnemonic);
        if (has_opcode(instruction.line, {"bra", "brx", "ret", "exit"})) leader = 0;
      }
    }
  }

  /// The first line of its basic block, or 0 if it holds no instruction.
  uint32_t leader(uint32_t line) const {
    auto found = lines_.find(line);
    return found == lines_.end() ? 0 : found->second.leader;
  }

  bool has_opcode(uint32_t line, std::initializer_list<StringRef> opcodes) const {
    return any(line, [&](StringRef text) { return is_contained(opcodes, text.split('.').first); });
  }

  bool has_modifier(uint32_t line, StringRef modifier) const {
    return any(line, [&](StringRef text) { return text.contains(modifier); });
  }

 private:
  struct Line {
    uint32_t leader;
    SmallVector<StringRef, 1> mnemonics;
  };

  bool any(uint32_t line, function_ref<bool(StringRef)> matches) const {
    auto found = lines_.find(line);
    return found != lines_.end() && any_of(found->second.mnemonics, matches);
  }

  std::map<uint32_t, Line> lines_;
};

/// The lifter makes blocks of its own within an instruction, and after a branch.
void probe_basic_blocks(Function& function, const PtxLines& lines, SiteTable& sites) {
  for (BasicBlock& block : function) {
    auto first = find_if(block, [&](Instruction& in) { return lines.leader(line_of(in)) != 0; });
    if (first == block.end()) continue;
    uint32_t leader = lines.leader(line_of(*first));
    bool starts_block =
        pred_empty(&block) || any_of(predecessors(&block), [&](BasicBlock* before) {
          uint32_t from = line_of(*before->getTerminator());
          return lines.leader(from) != leader ||
                 (from != line_of(*first) && lines.has_opcode(from, {"bra", "brx"}));
        });
    if (!starts_block) continue;
    IRBuilder<> builder(&*first);
    sites.probe(builder, {.kind = SiteKind::BasicBlock, .ptx_line = leader});
  }
}

std::optional<Annotation> annotation_of(const Value& value) {
  if (!ir::is_call_of(value, Builtin::Request)) return std::nullopt;
  const auto& call = cast<CallInst>(value);
  if (static_cast<ir::ProbeCall>(ir::constant_argument(call, 0)) != ir::ProbeCall::Annotate)
    return std::nullopt;
  return static_cast<Annotation>(ir::constant_argument(call, 1));
}

/// The annotation from which an address was computed. The back end adds offsets to it, as when it
/// expands a copy.
CallInst* find_anchor(Value* address, unsigned depth = 0) {
  constexpr unsigned kMaxDepth = 8;
  if (annotation_of(*address) == Annotation::Anchor) return cast<CallInst>(address);
  bool is_step =
      isa<CastInst, GetElementPtrInst>(address) || match(address, m_Add(m_Value(), m_Value()));
  if (!is_step || depth == kMaxDepth) return nullptr;
  for (Value* operand : cast<User>(address)->operand_values()) {
    if (CallInst* anchor = find_anchor(operand, depth + 1)) return anchor;
  }
  return nullptr;
}

Order order_of(const Instruction& instruction) {
  AtomicOrdering ordering = AtomicOrdering::NotAtomic;
  if (const auto* load = dyn_cast<LoadInst>(&instruction)) ordering = load->getOrdering();
  if (const auto* store = dyn_cast<StoreInst>(&instruction)) ordering = store->getOrdering();
  if (const auto* update = dyn_cast<AtomicRMWInst>(&instruction)) ordering = update->getOrdering();
  if (const auto* swap = dyn_cast<AtomicCmpXchgInst>(&instruction))
    ordering = swap->getSuccessOrdering();
  switch (ordering) {
    case AtomicOrdering::NotAtomic: return instruction.isVolatile() ? Order::Relaxed : Order::Plain;
    case AtomicOrdering::Monotonic: return Order::Relaxed;
    case AtomicOrdering::Acquire: return Order::Acquire;
    case AtomicOrdering::Release: return Order::Release;
    default: return Order::AcquireRelease;
  }
}

events::Space space_of(const Value& pointer) {
  switch (pointer.getType()->getPointerAddressSpace()) {
    case ir::kGlobal: return events::Space::Global;
    case ir::kShared: return events::Space::Shared;
    case ir::kConstant: return events::Space::Constant;
    default: return events::Space::Generic;
  }
}

Value* digest_of(IRBuilderBase& builder, Value* value) {
  Type* word = builder.getInt64Ty();
  if (auto* vector = dyn_cast<FixedVectorType>(value->getType())) {
    Value* sum = builder.getInt64(0);
    for (unsigned i = 0; i < vector->getNumElements(); ++i) {
      sum = builder.CreateAdd(builder.CreateMul(sum, builder.getInt64(33)),
                              digest_of(builder, builder.CreateExtractElement(value, i)));
    }
    return sum;
  }
  Type* bits = builder.getIntNTy(value->getType()->getPrimitiveSizeInBits());
  return builder.CreateZExtOrTrunc(builder.CreateBitCast(value, bits), word);
}

/// The operands of an Annotation::Anchor.
struct Anchor {
  WeakTrackingVH address;
  WeakTrackingVH object;
  unsigned alignment = 1;
  /// The loop into which the back end expands a copy has no source line of its own.
  uint32_t ptx_line = 0;
};

class FunctionProber {
 public:
  FunctionProber(Function& function, const PtxLines& lines, SiteTable& sites, bool is_checking)
      : function_(function),
        lines_(lines),
        sites_(sites),
        is_checking_(is_checking),
        builder_(function.getContext()) {}

  void run() {
    SmallVector<Instruction*> instructions = instructions_of(function_);
    for (Instruction* instruction : instructions) {
      if (Value* pointer = pointer_of(*instruction)) {
        if (CallInst* anchor = find_anchor(pointer))
          anchors_[instruction] = {anchor->getArgOperand(2), anchor->getArgOperand(3),
                                   ir::constant_argument(*anchor, 4), line_of(*anchor)};
      }
    }
    erase_if(instructions,
             [&](Instruction* instruction) { return lower_annotation(*instruction); });
    if (is_checking_) {
      waits_ = find_waits(function_);
      for (auto* swap : instructions_of<AtomicCmpXchgInst>(function_))
        note_guesses(swap->getCompareOperand());
    }
    for (Instruction* instruction : instructions) {
      builder_.SetInsertPoint(instruction);
      if (Value* pointer = pointer_of(*instruction)) {
        probe_access(*instruction, pointer);
      } else if (isa<FenceInst>(instruction)) {
        probe_fence(*instruction);
      } else if (std::optional<Builtin> builtin = ir::called_builtin(*instruction)) {
        probe_meeting(cast<CallInst>(*instruction), *builtin);
      }
    }
    if (!is_checking_) return;
    describe_values(function_, announcements_, sites_);
    track_undefined_values(function_, announcements_, sites_);
  }

 private:
  static Value* pointer_of(Instruction& instruction) {
    if (isa<AtomicRMWInst, AtomicCmpXchgInst>(instruction)) return instruction.getOperand(0);
    return getLoadStorePointerOperand(&instruction);
  }

  bool lower_annotation(Instruction& instruction) {
    std::optional<Annotation> annotation = annotation_of(instruction);
    if (!annotation) return false;
    Value* first = instruction.getOperand(2);
    builder_.SetInsertPoint(&instruction);
    if (is_checking_) probe_annotation(instruction, *annotation);
    if (annotation == Annotation::Computed) first = builder_.CreateAdd(first, builder_.getInt64(0));
    instruction.replaceAllUsesWith(first);
    instruction.eraseFromParent();
    return true;
  }

  void probe_annotation(Instruction& call, Annotation annotation) {
    auto probe_overrun = [&](SiteKind kind) {
      sites_.probe(builder_, {kind}, {call.getOperand(3), call.getOperand(4)},
                   builder_.CreateIsNotNull(call.getOperand(2)));
    };
    switch (annotation) {
      case Annotation::Anchor:
      case Annotation::Computed: break;
      case Annotation::LocalOverrun: probe_overrun(SiteKind::LocalOverrun); break;
      case Annotation::InnerOverrun: probe_overrun(SiteKind::InnerOverrun); break;
      case Annotation::Return:
        sites_.probe(builder_, {SiteKind::Return}, call.getOperand(2));
        break;
      case Annotation::CommitCopies: sites_.probe(builder_, {SiteKind::CommitCopies}); break;
      case Annotation::AwaitCopies:
        sites_.probe(builder_, {SiteKind::AwaitCopies}, call.getOperand(2));
    }
  }

  /// The plain load that starts a compare-and-swap loop is only a guess, which the swap verifies.
  void note_guesses(Value* expected) {
    auto* instruction = dyn_cast<Instruction>(expected);
    if (instruction == nullptr || !guesses_.insert(instruction).second) return;
    if (!isa<PHINode, CastInst>(instruction)) return;
    for (Value* operand : instruction->operand_values()) note_guesses(operand);
  }

  Scope scope_of(const Instruction& instruction) const {
    uint32_t line = line_of(instruction);
    if (lines_.has_modifier(line, ".cta") || lines_.has_modifier(line, ".cluster"))
      return Scope::Block;
    return instruction.isVolatile() || lines_.has_modifier(line, ".sys") ? Scope::System
                                                                         : Scope::Device;
  }

  void probe_access(Instruction& access, Value* pointer) {
    uint32_t line = line_of(access);
    if (pointer->getType()->getPointerAddressSpace() == ir::kGeneric) {
      Value* object = getUnderlyingObject(pointer);
      bool is_local = lines_.has_modifier(line, ".local");
      if (is_local && isa<LoadInst>(access)) announcements_[&access] = nullptr;
      if (is_local || lines_.has_modifier(line, ".param") || !isa<IntToPtrInst>(object)) return;
    }
    Type* type = isa<LoadInst, StoreInst>(access) ? getLoadStoreType(&access)
                                                  : access.getOperand(1)->getType();
    auto* update = dyn_cast<AtomicRMWInst>(&access);
    Site site = {.kind = isa<LoadInst>(access)    ? SiteKind::Load
                         : isa<StoreInst>(access) ? SiteKind::Store
                                                  : SiteKind::Atomic,
                 .space = space_of(*pointer),
                 .order = order_of(access),
                 .scope = scope_of(access),
                 .size = static_cast<uint8_t>(access.getDataLayout().getTypeStoreSize(type)),
                 .is_image = lines_.has_opcode(
                     line, {"tex", "tld4", "txq", "suld", "sust", "sured", "suq", "mov"}),
                 .is_async = isa<StoreInst>(access) && lines_.has_opcode(line, {"cp"}) &&
                             !lines_.has_modifier(line, ".bulk"),
                 .is_volatile = lines_.has_modifier(line, ".volatile"),
                 .combines = update == nullptr || update->getOperation() != AtomicRMWInst::Xchg};
    bool reads_descriptor = site.is_image && (access.hasMetadata(LLVMContext::MD_invariant_load) ||
                                              lines_.has_opcode(line, {"mov"}));
    if (is_checking_ && reads_descriptor) return;
    Value* address = builder_.CreatePtrToInt(pointer, builder_.getInt64Ty());
    if (!is_checking_) {
      sites_.probe(builder_, site, address);
      return;
    }

    site.is_wait = waits_.contains(&access);
    bool may_acquire = site.order != Order::Plain && !access.use_empty();
    if (site.order == Order::Plain && guesses_.contains(&access)) site.order = Order::Relaxed;
    Anchor anchor = anchors_.lookup(&access);
    site.ptx_line = anchor.ptx_line;
    if (anchor.alignment > site.size) probe_alignment(site, anchor);
    SmallVector<Value*> operands = {address,
                                    anchor.object ? static_cast<Value*>(anchor.object) : address};
    if (site.kind == SiteKind::Store) operands.push_back(digest_of(builder_, access.getOperand(0)));
    announcements_[&access] = sites_.probe(builder_, site, operands);
    if (!may_acquire && !site.is_wait) return;

    // A spin on a plain flag must let its writer run, or the race between them would go unseen.
    if (!may_acquire) cast<LoadInst>(access).setVolatile(true);
    site.kind = SiteKind::AfterPoll;
    probe_after(access, site, address);
  }

  /// The wider access that a GPU would make, but only if it is misaligned.
  void probe_alignment(Site site, const Anchor& anchor) {
    site.size = anchor.alignment;
    sites_.probe(
        builder_, site, {anchor.address, anchor.object},
        builder_.CreateIsNotNull(builder_.CreateAnd(anchor.address, anchor.alignment - 1)));
  }

  void probe_after(Instruction& instruction, const Site& site, ArrayRef<Value*> operands) {
    builder_.SetInsertPoint(instruction.getParent(), std::next(instruction.getIterator()));
    builder_.SetCurrentDebugLocation(instruction.getDebugLoc());
    sites_.probe(builder_, site, operands);
  }

  void probe_fence(Instruction& fence) {
    Scope scope = scope_of(fence);
    if (cast<FenceInst>(fence).getSyncScopeID() == SyncScope::SingleThread) scope = Scope::Block;
    sites_.probe(builder_, {.kind = SiteKind::Fence, .scope = scope});
  }

  void probe_service(CallInst& call) {
    auto service = static_cast<ir::Service>(ir::constant_argument(call, 0));
    Value* argument = call.getArgOperand(1);
    if (service == ir::Service::AssertFailed) sites_.probe(builder_, {SiteKind::AssertFailed});
    if (service == ir::Service::Free) sites_.probe(builder_, {SiteKind::Free}, argument);
    if (service == ir::Service::Malloc)
      probe_after(call, {SiteKind::AfterMalloc}, {&call, argument});
  }

  void probe_meeting(CallInst& call, Builtin builtin) {
    if (is_warp_collective(builtin) && builtin != Builtin::ActiveMask) {
      SiteKind kind = builtin == Builtin::WarpSync ? SiteKind::WarpSync : SiteKind::WarpOperation;
      announcements_[&call] = sites_.probe(builder_, {kind}, call.getArgOperand(0));
    }
    if (is_checking_ && builtin == Builtin::Request) probe_service(call);
    if (!is_block_collective(builtin)) return;
    bool is_named = builtin == Builtin::NamedBarrier;
    SmallVector<Value*, 2> operands;
    if (is_named) operands = {call.getArgOperand(0), call.getArgOperand(1)};
    uint32_t line = line_of(call);
    bool is_aligned = lines_.has_opcode(line, {"bar"}) || lines_.has_modifier(line, ".aligned");
    sites_.probe(builder_, {.kind = SiteKind::Barrier, .is_aligned = is_aligned}, operands);
    bool waits = !is_named || call.getArgOperand(2) != builder_.getFalse();
    if (is_checking_ && waits) probe_after(call, {SiteKind::AfterBarrier}, operands);
  }

  Function& function_;
  const PtxLines& lines_;
  SiteTable& sites_;
  bool is_checking_;
  IRBuilder<> builder_;
  DenseMap<Instruction*, Anchor> anchors_;
  SmallPtrSet<Instruction*, 4> waits_;
  SmallPtrSet<Instruction*, 4> guesses_;
  Announcements announcements_;
};

}  // namespace

CallInst* SiteTable::probe(IRBuilderBase& builder, Site site, ArrayRef<Value*> operands,
                           Value* condition) {
  const DebugLoc& location = builder.getCurrentDebugLocation();
  if (site.ptx_line == 0 && location) site.ptx_line = location.getLine();
  SmallVector<Value*> arguments = {
      builder.getInt32(static_cast<uint32_t>(ir::ProbeCall::FirstProbe) + sites_.size()),
      builder.CreateZExt(condition != nullptr ? condition : builder.getTrue(),
                         builder.getInt64Ty())};
  sites_.push_back(site);
  for (Value* operand : operands)
    arguments.push_back(builder.CreateZExt(operand, builder.getInt64Ty()));
  arguments.resize(5, builder.getInt64(0));
  return ir::call_builtin(builder, Builtin::Request, arguments);
}

std::vector<Site> add_probes(Module& module, const CompileRequest& request, ir::PassRunner& run) {
  PtxLines lines(*request.source, *request.source->find_kernel(request.kernel));
  bool is_checking = request.probes == events::Probes::Checking;
  SiteTable sites;
  for (Function& function : module) {
    if (function.isDeclaration() || ir::is_cold_path(function.getName())) continue;
    if (!is_checking) probe_basic_blocks(function, lines, sites);
    run.run_llvm("sroa<preserve-cfg>,adce", function);
    FunctionProber(function, lines, sites, is_checking).run();
  }
  return sites.take();
}

}  // namespace heddle::engine
