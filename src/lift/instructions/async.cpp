// Asynchronous copies, which Heddle completes at once, and the barriers in shared memory.
#include "lift/operation.h"

namespace heddle::lift {
namespace {

using ptx::Space;

// An mbarrier is one word. From the low end: the phase's parity; the arrivals that a phase expects;
// the arrivals still pending; and the bytes still pending, which may be negative for a while.
constexpr unsigned kExpectedShift = 1;
constexpr unsigned kPendingShift = 22;
constexpr unsigned kBytesShift = 42;
constexpr uint64_t kCountMask = (1 << 20) - 1;

/// Adds to the barrier's fields, and starts the next phase if nothing is pending any more.
Expr advance_barrier(Pointer barrier, Expr change) {
  Expr old = atomic_update(barrier, AtomicOperation::Add, change, Access::AcquireRelease);
  Expr now = old + change;
  if_then((now >> kPendingShift) == 0, [&] {
    Expr parity_change = 1 - 2 * (now & 1);
    atomic_update(barrier, AtomicOperation::Add,
                  ((now >> kExpectedShift & kCountMask) << kPendingShift) + parity_change,
                  Access::AcquireRelease);
  });
  return old;
}

Expr bytes_field(Expr bytes) { return bytes.to(kU64) << kBytesShift; }

void lift_init(const Operation& in) {
  Expr count = in["count"].to(kU64);
  store(in.pointer("a"), count << kExpectedShift | count << kPendingShift, Access::Relaxed);
}

Expr lift_arrive(const Operation& in) {
  Expr count = (in.has_operand("count") ? in["count"] : 1).to(kU64);
  Expr change = -(count << kPendingShift);
  if (in.has("arrive_drop")) change = change - (count << kExpectedShift);
  if (in.has_operand("bytes")) change = change + bytes_field(in["bytes"]);
  return advance_barrier(in.pointer("a"), change);
}

void lift_transaction(const Operation& in) {
  Expr bytes = bytes_field(in["bytes"]);
  advance_barrier(in.pointer("a"), in.has("expect_tx") ? bytes : -bytes);
}

Expr lift_wait(const Operation& in) {
  return ((load(in.pointer("a"), kU64, Access::Acquire) ^ in["phase"].to(kU64)) & 1) != 0;
}

/// Without `.noinc`, the arrival is offset by one more that is expected.
void lift_arrive_after_copies(const Operation& in) {
  if (in.has("noinc")) advance_barrier(in.pointer("a"), -(from_bits(kU64, 1) << kPendingShift));
}

void copy_words(Pointer target, Pointer source, unsigned bytes) {
  store_vector(target, load_vector(source, kB32, bytes / 4));
}

void lift_copy(const Operation& in) {
  int64_t size = in.operand("size").value;
  if (size != 16 && (in.has("cg") || (size != 4 && size != 8)))
    throw UserError("cp.async cannot copy {} bytes", size);
  Pointer target = in.pointer("target", Space::Shared);
  Pointer source = in.pointer("source", Space::Global);
  // The cache policy comes last, so it takes the place of the limit when there is none.
  if (!in.has_operand(in.has("L2::cache_hint") ? "policy" : "limit"))
    return copy_words(target, source, size);

  const ptx::Operand& limit = in.operand("limit");
  bool is_predicate =
      limit.kind == ptx::Operand::Register && in.frame().register_type(limit.id) == kPred;
  Expr available = is_predicate ? select(in.frame().read(limit, kPred), 0, size) : in["limit"];
  if_then(
      available >= size, [&] { copy_words(target, source, size); },
      [&] {
        store_vector(target, Exprs(size / 4, from_bits(kB32, 0)));
        for_each_below(available, 1, [&](Expr i) { store(target + i, load(source + i, kB8)); });
      });
}

void lift_bulk_copy(const Operation& in) {
  bool is_inward = in.has_operand("barrier");
  Pointer target = in.pointer("target", is_inward ? Space::Shared : Space::Global);
  Pointer source = in.pointer("source", is_inward ? Space::Global : Space::Shared);
  for_each_below(in["size"], 16, [&](Expr i) { copy_words(target + i, source + i, 16); });
  if (is_inward) advance_barrier(in.pointer("barrier", Space::Shared), -bytes_field(in["size"]));
}

void lift_nothing_pending(const Operation& /*in*/) {}

constexpr Form kForms[] = {
    {"cp.async.ca|cg.$shared.global{.$hint}{.$prefetch} [target], [source], size#, limit?, "
     "policy:b64?",
     "", lift_copy},
    {"cp.async.commit_group|wait_all", "", lift_nothing_pending},
    {"cp.async.wait_group groups#", "", lift_nothing_pending},
    {"cp.async.mbarrier.arrive{.noinc}{.$shared}.b64 [a]", "", lift_arrive_after_copies},
    {"cp.async.bulk.$shared.global.mbarrier::complete_tx::bytes{.$hint} [target], [source], size, "
     "[barrier], policy:b64?",
     "", lift_bulk_copy},
    {"cp.async.bulk.global.$shared.bulk_group{.$hint} [target], [source], size, policy:b64?", "",
     lift_bulk_copy},
    {"cp.async.bulk.commit_group", "", lift_nothing_pending},
    {"cp.async.bulk.wait_group{.read} groups#", "", lift_nothing_pending},
    {"mbarrier.init{.$shared}.b64 [a], count:u32", "", lift_init},
    {"mbarrier.inval{.$shared}.b64 [a]", "", lift_nothing_pending},
    {"mbarrier.arrive|arrive_drop{.noComplete}{.release|relaxed}{.$scope}{.$shared}.b64 state, "
     "[a], count:u32?",
     "", lift_arrive},
    {"mbarrier.arrive|arrive_drop.expect_tx{.release|relaxed}{.$scope}{.$shared}.b64 state, [a], "
     "bytes:u32",
     "", lift_arrive},
    {"mbarrier.expect_tx|complete_tx{.relaxed}{.$scope}{.$shared}.b64 [a], bytes:u32", "",
     lift_transaction},
    {"mbarrier.test_wait|try_wait{.acquire|relaxed}{.$scope}{.$shared}.b64 p:pred, [a], phase, "
     "patience:u32?",
     "", lift_wait},
    {"mbarrier.test_wait|try_wait.parity{.acquire|relaxed}{.$scope}{.$shared}.b64 p:pred, [a], "
     "phase:u32, patience:u32?",
     "", lift_wait},
    {"mbarrier.pending_count.b64 count:u32, state", "",
     [](const Operation& in) { return (in["state"] >> kPendingShift & kCountMask).to(kU32); }},
};

}  // namespace

constinit const Family families::kAsync = {"Asynchronous copies and mbarrier", kForms};

}  // namespace heddle::lift
