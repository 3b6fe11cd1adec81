#include "lift/pattern.h"

#include <algorithm>
#include <map>

#include "support/error.h"

namespace heddle::lift {
namespace {

using ptx::Operand;
using Words = std::vector<std::string_view>;

constexpr std::pair<std::string_view, std::string_view> kNamedLists[] = {
    {"$rnd", "rn|rz|rm|rp"},
    {"$irnd", "rni|rzi|rmi|rpi"},
    {"$bool", "and|or|xor"},
    {"$order", "eq|ne|lt|le|gt|ge"},
    {"$fcmp", "eq|ne|lt|le|gt|ge|equ|neu|ltu|leu|gtu|geu|num|nan"},
    {"$shared", "shared|shared::cta|shared::cluster"},
    {"$param", "param|param::entry|param::func"},
    {"$space", "global|$shared|local|const|$param"},
    {"$scope", "cta|cluster|gpu|sys"},
    {"$sem", "relaxed|acquire|release|acq_rel"},
    {"$evict",
     "L1::evict_normal|L1::evict_unchanged|L1::evict_first|L1::evict_last|L1::no_allocate"},
    {"$keep", "L2::evict_normal|L2::evict_unchanged|L2::evict_first|L2::evict_last"},
    {"$hint", "L2::cache_hint"},
    {"$prefetch", "L2::64B|L2::128B|L2::256B"},
    {"$wmma", "m16n16k16|m8n32k16|m32n8k16"},
    {"$geometry", "1d|2d|3d|a1d|a2d"},
};

Words split(std::string_view text, std::string_view separators) {
  Words words;
  while (!text.empty()) {
    size_t length = std::min(text.find_first_of(separators), text.size());
    if (length > 0) words.push_back(text.substr(0, length));
    text.remove_prefix(std::min(length + 1, text.size()));
  }
  return words;
}

bool contains(const auto& range, const auto& value) {
  return std::ranges::find(range, value) != range.end();
}

void add_choices(Words& choices, std::string_view text) {
  for (std::string_view word : split(text, "|")) {
    if (!word.starts_with('$')) {
      choices.push_back(word);
      continue;
    }
    const auto* list = std::ranges::find(kNamedLists, word, [](auto entry) { return entry.first; });
    require(list != std::end(kNamedLists), "a row names a list of modifiers that does not exist");
    add_choices(choices, list->second);
  }
}

bool is_type_letter(std::string_view word) {
  return word.size() == 1 && word[0] >= 'T' && word[0] <= 'W';
}

TypeList read_types(std::string_view text) {
  TypeList types;
  for (std::string_view name : split(text, " ")) {
    std::optional<ptx::Type> type = ptx::find_type(name);
    if (!type) throw InternalError("a row names a type that does not exist");
    types.push_back(*type);
  }
  return types;
}

OperandPattern read_operand(std::string_view text) {
  auto has = [text](std::string_view mark) { return text.find(mark) != std::string_view::npos; };
  auto word_after = [text](size_t position) {
    return split(text.substr(position), "[]{}|:*?+#.").front();
  };
  OperandPattern pattern{.name = word_after(0),
                         .is_optional = has("?"),
                         .is_constant = has("#"),
                         .may_be_wider = has("+"),
                         .has_selector = has(".sel")};
  if (has("|")) pattern.partner = word_after(text.find('|'));
  if (has("[")) pattern.shape = OperandPattern::Address;
  if (has("{")) pattern.shape = OperandPattern::Vector;
  if (has("*")) pattern.shape = OperandPattern::ScalarOrVector;
  if (!has(":")) return pattern;
  std::string_view type = word_after(text.find(':'));
  pattern.is_doubled = type.starts_with('2');
  if (pattern.is_doubled || is_type_letter(type)) {
    pattern.type_index = type.back() - 'T';
  } else {
    pattern.fixed_type = read_types(type).front();
  }
  return pattern;
}

bool matches_mnemonic(const Pattern& pattern, const Decoded& decoded) {
  Words unclaimed = decoded.modifiers;
  for (const ModifierPattern& modifier : pattern.modifiers) {
    auto found = std::ranges::find_first_of(unclaimed, modifier.choices);
    if (found != unclaimed.end()) {
      unclaimed.erase(found);
    } else if (!modifier.is_optional) {
      return false;
    }
  }
  if (pattern.takes_any_modifiers) return true;
  return unclaimed.empty() &&
         std::ranges::equal(pattern.type_choices, decoded.types, contains<TypeList, ptx::Type>);
}

bool has_shape(const Operand& operand, const OperandPattern& pattern) {
  if (pattern.is_constant) return operand.kind == Operand::Integer;
  switch (operand.kind) {
    case Operand::Address:
      return pattern.shape == OperandPattern::Address && !operand.parts.empty();
    case Operand::Vector:
      return (pattern.shape == OperandPattern::Vector ||
              pattern.shape == OperandPattern::ScalarOrVector) &&
             !operand.parts.empty();
    default:
      return pattern.shape == OperandPattern::Scalar ||
             pattern.shape == OperandPattern::ScalarOrVector;
  }
}

/// Optional operands are filled from the left.
bool bind_operands(const Pattern& pattern, Decoded& decoded) {
  decoded.operands.clear();
  if (pattern.takes_any_operands) return true;
  std::span<const Operand> given = decoded.instruction->operands;
  size_t required = std::ranges::count(pattern.operands, false, &OperandPattern::is_optional);
  if (given.size() < required || given.size() > pattern.operands.size()) return false;
  size_t spare = given.size() - required;
  auto next = given.begin();
  for (const OperandPattern& wanted : pattern.operands) {
    if (wanted.is_optional && spare == 0) continue;
    if (wanted.is_optional) --spare;
    const Operand& whole = *next++;
    bool is_pair = whole.kind == Operand::Pair;
    const Operand& operand = is_pair ? whole.parts[0] : whole;
    if (!has_shape(operand, wanted) || (is_pair && wanted.partner.empty())) return false;
    decoded.operands.push_back({wanted.name, &wanted, &operand, wanted.type(decoded.types)});
    if (is_pair) decoded.operands.push_back({wanted.partner, &wanted, &whole.parts[1], ptx::kPred});
  }
  return true;
}

std::span<const Pattern> patterns_of(std::string_view opcode) {
  // Never destroyed, because a kernel may be compiled while the program exits.
  static const auto* const by_opcode = [] {
    auto* patterns = new std::map<std::string_view, std::vector<Pattern>>;
    for (const Family* family : instruction_table()) {
      for (const Form& form : family->forms) {
        Pattern pattern(form);
        (*patterns)[pattern.opcode].push_back(std::move(pattern));
      }
    }
    return patterns;
  }();
  auto found = by_opcode->find(opcode);
  return found == by_opcode->end() ? std::span<const Pattern>() : found->second;
}

[[noreturn]] void explain_mismatch(const Decoded& decoded, std::span<const Pattern> patterns) {
  for (const Pattern& pattern : patterns) {
    if (matches_mnemonic(pattern, decoded))
      throw UserError("the operands do not suit the form '{}'", pattern.form->syntax);
  }
  std::string_view opcode = decoded.instruction->opcode();
  for (std::string_view word : decoded.modifiers) {
    auto offers_word = [&](const Pattern& pattern) {
      return std::ranges::any_of(pattern.modifiers, [&](const ModifierPattern& modifier) {
        return contains(modifier.choices, word);
      });
    };
    if (std::ranges::none_of(patterns, offers_word))
      throw UserError("'{}' has no modifier '.{}' that Heddle supports", opcode, word);
  }
  throw UserError("'{}' has no form with these modifiers and types that Heddle supports", opcode);
}

}  // namespace

ptx::Type OperandPattern::type(const TypeList& types) const {
  if (fixed_type) return *fixed_type;
  ptx::Type named = type_index < types.size() ? types[type_index] : ptx::kU32;
  return is_doubled ? named.with_bits(2 * named.bits) : named;
}

Pattern::Pattern(const Form& form) : form(&form) {
  Words words = split(form.syntax, " ,");
  std::string_view mnemonic = words.front();
  takes_any_modifiers = mnemonic.ends_with("...");
  Words lists = split(form.types, ";");
  auto next_list = lists.begin();
  Words pieces = split(mnemonic, ".{");
  opcode = pieces.front();
  for (std::string_view piece : std::span(pieces).subspan(1)) {
    if (is_type_letter(piece)) {
      require(next_list != lists.end(), "a row must list the choices for each of its types");
      type_choices.push_back(read_types(*next_list++));
    } else if (ptx::find_type(piece)) {
      type_choices.push_back(read_types(piece));
    } else {
      modifiers.push_back(
          {.is_optional = piece.ends_with('}'), .types_before = type_choices.size()});
      add_choices(modifiers.back().choices, piece.substr(0, piece.find('}')));
    }
  }
  takes_any_operands = words.back().ends_with("...");
  if (takes_any_operands) return;
  for (std::string_view word : std::span(words).subspan(1)) operands.push_back(read_operand(word));
}

Decoded decode(const ptx::Instruction& instruction) {
  Decoded decoded{.instruction = &instruction};
  for (std::string_view word :
       split(instruction.mnemonic.substr(instruction.opcode().size()), ".")) {
    if (auto type = ptx::find_type(word)) {
      decoded.types.push_back(*type);
    } else {
      decoded.modifiers.push_back(word);
    }
  }
  std::span<const Pattern> patterns = patterns_of(instruction.opcode());
  for (const Pattern& pattern : patterns) {
    if (!matches_mnemonic(pattern, decoded) || !bind_operands(pattern, decoded)) continue;
    if (!pattern.form->refusal.empty())
      throw UserError("Heddle does not support {}", pattern.form->refusal);
    decoded.form = pattern.form;
    return decoded;
  }
  explain_mismatch(decoded, patterns);
}

std::span<const Family* const> instruction_table() {
  using namespace families;
  static constexpr const Family* kTable[] = {
      &kUnsupported, &kInteger, &kLogic, &kFloat,   &kApproximate, &kCompare, &kConvert, &kVideo,
      &kMemory,      &kAtomic,  &kAsync, &kControl, &kSynchronize, &kMatrix,  &kTexture, &kSurface};
  return kTable;
}

}  // namespace heddle::lift
