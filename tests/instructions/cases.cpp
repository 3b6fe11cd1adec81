#include "instructions/cases.h"

#include <fmt/format.h>
#include <llvm/IR/Module.h>

#include <algorithm>
#include <cctype>

#include "instructions/operands.h"
#include "lift/lift.h"
#include "lift/pattern.h"
#include "ptx/parse.h"
#include "support/error.h"

namespace heddle::test {
namespace {

using lift::OperandPattern;
using lift::Pattern;
using ptx::Type;

struct Mnemonic {
  std::string text;
  lift::TypeList types;

  bool has(std::string_view part) const { return text.find(part) != std::string::npos; }
};

/// In the order in which the row gives its modifiers and types.
std::vector<Mnemonic> spell_out(const Pattern& pattern, bool with_optional_modifiers) {
  std::vector<Mnemonic> all = {{std::string(pattern.opcode), {}}};
  for (size_t position = 0; position <= pattern.type_choices.size(); ++position) {
    for (const lift::ModifierPattern& modifier : pattern.modifiers) {
      if (modifier.types_before != position || (modifier.is_optional && !with_optional_modifiers))
        continue;
      std::vector<Mnemonic> longer = modifier.is_optional ? all : std::vector<Mnemonic>();
      for (const Mnemonic& start : all) {
        for (std::string_view choice : modifier.choices)
          longer.push_back({fmt::format("{}.{}", start.text, choice), start.types});
      }
      all = longer;
    }
    if (position == pattern.type_choices.size()) break;
    for (const Mnemonic& start : std::exchange(all, {})) {
      for (Type type : pattern.type_choices[position]) {
        all.push_back({fmt::format("{}.{}", start.text, name_of(type)), start.types});
        all.back().types.push_back(type);
      }
    }
  }
  return all;
}

std::string kernel(unsigned input_stride, unsigned output_stride, std::string_view body) {
  return fmt::format(R"(.version 8.5
.target sm_90
.address_size 64
.visible .entry test(.param .u64 input, .param .u64 output) {{
  .reg .b64 in, out, base, in_base;
  .reg .b32 thread, block, low;
  mov.u32 thread, %tid.x; mov.u32 block, %ctaid.x; mad.lo.u32 thread, block, 32, thread;
  ld.param.u64 in_base, [input]; mad.wide.u32 in, thread, {}, in_base;
  ld.param.u64 base, [output]; mad.wide.u32 out, thread, {}, base;
{}  ret;
}}
)",
                     input_stride, output_stride, body);
}

/// The ways to write a row's operands that its mnemonic leaves open.
struct Variant {
  bool with_optional = false;
  std::vector<std::string_view> selectors;
  /// The bit of each operand that is negated.
  unsigned negations = 0;
  unsigned constant = 0x96;
};

/// Leaves out the scalar forms in which an H100 departs from the manual (see video.cpp).
std::vector<Variant> video_variants(std::string_view opcode, const Mnemonic& mnemonic) {
  if (opcode.ends_with('2')) return {{}, {false, {".h1", ".h21", ".h03"}}};
  if (opcode.ends_with('4')) return {{}, {false, {".b31", ".b7250", ".b1463"}}};
  bool is_signed = !mnemonic.has(".u32");
  bool may_overflow = opcode == "vadd" || opcode == "vsub" || opcode == "vshl";
  bool compares = mnemonic.has(".min") || mnemonic.has(".max");
  if (!is_signed && (mnemonic.has(".sat") || mnemonic.has(".shr"))) return {};
  if (compares && opcode != "vset" && (!is_signed || may_overflow)) return {};
  if (opcode == "vmad") {
    if (mnemonic.has(".po")) return {{}};
    return {{}, {false, {"", ".h1", ".b2"}, 0b0010}, {false, {"", ".b0", ".h0"}, 0b1000}};
  }
  std::vector<Variant> variants = {{}, {true}, {true, {"", ".b1", ".h1"}}};
  if (!mnemonic.has(".sat")) variants.push_back({true, {".b2", ".b3", ".b0"}});
  return variants;
}

std::vector<Variant> variants_of(const Pattern& pattern, const Mnemonic& mnemonic) {
  if (pattern.opcode.starts_with('v')) return video_variants(pattern.opcode, mnemonic);
  if (pattern.opcode == "lop3")
    return {{}, {.constant = 0xCA}, {.constant = 0x1B}, {.constant = 0xE4}};
  if (pattern.opcode == "atom") return {{}};
  return {{}, {.with_optional = true, .negations = mnemonic.has(".or") ? 0b1000U : 0}};
}

/// Eight bits get a wider register, which shows how they are extended.
unsigned register_bits(Type type) { return type.bits == 8 ? 32 : type.bits; }

std::string declare(std::string_view name, Type type) {
  return type == ptx::kPred ? fmt::format("  .reg .pred {};\n", name)
                            : fmt::format("  .reg .b{} {};\n", register_bits(type), name);
}

std::string load(std::string_view name, Type type, size_t slot) {
  if (type == ptx::kPred)
    return fmt::format("  ld.b32 low, [in+{}]; setp.ne.b32 {}, low, 0;\n", 8 * slot, name);
  return fmt::format("  ld.b{} {}, [in+{}];\n", register_bits(type), name, 8 * slot);
}

std::string store(std::string_view name, Type type, size_t slot) {
  if (type == ptx::kPred)
    return fmt::format("  selp.b32 low, 1, 0, {}; st.b32 [out+{}], low;\n", name, 8 * slot);
  return fmt::format("  st.b{} [out+{}], {};\n", register_bits(type), 8 * slot, name);
}

/// The second word of the output gets a second predicate, the carry, or an atomic's memory.
Case scalar_case(const Pattern& pattern, const Mnemonic& mnemonic, const Variant& variant) {
  Case test{.blocks = kThreads / 32,
            .output_words = 2 * kThreads,
            .result_type = pattern.operands.front().type(mnemonic.types)};
  std::string before;
  std::string after;
  std::vector<std::string> operands;
  for (const OperandPattern& operand : pattern.operands) {
    if (operand.is_optional && !variant.with_optional) continue;
    size_t index = operands.size();
    Type type = operand.type(mnemonic.types);
    std::string name = fmt::format("%{}", operand.name);
    operands.push_back(
        fmt::format("{}{}{}",
                    (variant.negations >> index & 1) == 0 ? ""
                    : type == ptx::kPred                  ? "!"
                                                          : "-",
                    name, index < variant.selectors.size() ? variant.selectors[index] : ""));
    before += declare(name, type);
    if (operand.is_constant) {
      operands.back() = std::to_string(variant.constant);
    } else if (index == 0) {
      after += store(name, type, 0);
    } else {
      before += load(name, type, test.operand_types.size());
      test.operand_types.push_back(type);
    }
    // Beyond these, fns is undefined.
    if (pattern.opcode == "fns" && operand.name == "base")
      before += "  and.b32 %base, %base, 31;\n";
    if (pattern.opcode == "fns" && operand.name == "offset")
      before += "  rem.s32 %offset, %offset, 40;\n";
    if (operand.shape == OperandPattern::Address) {
      before += store(name, type, 1);
      operands.back() = "[out+8]";
    }
    if (!operand.partner.empty()) {
      before += declare("second", ptx::kPred);
      after += store("second", ptx::kPred, 1);
      operands.back() += "|second";
    }
  }
  if (pattern.opcode.ends_with('c') && pattern.opcode != "popc") {
    before += fmt::format("  ld.b32 low, [in+{}]; add.cc.u32 low, low, -1;\n",
                          8 * test.operand_types.size());
    test.operand_types.push_back(ptx::kPred);
  }
  if (mnemonic.has(".cc")) after += "  addc.u32 low, 0, 0; st.b32 [out+8], low;\n";
  test.may_round_into_flush =
      mnemonic.has(".ftz") && (mnemonic.has("mul.") || mnemonic.has("fma.") ||
                               mnemonic.has("mad.") || mnemonic.has("div."));
  test.instruction = fmt::format("{} {}", mnemonic.text, fmt::join(operands, ", "));
  test.ptx =
      kernel(8 * kMaxOperands, 16, fmt::format("{}  {};\n{}", before, test.instruction, after));
  return test;
}

Case matrix_case(const Mnemonic& mnemonic) {
  Case test{.is_matrix = true, .output_words = kMatrixBytes / 8};
  unsigned sizes[3] = {};
  std::string_view rest = mnemonic.text;
  rest.remove_prefix(std::min({rest.find(".m8"), rest.find(".m16"), rest.find(".m32")}));
  for (unsigned& size : sizes) {
    rest.remove_prefix(std::min(rest.find_first_of("123456789"), rest.size()));
    for (; !rest.empty() && std::isdigit(rest.front()) != 0; rest.remove_prefix(1))
      size = 10 * size + (rest.front() - '0');
  }
  auto [m, n, k] = sizes;

  std::string before;
  std::string after;
  auto fragment = [&](char name, Type type, bool is_result) {
    unsigned bytes = type.bits == 64 ? 8 : 4;
    unsigned distinct = (name == 'a'   ? m * k
                         : name == 'b' ? k * n
                                       : m * n) *
                        type.bits / 8 / 32 / bytes;
    unsigned count = mnemonic.has("wmma") && name < 'c' && type == ptx::kF16 ? 8 : distinct;
    before +=
        fmt::format("  .reg .{} {}<{}>;\n",
                    type == ptx::kF32 || type == ptx::kF64 ? name_of(type) : "b32", name, count);
    std::vector<std::string> registers;
    for (unsigned i = 0; i < count; ++i) {
      registers.push_back(fmt::format("{}{}", name, i));
      if (is_result)
        after += fmt::format("  st.b{} [out+{}], {}{};\n", 8 * bytes, i * bytes, name, i);
      if (!is_result)
        before += fmt::format("  ld.b{} {}{}, [in+{}];\n", 8 * bytes, name, i,
                              test.operand_types.size() * kMatrixBytes + i % distinct * bytes);
    }
    if (!is_result) test.operand_types.push_back(mnemonic.has("store") ? ptx::kB32 : type);
    return fmt::format("{{{}}}", fmt::join(registers, ", "));
  };

  lift::TypeList types = mnemonic.types;
  std::vector<std::string> operands;
  if (mnemonic.has("wmma.load")) {
    test.operand_types = {ptx::kB32};
    operands = {fragment(mnemonic.text[10], types[0], true), "[in_base]",
                types[0].bits < 8 ? "256" : "48"};
  } else if (mnemonic.has("wmma.store")) {
    operands = {"[base]", fragment('d', types[0], false), "48"};
  } else {
    if (types.size() == 2) types = {types[0], ptx::kF16, ptx::kF16, types[1]};
    operands = {fragment('d', types[0], true), fragment('a', types[1], false),
                fragment('b', types[2], false), fragment('c', types[3], false)};
  }
  test.instruction = mnemonic.text;
  test.ptx = kernel(
      64, 64,
      fmt::format("{}  {} {};\n{}", before, mnemonic.text, fmt::join(operands, ", "), after));
  return test;
}

/// Some variants do not suit some mnemonics, and the lifter knows which.
bool is_accepted(const Case& test) try {
  static llvm::LLVMContext context;
  return lift::lift_kernel(ptx::parse(test.ptx), "test", context) != nullptr;
} catch (const UserError&) {
  return false;
}

}  // namespace

