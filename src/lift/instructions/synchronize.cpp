// The instructions at which a block's threads, or a warp's lanes, meet.
#include "lift/operation.h"

namespace heddle::lift {
namespace {

/// Meets at the instruction's barrier, and gives the number of true votes if there is a vote.
Expr meet(const Operation& in, Expr vote = 0) {
  const ptx::Operand& id = in.operand("id");
  if (id.kind == ptx::Operand::Integer && (id.value < 0 || id.value > 15))
    throw UserError("a barrier's number must be between 0 and 15");
  if (id.kind == ptx::Operand::Integer && id.value == 0 && !in.has_operand("threads")) {
    return in.has("red") ? builtin(Builtin::BarrierCount, {vote}) : builtin(Builtin::Barrier);
  }
  return builtin(
      Builtin::NamedBarrier,
      {in["id"] & 15, in.has_operand("threads") ? in["threads"] : 0, !in.has("arrive"), vote});
}

void lift_barrier(const Operation& in) { meet(in); }

Expr lift_barrier_reduction(const Operation& in) {
  if (in.has("and")) return meet(in, !in["c"]) == 0;
  return in.has("or") ? meet(in, in["c"]) != 0 : meet(in, in["c"]);
}

/// The forms from before Volta name no members.
Expr members(const Operation& in) {
  return in.has_operand("members") ? in["members"] : builtin(Builtin::ActiveMask);
}

Expr ballot(const Operation& in, Expr vote) {
  return builtin(Builtin::Ballot, {members(in), vote});
}

Expr lift_shfl(const Operation& in) {
  Expr lane = builtin(Builtin::LaneIndex).as_signed();
  Expr b = in["b"].as_signed() & 31;
  Expr segment_mask = in["c"] >> 8 & 31;
  Expr first = lane & segment_mask;
  Expr bound = first | (in["c"] & 31 & ~segment_mask);
  Expr source = in.has("up")     ? lane - b
                : in.has("down") ? lane + b
                : in.has("bfly") ? lane ^ b
                                 : first | (b & ~segment_mask);
  Expr in_range = in.has("up") ? source >= bound : source <= bound;
  Expr value = builtin(Builtin::Shuffle, {members(in), in["a"], select(in_range, source, lane)});
  in.set("p", in_range);
  return value;
}

Expr lift_vote(const Operation& in) {
  if (in.has("ballot")) return ballot(in, in["a"]);
  if (in.has("any")) return ballot(in, in["a"]) != 0;
  Expr all = ballot(in, !in["a"]) == 0;
  return in.has("all") ? all : all | (ballot(in, in["a"]) == 0);
}

Expr lift_match(const Operation& in) {
  Expr peers = builtin(Builtin::Match, {members(in), in["a"].to(kU64)});
  if (in.has("any")) return peers;
  Expr all_agree = peers == ballot(in, 1);
  in.set("p", all_agree);
  return select(all_agree, peers, 0);
}

ir::WarpReduction reduction_of(const Operation& in) {
  using enum ir::WarpReduction;
  if (in.has("min")) return in.type().is_signed() ? Min : UMin;
  if (in.has("max")) return in.type().is_signed() ? Max : UMax;
  if (in.has("and")) return And;
  if (in.has("or")) return Or;
  return in.has("xor") ? Xor : Add;
}

Expr lift_redux(const Operation& in) {
  return builtin(Builtin::WarpReduce,
                 {members(in), in["a"], static_cast<uint32_t>(reduction_of(in))});
}

Expr lift_elect(const Operation& in) {
  Expr leader = count_trailing_zeros(ballot(in, 1));
  in.set("p", builtin(Builtin::LaneIndex) == leader);
  return leader;
}

constexpr Form kForms[] = {
    {"bar{.cta}.sync id, threads?", "", lift_barrier},
    {"bar{.cta}.arrive id, threads", "", lift_barrier},
    {"bar{.cta}.red.popc.u32 d, id, threads?, c:pred", "", lift_barrier_reduction},
    {"bar{.cta}.red.and|or.pred d, id:u32, threads:u32?, c", "", lift_barrier_reduction},
    {"barrier{.cta}.sync{.aligned} id, threads?", "", lift_barrier},
    {"barrier{.cta}.arrive{.aligned} id, threads", "", lift_barrier},
    {"barrier{.cta}.red.popc{.aligned}.u32 d, id, threads?, c:pred", "", lift_barrier_reduction},
    {"barrier{.cta}.red.and|or{.aligned}.pred d, id:u32, threads:u32?, c", "",
     lift_barrier_reduction},
    {"bar.warp.sync members", "",
     [](const Operation& in) { builtin(Builtin::WarpSync, {members(in)}); }},
    {"activemask.b32 d", "", members},
    {"shfl.sync.up|down|bfly|idx.b32 d|p, a, b, c, members", "", lift_shfl},
    {"shfl.up|down|bfly|idx.b32 d|p, a, b, c", "", lift_shfl},
    {"vote.sync.all|any|uni.pred d, a, members:b32", "", lift_vote},
    {"vote.all|any|uni.pred d, a", "", lift_vote},
    {"vote.sync.ballot.b32 d, a:pred, members", "", lift_vote},
    {"vote.ballot.b32 d, a:pred", "", lift_vote},
    {"match.any.sync.T d:b32, a, members:b32", "b32 b64", lift_match},
    {"match.all.sync.T d|p:b32, a, members:b32", "b32 b64", lift_match},
    {"redux.sync.add|min|max.T d, a, members", "u32 s32", lift_redux},
    {"redux.sync.and|or|xor.b32 d, a, members", "", lift_redux},
    {"elect.sync d|p, members", "", lift_elect},
};

}  // namespace

constinit const Family families::kSynchronize = {"Barriers and warp operations", kForms};

}  // namespace heddle::lift
