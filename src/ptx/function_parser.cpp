#include "ptx/function_parser.h"

#include <algorithm>

#include "ptx/constant.h"
#include "ptx/opcodes.h"
#include "ptx/parse.h"
#include "ptx/scopes.h"
#include "support/error.h"

namespace heddle::ptx {
namespace {

void sort_and_deduplicate(std::vector<uint32_t>& ids) {
  std::ranges::sort(ids);
  ids.erase(std::ranges::unique(ids).begin(), ids.end());
}

class FunctionParser {
 public:
  explicit FunctionParser(ParserState& state)
      : state_(state),
        module_(state.module),
        lexer_(state.lexer),
        scopes_(lexer_, function_.labels) {}

  void parse() {
    function_.line = lexer_.peek().line;
    function_.is_kernel = lexer_.next().text == ".entry";
    if (!function_.is_kernel) function_.results = parse_parameters();
    function_.name = lexer_.expect(Token::Name, "the function's name");
    if (function_.name.find('.') != std::string_view::npos)
      lexer_.fail("a name cannot contain a dot");
    lexer_.set_function(function_.name);
    FunctionId id = declare_function();
    function_.parameters = parse_parameters();
    Kernel kernel{.name = function_.name, .function = id};
    while (lexer_.at(Token::Directive)) parse_attribute(kernel);

    if (!lexer_.accept(";")) {
      if (module_.functions[id].is_defined) lexer_.fail("the function is defined twice");
      parse_body();
      if (function_.is_kernel) module_.kernels.push_back(std::move(kernel));
    }
    if (!module_.functions[id].is_defined) {
      function_.is_address_taken = module_.functions[id].is_address_taken;
      module_.functions[id] = std::move(function_);
    }
    lexer_.set_function({});
  }

 private:
  FunctionId declare_function() {
    Operand fresh{.kind = Operand::Function,
                  .id = static_cast<FunctionId>(module_.functions.size())};
    auto [symbol, is_new] = module_.symbols.emplace(function_.name, fresh);
    if (is_new)
      module_.functions.push_back({.name = function_.name, .is_kernel = function_.is_kernel});
    if (symbol->second.kind != Operand::Function ||
        module_.functions[symbol->second.id].is_kernel != function_.is_kernel) {
      lexer_.fail("the name is already declared as something else");
    }
    return symbol->second.id;
  }

  std::vector<Operand> parse_parameters() {
    std::vector<Operand> parameters;
    if (!lexer_.accept("(") || lexer_.accept(")")) return parameters;
    do {
      if (!function_.is_kernel && lexer_.accept(".reg")) {
        Specifiers specifiers = parse_specifiers(lexer_);
        if (specifiers.vector_length > 1) lexer_.fail("a vector register cannot be a parameter");
        parameters.push_back(parse_register(specifiers));
      } else {
        lexer_.expect(".param");
        parameters.push_back(parse_variable(Space::Param, parse_specifiers(lexer_)));
      }
    } while (lexer_.accept(","));
    lexer_.expect(")");
    return parameters;
  }

  Dim3 parse_extent() {
    Dim3 extent = {1, 1, 1};
    for (uint32_t& length : extent) {
      length = parse_count(lexer_, UINT16_MAX, "an extent");
      if (!lexer_.accept(",")) break;
    }
    return extent;
  }

  void parse_attribute(Kernel& kernel) {
    std::string_view word = lexer_.next().text;
    if (word == ".maxntid") {
      kernel.max_block_size = parse_extent();
    } else if (word == ".reqntid") {
      kernel.required_block_size = parse_extent();
    } else if (word == ".reqnctapercluster") {
      kernel.needs_clusters = volume(parse_extent()) > 1;
    } else if (word == ".minnctapersm" || word == ".maxnctapersm" || word == ".maxnreg" ||
               word == ".maxclusterrank") {
      parse_integer(lexer_);
    } else if (word == ".pragma") {
      skip_pragma(lexer_);
    } else if (word != ".noreturn" && word != ".explicitcluster") {
      lexer_.fail(fmt::format("the directive '{}' is not supported here", word));
    }
  }

  void parse_body() {
    module_.line_table.push_back({function_.line, 0, 0, 0});
    lexer_.expect("{");
    scopes_.open();
    parse_block();
    scopes_.close();
    function_.is_defined = true;
    sort_and_deduplicate(function_.variables);
    sort_and_deduplicate(function_.callees);
  }