std::string Row::name() const {
  return form->types.empty() ? std::string(form->syntax)
                             : fmt::format("{} / {}", form->syntax, form->types);
}

std::vector<Case> Row::cases() const {
  Pattern pattern(*form);
  std::vector<Case> cases;
  if (family == &lift::families::kMatrix) {
    for (const Mnemonic& mnemonic : spell_out(pattern, true)) {
      if (!mnemonic.has("shared") && !mnemonic.has("global"))
        cases.push_back(matrix_case(mnemonic));
    }
    return cases;
  }
  for (const Mnemonic& mnemonic : spell_out(pattern, family->is_pure)) {
    std::vector<Variant> variants = variants_of(pattern, mnemonic);
    bool has_optional = std::ranges::any_of(pattern.operands, &OperandPattern::is_optional);
    size_t before = cases.size();
    for (const Variant& variant : variants) {
      if (variant.with_optional && !has_optional) continue;
      Case test = scalar_case(pattern, mnemonic, variant);
      if (!has_optional || is_accepted(test)) cases.push_back(std::move(test));
    }
    if (cases.size() == before && !variants.empty())
      throw InternalError("the lifter takes no variant of " + mnemonic.text);
  }
  return cases;
}

std::vector<Row> rows() {
  std::vector<Row> rows;
  for (const lift::Family* family : lift::instruction_table()) {
    for (const lift::Form& form : family->forms) {
      // The sum of atom.add.f32 is not flushed as it is on a GPU (see atomic.cpp).
      bool is_atomic = form.syntax.starts_with("atom") &&
                       form.syntax.find("{d}") == std::string_view::npos &&
                       form.syntax.find(".f32") == std::string_view::npos;
      bool is_matrix = form.syntax.starts_with("mma") || form.syntax.starts_with("wmma");
      if (form.refusal.empty() && (family->is_pure || is_atomic || is_matrix))
        rows.push_back({family, &form});
    }
  }
  return rows;
}

}  // namespace heddle::test
