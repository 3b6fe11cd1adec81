// Logic, shifts, and the instructions that work on fields of bits.
#include "lift/operation.h"

namespace heddle::lift {
namespace {

// PTX clamps an oversized count; LLVM would yield poison.

Expr shift_left(Expr a, Expr count) {
  unsigned width = a.type().bits;
  return select(count < width, a << (count & (width - 1)), 0);
}

Expr shift_right(Expr a, Expr count) {
  unsigned width = a.type().bits;
  if (a.type().is_signed()) return a >> min(count, width - 1);
  return select(count < width, a >> (count & (width - 1)), 0);
}

Expr low_ones(Type type, Expr count) { return ~shift_left(from_bits(type, UINT64_MAX), count); }

/// A count of bits in a word, as `.clamp` or `.wrap` reads it.
Expr limited(const Operation& in, Expr count) {
  return in.has("clamp") ? min(count, 32) : count & 31;
}

/// Keeps the low `length` bits, and fills the rest as the type's sign demands.
Expr extend_field(Expr field, Expr length) {
  Expr mask = low_ones(field.type(), length);
  if (!field.type().is_signed()) return field & mask;
  Expr is_negative = (length != 0) & ((shift_right(field, length - 1) & 1) != 0);
  return select(is_negative, field | ~mask, field & mask);
}

Expr lift_shf(const Operation& in) {
  Expr low = in["a"];
  Expr high = in["b"];
  Expr shifted =
      in.has("l") ? funnel_shift_left(high, low, in["c"]) : funnel_shift_right(high, low, in["c"]);
  return in.has("clamp") ? select(in["c"] < 32, shifted, in.has("l") ? low : high) : shifted;
}

/// The function of `inputs` whose truth table is `table`; the first input picks the upper half.
Expr apply_truth_table(uint64_t table, std::span<const Expr> inputs) {
  if (inputs.empty()) return from_bits(kB32, -(table & 1));
  Expr if_clear = apply_truth_table(table, inputs.subspan(1));
  Expr if_set = apply_truth_table(table >> (1 << (inputs.size() - 1)), inputs.subspan(1));
  return if_clear ^ (inputs.front() & (if_clear ^ if_set));
}

Expr lift_lop3(const Operation& in) {
  Expr result = apply_truth_table(in.operand("table").value, {{in["a"], in["b"], in["c"]}});
  if (in.has_operand("q"))
    in.set("p", in.has("or") ? (result != 0) | in["q"] : (result != 0) & in["q"]);
  return result;
}

/// Each mode is a choice among four selectors, here side by side.
constexpr std::pair<std::string_view, uint64_t> kPermuteModes[] = {
    {"f4e", 0x6543'5432'4321'3210}, {"b4e", 0x0123'7012'6701'5670},
    {"rc8", 0x3333'2222'1111'0000}, {"ecl", 0x3333'3222'3211'3210},
    {"ecr", 0x3210'2210'1110'0000}, {"rc16", 0x3232'1010'3232'1010}};

Expr lift_prmt(const Operation& in) {
  Expr selectors = in["c"];
  for (auto [mode, choices] : kPermuteModes) {
    if (in.has(mode)) selectors = (from_bits(kU64, choices) >> (selectors & 3) * 16).to(kB32);
  }
  Expr result = from_bits(kB32, 0);
  for (unsigned i = 0; i < 4; ++i) {
    Expr selector = selectors >> 4 * i;
    Expr byte = select((selector & 4) == 0, in["a"], in["b"]) >> (selector & 3) * 8;
    byte = select((selector & 8) == 0, byte, -(byte >> 7 & 1));
    result = result | (byte & 0xFF) << 8 * i;
  }
  return result;
}

/// An H100 reads only the low byte of a position or a length, unless the type has 64 bits.
Expr field_bound(const Operation& in, std::string_view name) {
  return in.type().bits == 64 ? in[name] : in[name] & 0xFF;
}

Expr lift_bfe(const Operation& in) {
  return extend_field(shift_right(in["a"], field_bound(in, "position")), field_bound(in, "length"));
}

Expr lift_bfi(const Operation& in) {
  Expr position = field_bound(in, "position");
  Expr mask = shift_left(low_ones(in.type(), field_bound(in, "length")), position);
  return (in["b"] & ~mask) | (shift_left(in["a"], position) & mask);
}

Expr lift_bfind(const Operation& in) {
  unsigned top = in.type().bits - 1;
  Expr a = in.type().is_signed() ? in["a"] ^ in["a"] >> top : in["a"];
  Expr zeros = count_leading_zeros(a);
  return in.has("shiftamt") ? select(a == 0, -1, zeros) : top - zeros;
}

/// The position of the `rank`-th set bit from the low end, counting from one, or -1.
Expr find_set_bit(Expr mask, Expr rank) {
  Expr position = from_bits(kU32, 0);
  for (unsigned step = 16; step > 0; step /= 2) {
    position =
        select(count_ones(mask & ((1 << (position + step)) - 1)) < rank, position + step, position);
  }
  return select(count_ones(mask) < rank, -1, position);
}

Expr lift_fns(const Operation& in) {
  Expr base = in["base"] & 31;
  Expr offset = in["offset"];
  Expr upward = find_set_bit(in["mask"] >> base << base, offset.as_unsigned());
  Expr downward = find_set_bit(reverse_bits(in["mask"] << (31 - base)), (-offset).as_unsigned());
  Expr at_base = select((in["mask"] >> base & 1) != 0, base, -1);
  return select(offset == 0, at_base,
                select(offset > 0, upward, select(downward == -1, -1, base - downward)));
}

Expr lift_bmsk(const Operation& in) {
  return shift_left(low_ones(kB32, limited(in, in["length"])), limited(in, in["position"]));
}

constexpr std::string_view kBits = "b16 b32 b64";
constexpr std::string_view kBitsAndPredicates = "pred b16 b32 b64";

constexpr Form kForms[] = {
    {"and.T d, a, b", kBitsAndPredicates, [](const Operation& in) { return in["a"] & in["b"]; }},
    {"or.T d, a, b", kBitsAndPredicates, [](const Operation& in) { return in["a"] | in["b"]; }},
    {"xor.T d, a, b", kBitsAndPredicates, [](const Operation& in) { return in["a"] ^ in["b"]; }},
    {"not.T d, a", kBitsAndPredicates, [](const Operation& in) { return ~in["a"]; }},
    {"cnot.T d, a", kBits, [](const Operation& in) { return (in["a"] == 0).to(in.type()); }},
    {"lop3.b32 d, a, b, c, table#", "", lift_lop3},
    {"lop3.or|and.b32 d|p, a, b, c, table#, q:pred", "", lift_lop3},
    {"shl.T d, a, b:u32", kBits, [](const Operation& in) { return shift_left(in["a"], in["b"]); }},
    {"shr.T d, a, b:u32", "b16 b32 b64 u16 u32 u64 s16 s32 s64",
     [](const Operation& in) { return shift_right(in["a"], in["b"]); }},
    {"shf.l|r.clamp|wrap.b32 d, a, b, c:u32", "", lift_shf},
    {"prmt.b32{.f4e|b4e|rc8|ecl|ecr|rc16} d, a, b, c", "", lift_prmt},
    {"popc.T d:u32, a", "b32 b64", [](const Operation& in) { return count_ones(in["a"]); }},
    {"clz.T d:u32, a", "b32 b64", [](const Operation& in) { return count_leading_zeros(in["a"]); }},
    {"brev.T d, a", "b32 b64", [](const Operation& in) { return reverse_bits(in["a"]); }},
    {"bfind{.shiftamt}.T d:u32, a", "u32 u64 s32 s64", lift_bfind},
    {"fns.b32 d, mask, base:u32, offset:s32", "", lift_fns},
    {"bfe.T d, a, position:u32, length:u32", "u32 u64 s32 s64", lift_bfe},
    {"bfi.T d, a, b, position:u32, length:u32", "b32 b64", lift_bfi},
    {"bmsk.clamp|wrap.b32 d, position:u32, length:u32", "", lift_bmsk},
    {"szext.clamp|wrap.T d, a, b:u32", "u32 s32",
     [](const Operation& in) { return extend_field(in["a"], limited(in, in["b"])); }},
};

}  // namespace

constinit const Family families::kLogic = {"Logic and bit fields", kForms, true};

}  // namespace heddle::lift