  /// Parses up to and including the `}` of the open scope, and closes it.
  void parse_block() {
    Lexer::Nested nested(lexer_);
    while (!lexer_.accept("}")) {
      if (lexer_.at(Token::Directive)) {
        parse_directive();
      } else if (lexer_.accept("{")) {
        scopes_.open();
        parse_block();
      } else if (!lexer_.accept(";")) {
        parse_label_or_instruction();
      }
    }
    scopes_.close();
  }

  void parse_directive() {
    Token token = lexer_.next();
    if (token.text == ".loc") return parse_location(token.line);
    if (token.text == ".pragma") return skip_pragma(lexer_);
    bool is_extern = token.text == ".extern" && lexer_.accept(".shared");
    std::optional<Space> space = is_extern ? Space::Shared : find_space(token.text);
    if (!space && token.text != ".reg")
      lexer_.fail(fmt::format("the directive '{}' is not supported here", token.text));
    Specifiers specifiers = parse_specifiers(lexer_);
    do {
      Operand declared = space ? parse_variable(*space, specifiers) : parse_register(specifiers);
      if (is_extern) module_.variables[declared.id].is_extern = true;
    } while (lexer_.accept(","));
    lexer_.expect(";");
  }

  void parse_location(uint32_t ptx_line) {
    auto number = [&] {
      return static_cast<uint32_t>(parse_count(lexer_, UINT32_MAX, "a position"));
    };
    module_.line_table.push_back({ptx_line, number(), number(), number()});
    while (lexer_.accept(",")) {
      if (lexer_.accept("function_name")) {
        lexer_.next();
        if (lexer_.accept("+")) number();
      } else {
        lexer_.expect("inlined_at");
        for (int i = 0; i < 3; ++i) number();
      }
    }
  }

  /// A vector register is a run of scalar ones. Its name stands for a Vector whose `id` is the
  /// first of them and whose `value` is their number.
  Operand parse_register(const Specifiers& specifiers) {
    std::string_view name = lexer_.expect(Token::Name, "a name");
    uint32_t length = specifiers.vector_length;
    Operand first{.kind = Operand::Register,
                  .id = static_cast<RegisterId>(function_.registers.size())};
    if (length > 1) first = {.kind = Operand::Vector, .id = first.id, .value = length};
    uint32_t count = 1;
    if (lexer_.accept("<")) {
      count = parse_count(lexer_, kMaxRegisters, "a number of registers");
      lexer_.expect(">");
      scopes_.declare_range(name, count, first, length);
    } else {
      scopes_.declare(name, first);
    }
    state_.register_count += count * length;
    if (state_.register_count > kMaxRegisters)
      lexer_.fail(fmt::format("a module may declare at most {} registers", kMaxRegisters));
    function_.registers.resize(first.id + count * length, specifiers.type);
    return first;
  }

  Operand parse_variable(Space space, const Specifiers& specifiers) {
    auto declare = [&](const Variable& variable) {
      auto id = static_cast<VariableId>(module_.variables.size());
      module_.variables.push_back(variable);
      scopes_.declare(variable.name, {.kind = Operand::Variable, .id = id});
      return id;
    };
    auto resolve = [&](std::string_view name) { return find(name); };
    return {.kind = Operand::Variable,
            .id = state_.declarators.parse(space, specifiers, declare, resolve)};
  }

  void parse_label_or_instruction() {
    Instruction instruction{.line = lexer_.peek().line};
    if (lexer_.accept("@")) {
      Operand guard = parse_term();
      if (guard.kind != Operand::Register || function_.registers[guard.id] != kPred)
        lexer_.fail("a guard must be a predicate register");
      instruction.guard = keep({&guard, 1}).data();
    }
    instruction.mnemonic = lexer_.expect(Token::Name, "an instruction");
    if (instruction.guard == nullptr && lexer_.accept(":"))
      return parse_label(instruction.mnemonic);
    if (!is_opcode(instruction.opcode()))
      lexer_.fail(fmt::format("unknown instruction '{}'", instruction.opcode()));
    in_call_ = instruction.opcode() == "call";
    instruction.operands = parse_operands(";");
    if (in_call_ &&
        std::ranges::count(instruction.operands, Operand::Function, &Operand::kind) == 0) {
      function_.calls_indirectly = true;
    }
    function_.instructions.push_back(instruction);
  }

  void parse_label(std::string_view name) {
    Label label{.position = static_cast<uint32_t>(function_.instructions.size())};
    in_call_ = false;
    if (lexer_.accept(".branchtargets") || lexer_.accept(".calltargets")) {
      label.targets = parse_operands(";");
    } else if (lexer_.accept(".callprototype")) {
      // The arguments of the call say the same.
      while (!lexer_.at(";") && !lexer_.at(Token::End)) lexer_.next();
    }
    scopes_.define_label(name, label);
  }

