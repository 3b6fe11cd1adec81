// The video instructions, which compute exactly on words or on their halves or bytes.
// They follow the manual. An H100 departs from it in the rarer scalar forms: when it merges into
// `.h1`, and when unsigned or overflowing values meet `.sat`, `.min`, `.max` or vmad's shift.
#include <algorithm>

#include "lift/operation.h"

namespace heddle::lift {
namespace {

/// What `.b2` or `.h10` says: a width, and indices from the highest lane down.
struct Selector {
  unsigned width = 32;
  std::string_view digits = "0";

  unsigned index(unsigned lane) const { return digits[digits.size() - 1 - lane] - '0'; }
  bool names(unsigned lane) const {
    return digits.find(static_cast<char>('0' + lane)) != std::string_view::npos;
  }
};

/// Indices may reach into `words` words.
Selector selector_of(const Operation& in, std::string_view name, unsigned words,
                     Selector otherwise) {
  const ptx::Operand& operand = in.operand(name);
  if (operand.negated && in.opcode() != "vmad") throw UserError("only vmad can negate an operand");
  std::string_view text = operand.kind == ptx::Operand::Register ? operand.text : "";
  if (text.empty()) return otherwise;
  Selector selector{text[0] == 'b' ? 8U : 16U, text.substr(1)};
  auto is_index = [&](char digit) {
    return digit >= '0' && digit - '0' < static_cast<int>(words * 32 / selector.width);
  };
  bool has_right_length = name == "d" && otherwise.width != 32
                              ? !selector.digits.empty()
                              : selector.digits.size() == otherwise.digits.size();
  if ((text[0] != 'b' && text[0] != 'h') ||
      (otherwise.width != 32 && selector.width != otherwise.width) || !has_right_length ||
      !std::ranges::all_of(selector.digits, is_index)) {
    throw UserError("the selector '.{}' is not valid here", text);
  }
  return selector;
}

Expr compare(const Operation& in, Expr a, Expr b) {
  if (in.has("eq")) return a == b;
  if (in.has("ne")) return a != b;
  if (in.has("lt")) return a < b;
  if (in.has("le")) return a <= b;
  return in.has("gt") ? a > b : a >= b;
}

/// The operands are signed, and wide enough for the exact result.
Expr compute(const Operation& in, Expr a, Expr b) {
  std::string_view opcode = in.opcode();
  if (opcode.starts_with("vadd")) return a + b;
  if (opcode.starts_with("vsub")) return a - b;
  if (opcode.starts_with("vabsdiff")) return abs(a - b);
  if (opcode.starts_with("vmin")) return min(a, b);
  if (opcode.starts_with("vmax")) return max(a, b);
  if (opcode.starts_with("vavrg")) return (a + b + (a + b >= 0).to(a.type())) >> 1;
  if (opcode.starts_with("vset")) return compare(in, a, b).to(a.type());
  Expr count = in.has("clamp") ? min(b, 32) : b & 31;
  return opcode == "vshl" ? a << count : a >> count;
}

Expr saturate_if_asked(const Operation& in, Expr value, Type range) {
  return in.has("sat") ? clamp(value, least_value(range).to(value.type()),
                               greatest_value(range).to(value.type()))
                       : value;
}

Expr scalar_operand(const Operation& in, std::string_view name) {
  Selector selector = selector_of(in, name, 1, {});
  return in[name].piece(in[name].type().with_bits(selector.width), selector.index(0)).to(kS64);
}

Expr lift_scalar(const Operation& in) {
  Selector target = selector_of(in, "d", 1, {});
  bool has_second_step = in.has("add") || in.has("min") || in.has("max");
  if (has_second_step + (target.width != 32) != static_cast<int>(in.has_operand("c"))) {
    throw UserError(
        "a fourth operand goes with either a second operation or a selector on the destination");
  }
  Expr result = saturate_if_asked(in, compute(in, scalar_operand(in, "a"), scalar_operand(in, "b")),
                                  in.type().with_bits(target.width));
  if (!in.has_operand("c")) return result.to(kU32);
  Expr c = in["c"].to(kS64);
  if (in.has("add")) return (result + c).to(kU32);
  if (has_second_step) return (in.has("min") ? min(result, c) : max(result, c)).to(kU32);
  unsigned position = target.index(0) * target.width;
  uint32_t mask = ((1U << target.width) - 1) << position;
  return ((result << position & mask) | (c & ~mask)).to(kU32);
}

Expr lift_vmad(const Operation& in) {
  bool negates_product = in.operand("a").negated != in.operand("b").negated;
  bool negates_addend = in.operand("c").negated;
  bool is_signed =
      in.type(1).is_signed() || in.type(2).is_signed() || negates_product || negates_addend;
  Expr product = scalar_operand(in, "a") * scalar_operand(in, "b");
  Expr addend = in["c"].as(is_signed ? kS32 : kU32).to(kS64);
  Expr sum =
      (negates_product ? -product : product) + (negates_addend ? -addend : addend) + in.has("po");
  sum = sum.as(is_signed ? kS64 : kU64) >> (in.has("shr7") ? 7 : in.has("shr15") ? 15 : 0);
  return saturate_if_asked(in, sum, is_signed ? kS32 : kU32).to(kU32);
}

Expr lift_simd(const Operation& in) {
  unsigned lanes = in.opcode().back() - '0';
  unsigned width = 32 / lanes;
  Selector own{width, lanes == 2 ? "10" : "3210"};
  Selector mask = selector_of(in, "d", 1, own);
  auto source = [&](std::string_view name, Selector otherwise, unsigned lane) {
    unsigned index = selector_of(in, name, 2, otherwise).index(lane);
    return in[index < lanes ? "a" : "b"]
        .piece(in[name].type().with_bits(width), index % lanes)
        .to(kS32);
  };
  Expr result = in["c"];
  for (unsigned lane = 0; lane < lanes; ++lane) {
    if (!mask.names(lane)) continue;
    Expr value =
        compute(in, source("a", own, lane), source("b", {width, lanes == 2 ? "32" : "7654"}, lane));
    value = saturate_if_asked(in, value, in.type().with_bits(width));
    uint32_t field = ((1U << width) - 1) << lane * width;
    result = in.has("add") ? result + value : (result & ~field) | (value << lane * width & field);
  }
  return result;
}

constexpr std::string_view kTwo = "u32 s32; u32 s32";
constexpr std::string_view kThree = "u32 s32; u32 s32; u32 s32";

constexpr Form kForms[] = {
    {"vadd.T.U.V{.sat}{.add|min|max} d.sel, a:U.sel, b:V.sel, c?", kThree, lift_scalar},
    {"vsub.T.U.V{.sat}{.add|min|max} d.sel, a:U.sel, b:V.sel, c?", kThree, lift_scalar},
    {"vabsdiff.T.U.V{.sat}{.add|min|max} d.sel, a:U.sel, b:V.sel, c?", kThree, lift_scalar},
    {"vmin.T.U.V{.sat}{.add|min|max} d.sel, a:U.sel, b:V.sel, c?", kThree, lift_scalar},
    {"vmax.T.U.V{.sat}{.add|min|max} d.sel, a:U.sel, b:V.sel, c?", kThree, lift_scalar},
    {"vshl.T.U.u32{.sat}.clamp|wrap{.add|min|max} d.sel, a:U.sel, b:V.sel, c?", kTwo, lift_scalar},
    {"vshr.T.U.u32{.sat}.clamp|wrap{.add|min|max} d.sel, a:U.sel, b:V.sel, c?", kTwo, lift_scalar},
    {"vset.T.U.$order{.add|min|max} d.sel, a.sel, b:U.sel, c?", kTwo, lift_scalar},
    {"vmad.T.U.V{.po}{.sat}{.shr7|shr15} d, a:U.sel, b:V.sel, c.sel", kThree, lift_vmad},
    {"vadd2.T.U.V{.sat|add} d.sel, a:U.sel, b:V.sel, c", kThree, lift_simd},
    {"vsub2.T.U.V{.sat|add} d.sel, a:U.sel, b:V.sel, c", kThree, lift_simd},
    {"vavrg2.T.U.V{.sat|add} d.sel, a:U.sel, b:V.sel, c", kThree, lift_simd},
    {"vabsdiff2.T.U.V{.sat|add} d.sel, a:U.sel, b:V.sel, c", kThree, lift_simd},
    {"vmin2.T.U.V{.sat|add} d.sel, a:U.sel, b:V.sel, c", kThree, lift_simd},
    {"vmax2.T.U.V{.sat|add} d.sel, a:U.sel, b:V.sel, c", kThree, lift_simd},
    {"vset2.T.U.$order{.add} d.sel, a.sel, b:U.sel, c", kTwo, lift_simd},
    {"vadd4.T.U.V{.sat|add} d.sel, a:U.sel, b:V.sel, c", kThree, lift_simd},
    {"vsub4.T.U.V{.sat|add} d.sel, a:U.sel, b:V.sel, c", kThree, lift_simd},
    {"vavrg4.T.U.V{.sat|add} d.sel, a:U.sel, b:V.sel, c", kThree, lift_simd},
    {"vabsdiff4.T.U.V{.sat|add} d.sel, a:U.sel, b:V.sel, c", kThree, lift_simd},
    {"vmin4.T.U.V{.sat|add} d.sel, a:U.sel, b:V.sel, c", kThree, lift_simd},
    {"vmax4.T.U.V{.sat|add} d.sel, a:U.sel, b:V.sel, c", kThree, lift_simd},
    {"vset4.T.U.$order{.add} d.sel, a.sel, b:U.sel, c", kTwo, lift_simd},
};

}  // namespace

constinit const Family families::kVideo = {"Video", kForms, true};

}  // namespace heddle::lift
