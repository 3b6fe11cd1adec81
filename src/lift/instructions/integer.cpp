// Integer arithmetic, with the carry chains.
#include "lift/operation.h"

namespace heddle::lift {
namespace {

Expr doubled(Expr a) { return a.to(a.type().with_bits(2 * a.type().bits)); }

/// Narrows an s64 to the nearest s32.
Expr saturate(Expr wide) { return clamp(wide, INT32_MIN, INT32_MAX).to(kS32); }

Expr high_product(Expr a, Expr b) {
  Type type = a.type();
  if (type.bits < 64) return (doubled(a) * doubled(b)).piece(type, 1);
  // Long multiplication, since no vector unit has products of 128 bits.
  constexpr uint64_t kLowHalf = UINT32_MAX;
  Expr lowest = ((a & kLowHalf) * (b & kLowHalf)).as_unsigned();
  Expr first = (a >> 32) * (b & kLowHalf) + (lowest >> 32);
  Expr second = (a & kLowHalf) * (b >> 32) + (first & kLowHalf);
  return (a >> 32) * (b >> 32) + (first >> 32) + (second >> 32);
}

Expr lift_add(const Operation& in) { return in["a"] + in["b"]; }

Expr lift_mul(const Operation& in) {
  if (in.has("wide")) return doubled(in["a"]) * doubled(in["b"]);
  return in.has("hi") ? high_product(in["a"], in["b"]) : in["a"] * in["b"];
}

Expr lift_mul24(const Operation& in) {
  Expr a = in["a"] << 8 >> 8;
  Expr b = in["b"] << 8 >> 8;
  return in.has("hi") ? (doubled(a) * doubled(b) >> 16).to(in.type()) : a * b;
}

template <Expr (*Product)(const Operation&)>
Expr lift_mad(const Operation& in) {
  return in.has("sat") ? saturate(doubled(Product(in)) + doubled(in["c"])) : Product(in) + in["c"];
}

Expr lift_sad(const Operation& in) {
  return in["c"] + (max(in["a"], in["b"]) - min(in["a"], in["b"]));
}

/// Division by zero gives all ones; the one quotient that overflows wraps.
Expr lift_div_or_rem(const Operation& in) {
  Expr a = in["a"];
  Expr b = in["b"];
  Expr would_trap = b == 0;
  if (in.type().is_signed()) would_trap = would_trap | ((a == least_value(in.type())) & (b == -1));
  Expr divisor = select(would_trap, 1, b);
  return select(b == 0, -1, in.opcode() == "div" ? a / divisor : a % divisor);
}

Expr lift_min(const Operation& in) {
  Expr least = min(in["a"], in["b"]);
  return in.has("relu") ? max(least, 0) : least;
}

Expr lift_max(const Operation& in) {
  Expr greatest = max(in["a"], in["b"]);
  return in.has("relu") ? max(greatest, 0) : greatest;
}

/// `addc`, `subc` and `madc` take the carry in; `.cc` gives it out.
Expr add_with_carry(const Operation& in, Expr a, Expr b, bool carry_without_flag = false) {
  Expr carry =
      in.opcode().ends_with('c') ? in.frame().carry().get() : from_bits(kPred, carry_without_flag);
  Expr partial = a.as_unsigned() + b;
  Expr sum = partial + carry.to(partial.type());
  if (in.has("cc")) in.frame().carry().set((partial < a) | (sum < partial));
  return sum;
}

Expr lift_addc(const Operation& in) { return add_with_carry(in, in["a"], in["b"].as_unsigned()); }

/// The flag is the carry of `a + ~b + 1`: it is set when nothing is borrowed.
Expr lift_subc(const Operation& in) { return add_with_carry(in, in["a"], ~in["b"], true); }

Expr lift_madc(const Operation& in) { return add_with_carry(in, lift_mul(in), in["c"]); }

Expr lift_dot_product(const Operation& in) {
  unsigned count = in.opcode() == "dp4a" ? 4 : 2;
  Expr sum = in["c"];
  for (unsigned i = 0; i < count; ++i) {
    Expr a = in["a"].piece(in.type(0).with_bits(32 / count), i);
    Expr b = in["b"].piece(in.type(1).with_bits(8), in.has("hi") ? i + 2 : i);
    sum = sum + a.to(kS32) * b.to(kS32);
  }
  return sum;
}

constexpr std::string_view kAll = "u16 u32 u64 s16 s32 s64";
constexpr std::string_view kAllAndPacked = "u16 u32 u64 s16 s32 s64 u16x2 s16x2";
constexpr std::string_view kWords = "u32 s32 u64 s64";

constexpr Form kForms[] = {
    {"add.T d, a, b", kAllAndPacked, lanewise<lift_add>},
    {"add.sat.s32 d, a, b", "",
     [](const Operation& in) { return saturate(doubled(in["a"]) + doubled(in["b"])); }},
    {"sub.T d, a, b", kAll, [](const Operation& in) { return in["a"] - in["b"]; }},
    {"sub.sat.s32 d, a, b", "",
     [](const Operation& in) { return saturate(doubled(in["a"]) - doubled(in["b"])); }},
    {"mul.lo|hi.T d, a, b", kAll, lift_mul},
    {"mul.wide.T d:2T, a, b", "u16 u32 s16 s32", lift_mul},
    {"mad.lo|hi.T d, a, b, c", kAll, lift_mad<lift_mul>},
    {"mad.wide.T d:2T, a, b, c:2T", "u16 u32 s16 s32", lift_mad<lift_mul>},
    {"mad.hi.sat.s32 d, a, b, c", "", lift_mad<lift_mul>},
    {"mul24.lo|hi.T d, a, b", "u32 s32", lift_mul24},
    {"mad24.lo|hi.T d, a, b, c", "u32 s32", lift_mad<lift_mul24>},
    {"mad24.hi.sat.s32 d, a, b, c", "", lift_mad<lift_mul24>},
    {"sad.T d, a, b, c", kAll, lift_sad},
    {"div.T d, a, b", kAll, lift_div_or_rem},
    {"rem.T d, a, b", kAll, lift_div_or_rem},
    {"abs.T d, a", "s16 s32 s64", [](const Operation& in) { return abs(in["a"]); }},
    {"neg.T d, a", "s16 s32 s64", [](const Operation& in) { return -in["a"]; }},
    {"min.T d, a, b", kAllAndPacked, lanewise<lift_min>},
    {"max.T d, a, b", kAllAndPacked, lanewise<lift_max>},
    {"min.relu.T d, a, b", "s32 s16x2", lanewise<lift_min>},
    {"max.relu.T d, a, b", "s32 s16x2", lanewise<lift_max>},
    {"add.cc.T d, a, b", kWords, lift_addc},
    {"addc{.cc}.T d, a, b", kWords, lift_addc},
    {"sub.cc.T d, a, b", kWords, lift_subc},
    {"subc{.cc}.T d, a, b", kWords, lift_subc},
    {"mad.lo|hi.cc.T d, a, b, c", kWords, lift_madc},
    {"madc.lo|hi{.cc}.T d, a, b, c", kWords, lift_madc},
    {"dp4a.T.U d, a, b:U, c", "u32 s32; u32 s32", lift_dot_product},
    {"dp2a.lo|hi.T.U d, a, b:U, c", "u32 s32; u32 s32", lift_dot_product},
};

}  // namespace

constinit const Family families::kInteger = {"Integer arithmetic", kForms, true};

}  // namespace heddle::lift