  std::span<const Operand> parse_operands(std::string_view closer) {
    if (lexer_.accept(closer)) return {};
    Lexer::Nested nested(lexer_);
    size_t first = pending_.size();
    do {
      Operand operand = parse_operand();
      pending_.push_back(operand);
    } while (lexer_.accept(","));
    lexer_.expect(closer);
    std::span<const Operand> operands = keep(std::span(pending_).subspan(first));
    pending_.resize(first);
    return operands;
  }

  Operand parse_operand() {
    Operand operand = parse_term();
    if (!lexer_.accept("|")) return operand;
    Operand both[] = {operand, parse_term()};
    return {.kind = Operand::Pair, .parts = keep(both)};
  }

  Operand parse_term() {
    if (at_name()) return parse_named();
    if (lexer_.accept("[")) return {.kind = Operand::Address, .parts = parse_operands("]")};
    if (lexer_.accept("{")) return {.kind = Operand::Vector, .parts = parse_operands("}")};
    if (in_call_ && lexer_.accept("("))
      return {.kind = Operand::List, .parts = parse_operands(")")};
    if (lexer_.at("!") || lexer_.at("-")) {
      Lexer before = lexer_;
      lexer_.next();
      if (at_name()) {
        Operand operand = parse_named();
        operand.negated = true;
        return operand;
      }
      lexer_ = before;
    }
    return parse_constant(lexer_);
  }

  bool at_name() const { return lexer_.at(Token::Name) && !lexer_.at("WARP_SZ"); }

  Operand parse_named() {
    Operand operand = resolve(lexer_.peek().text);
    lexer_.next();
    if (operand.kind != Operand::Register && operand.kind != Operand::Variable) return operand;
    if (lexer_.at("+") || lexer_.at("-")) operand.value = parse_integer(lexer_);
    return operand;
  }

  std::optional<Operand> find(std::string_view name) const {
    if (auto local = scopes_.find(name)) return local;
    auto global = module_.symbols.find(name);
    return global == module_.symbols.end() ? std::nullopt : std::optional(global->second);
  }

  Operand resolve(std::string_view text) {
    if (text == "_") return {.kind = Operand::Sink};
    std::string_view name = text.substr(0, text.find('.'));
    std::string_view suffix = text.substr(std::min(name.size() + 1, text.size()));
    std::optional<Operand> found = find(name);
    if (!found) {
      if (is_special_register(name)) return {.kind = Operand::Special, .text = text};
      return {.kind = Operand::Label, .id = scopes_.use_label(text)};
    }
    if (found->kind == Operand::Vector) return select_components(*found, suffix);
    if (found->kind == Operand::Register) {
      found->text = suffix;
    } else if (!suffix.empty()) {
      lexer_.fail(fmt::format("'{}' has no components", name));
    } else if (found->kind == Operand::Variable) {
      function_.variables.push_back(found->id);
    } else if (in_call_) {
      function_.callees.push_back(found->id);
    } else {
      module_.functions[found->id].is_address_taken = true;
    }
    return *found;
  }

  Operand select_components(const Operand& vector, std::string_view suffix) {
    std::vector<Operand> components;
    for (uint32_t i = 0; i < vector.value; ++i) {
      components.push_back({.kind = Operand::Register, .id = vector.id + i});
      if (suffix.size() == 1 && (suffix[0] == "xyzw"[i] || suffix[0] == "rgba"[i]))
        return components.back();
    }
    if (!suffix.empty()) lexer_.fail(fmt::format("the vector has no component '{}'", suffix));
    return {.kind = Operand::Vector, .parts = keep(components)};
  }

  std::span<const Operand> keep(std::span<const Operand> operands) {
    auto* kept = static_cast<Operand*>(
        module_.storage->arena.allocate(operands.size_bytes(), alignof(Operand)));
    std::uninitialized_copy(operands.begin(), operands.end(), kept);
    return {kept, operands.size()};
  }

  ParserState& state_;
  Module& module_;
  Lexer& lexer_;
  Function function_;
  Scopes scopes_;
  /// The operands so far of the lists that are still open.
  std::vector<Operand> pending_;
  bool in_call_ = false;
};

}  // namespace

void parse_function(ParserState& state) { FunctionParser(state).parse(); }

void skip_pragma(Lexer& lexer) {
  do {
    lexer.expect(Token::String, "a string");
  } while (lexer.accept(","));
  lexer.expect(";");
}

}  // namespace heddle::ptx
