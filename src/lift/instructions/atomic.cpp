// Atomic updates and fences.
#include "lift/floating.h"
#include "lift/operation.h"

namespace heddle::lift {
namespace {

Expr update_narrow_float(const Operation& in, Pointer pointer, Expr value, Access access) {
  if (value.type() == kF16 && in.has("add"))
    return atomic_update(pointer, AtomicOperation::Add, value, access);
  auto combine = [&](Expr old) {
    if (in.has("add")) return add(old, value, Rounding::Nearest);
    return round_to(value.type(),
                    in.has("min") ? min(widen(old), widen(value)) : max(widen(old), widen(value)));
  };
  return atomic_update(pointer, value.type(), combine, access);
}

/// Each lane of a packed type, like each element of a vector, is atomic by itself.
Expr update(const Operation& in, Pointer pointer, Expr value) {
  Type type = value.type();
  Access access = in.access(Access::Relaxed);
  if (type.lanes == 2) {
    Expr low = update(in, pointer, value.piece(type.lane(), 0));
    return concatenate(low, update(in, pointer + type.lane().bytes(), value.piece(type.lane(), 1)));
  }
  if (type == kF16 || type == kBF16) return update_narrow_float(in, pointer, value, access);
  // A GPU's adder for global memory flushes subnormals. Doing so for the sum as well would take a
  // compare-and-swap loop, which the vectoriser could not combine across lanes.
  if (type == kF32 && in.space() != ptx::Space::Shared) value = flush_subnormal(value);
  return atomic_update(pointer, in.atomic_operation(), value, access);
}

void lift_atom(const Operation& in) {
  Pointer pointer = in.pointer("a");
  Exprs old;
  for (Expr value : in.get_vector("b", in.vector_length())) {
    old.push_back(
        update(in, old.empty() ? pointer : pointer + old.size() * in.type().bytes(), value));
  }
  if (in.has_operand("d")) in.set_vector("d", old);
}

Expr lift_cas(const Operation& in) {
  return compare_exchange(in.pointer("a"), in["b"], in["c"], in.access(Access::Relaxed));
}

void lift_fence(const Operation& in) {
  bool is_wide = in.has("gl") || in.has("gpu") || in.has("sys");
  fence(is_wide ? FenceScope::Everyone : FenceScope::Block,
        in.has("sc") || in.opcode() == "membar");
}

constexpr std::string_view kNarrow = "f16 f16x2 bf16 bf16x2";
constexpr std::string_view kWords = "u32 s32 u64 s64";

#define HEDDLE_ATOM "atom{.$sem}{.$scope}{.global|$shared}{.$hint}"
#define HEDDLE_RED "red{.relaxed|release}{.$scope}{.global|$shared}{.$hint}"

constexpr Form kForms[] = {
    {HEDDLE_ATOM ".and|or|xor|exch.T d, [a], b, policy:b64?", "b32 b64", lift_atom},
    {HEDDLE_ATOM ".min|max.T d, [a], b, policy:b64?", kWords, lift_atom},
    {HEDDLE_ATOM ".add.T d, [a], b, policy:b64?", "u32 s32 u64 f64", lift_atom},
    {HEDDLE_ATOM ".inc|dec.u32 d, [a], b, policy:b64?", "", lift_atom},
    {HEDDLE_ATOM ".add.f32 d, [a], b, policy:b64?", "", lift_atom},
    {HEDDLE_ATOM ".add.v2|v4.f32 {d}, [a], {b}, policy:b64?", "", lift_atom},
    {HEDDLE_ATOM ".add.noftz.T d, [a], b, policy:b64?", kNarrow, lift_atom},
    {HEDDLE_ATOM ".add|min|max.noftz.v2|v4|v8.T {d}, [a], {b}, policy:b64?", kNarrow, lift_atom},
    {HEDDLE_ATOM ".cas.T d, [a], b, c", "b16 b32 b64", lift_cas},
    {HEDDLE_RED ".and|or|xor.T [a], b, policy:b64?", "b32 b64", lift_atom},
    {HEDDLE_RED ".min|max.T [a], b, policy:b64?", kWords, lift_atom},
    {HEDDLE_RED ".add.T [a], b, policy:b64?", "u32 s32 u64 f64", lift_atom},
    {HEDDLE_RED ".inc|dec.u32 [a], b, policy:b64?", "", lift_atom},
    {HEDDLE_RED ".add.f32 [a], b, policy:b64?", "", lift_atom},
    {HEDDLE_RED ".add.v2|v4.f32 [a], {b}, policy:b64?", "", lift_atom},
    {HEDDLE_RED ".add.noftz.T [a], b, policy:b64?", kNarrow, lift_atom},
    {HEDDLE_RED ".add|min|max.noftz.v2|v4|v8.T [a], {b}, policy:b64?", kNarrow, lift_atom},
    {"membar.cta|gl|sys", "", lift_fence},
    {"membar.proxy.alias", "", lift_fence},
    {"fence{.sc|acq_rel|acquire|release}.$scope", "", lift_fence},
    {"fence.proxy.alias|async{.global|$shared}", "", lift_fence},
    {"fence.mbarrier_init.release.cluster", "", lift_fence},
};

#undef HEDDLE_ATOM
#undef HEDDLE_RED

}  // namespace

constinit const Family families::kAtomic = {"Atomics and fences", kForms};

}  // namespace heddle::lift
