// Moves, loads, stores and addresses.
#include "lift/operation.h"

namespace heddle::lift {
namespace {

using ptx::Space;

Type piece_type(const Operation& in, size_t count) {
  if ((count != 1 && count != 2 && count != 4) || in.type().bits < 8 * count)
    throw UserError("the type cannot be split into {} pieces", count);
  return in.type().with_bits(in.type().bits / count);
}

Expr lift_pack(const Operation& in) {
  std::span<const ptx::Operand> parts = in.operand("a").parts;
  Exprs pieces;
  for (const ptx::Operand& part : parts)
    pieces.push_back(in.frame().read(part, piece_type(in, parts.size())));
  return concatenate(pieces);
}

void lift_unpack(const Operation& in) {
  std::span<const ptx::Operand> parts = in.operand("d").parts;
  Expr whole = in["a"];
  for (unsigned i = 0; i < parts.size(); ++i)
    in.frame().write(parts[i], whole.piece(piece_type(in, parts.size()), i));
}

void lift_ld(const Operation& in) {
  bool is_constant =
      in.space() == Space::Const ||
      (in.space() == Space::Param && in.frame().is_kernel_parameter(in.operand("a").parts.front()));
  Access access = in.access(is_constant ? Access::Invariant : Access::Plain);
  if (in.type().bits == 128)
    return in.set("d", concatenate(load_vector(in.pointer("a"), kB64, 2, access)));
  in.set_vector("d",
                load_vector(in.pointer("a"), in.natural_type("d"), in.vector_length(), access));
}

void lift_st(const Operation& in) {
  const ptx::Operand& address = in.operand("a").parts.front();
  if (in.space() == Space::Param && in.frame().is_kernel_parameter(address))
    throw UserError("a kernel's parameters are read-only");
  Exprs values = in.get_vector("b", in.vector_length());
  for (Expr& value : values) value = value.as(in.natural_type("b"));
  if (in.type().bits == 128)
    values = {values.front().piece(kB64, 0), values.front().piece(kB64, 1)};
  store_vector(in.pointer("a"), values, in.access(Access::Plain));
}

Expr lift_cvta(const Operation& in) {
  if (in.space() != Space::Shared) return in["a"];
  return in.has("to") ? in["a"] - builtin(Builtin::SharedWindow)
                      : builtin(Builtin::SharedWindow) + in["a"];
}

Expr lies_in(const Program& program, Expr address, Space space) {
  switch (space) {
    case Space::Shared:
      return address - builtin(Builtin::SharedWindow) <
             builtin(Builtin::DynamicSharedSize).to(kU64) + program.kernel.dynamic_shared_offset;
    case Space::Local:
      return builtin(Builtin::Request,
                     {static_cast<uint32_t>(ir::Service::IsLocal), address, 0, 0, 0}) != 0;
    case Space::Param:
      return address - builtin(Builtin::Parameters) < program.kernel.parameter_size;
    case Space::Const: {
      Expr offset = address - builtin(Builtin::ModuleData);
      Expr found = from_bits(kPred, 0);
      for (const ptx::Variable& variable : program.module.variables) {
        if (variable.space == Space::Const && !variable.is_extern)
          found = found | (offset - variable.offset < variable.size);
      }
      return found;
    }
    // The window of the parameters lies within the global one.
    default:
      return !(lies_in(program, address, Space::Shared) | lies_in(program, address, Space::Local) |
               lies_in(program, address, Space::Const));
  }
}

/// Advice to the GPU's caches, which changes no result.
void lift_hint(const Operation& /*in*/) {}
Expr lift_policy(const Operation& /*in*/) { return 0; }

constexpr std::string_view kMovable = "pred b16 b32 b64 b128 u16 u32 u64 s16 s32 s64 f32 f64";
constexpr std::string_view kStorable = "b8 b16 b32 b64 u8 u16 u32 u64 s8 s16 s32 s64 f32 f64";

constexpr Form kForms[] = {
    {"mov.T d, a", kMovable, [](const Operation& in) { return in["a"]; }},
    {"mov.T d, {a}", "b16 b32 b64 b128", lift_pack},
    {"mov.T {d}, a", "b16 b32 b64 b128", lift_unpack},
    {"mov.v2|v4.T {d}, {a}", kMovable,
     [](const Operation& in) { in.set_vector("d", in.get_vector("a", in.vector_length())); }},
    {"ld{.weak|volatile}{.$space}{.ca|cg|cs|lu|cv}{.nc}{.$evict}{.$hint}{.$prefetch}{.v2|v4}.T "
     "d*+, [a], policy:b64?",
     kStorable, lift_ld},
    {"ld{.weak}{.$space}{.ca|cg|cs|lu}{.nc}.b128 d, [a]", "", lift_ld},
    {"ld{.mmio}.relaxed|acquire.$scope{.global|$shared}{.$evict}{.$hint}{.$prefetch}{.v2|v4}.T "
     "d*+, [a], policy:b64?",
     kStorable, lift_ld},
    {"ld.relaxed|acquire.$scope{.global|$shared}.b128 d, [a]", "", lift_ld},
    {"ldu{.global}{.v2|v4}.T d*+, [a]", kStorable, lift_ld},
    {"st{.weak|volatile}{.global|$shared|local|$param}{.wb|cg|cs|wt}{.$evict}{.$hint}{.v2|v4}.T "
     "[a], b*+, policy:b64?",
     kStorable, lift_st},
    {"st{.weak}{.global|$shared|local|$param}{.wb|cg|cs|wt}.b128 [a], b", "", lift_st},
    {"st{.mmio}.relaxed|release.$scope{.global|$shared}{.$evict}{.$hint}{.v2|v4}.T [a], b*+, "
     "policy:b64?",
     kStorable, lift_st},
    {"st.relaxed|release.$scope{.global|$shared}.b128 [a], b", "", lift_st},
    {"cvta{.to}.$space.u64 d, a", "", lift_cvta},
    {"isspacep.$space p:pred, a:u64", "",
     [](const Operation& in) { return lies_in(in.frame().program(), in["a"], in.space()); }},
    {"prefetch{.global|local}.L1|L2|L2::evict_last|L2::evict_normal [a]", "", lift_hint},
    {"prefetchu.L1 [a]", "", lift_hint},
    {"applypriority{.global}.L2::evict_normal [a], size#", "", lift_hint},
    {"discard{.global}.L2 [a], size#", "", lift_hint},
    {"createpolicy.fractional.$keep{.$keep}.b64 policy, fraction:f32?", "", lift_policy},
    {"createpolicy.range{.global}.$keep{.$keep}.b64 policy, [a], primary:u32, total:u32", "",
     lift_policy},
    {"createpolicy.cvt.L2.b64 policy, property", "", lift_policy},
};

}  // namespace

constinit const Family families::kMemory = {"Data movement", kForms};

}  // namespace heddle::lift
