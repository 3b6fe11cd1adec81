#include "ptx/parse.h"

#include <charconv>

#include "ptx/constant.h"
#include "ptx/function_parser.h"
#include "ptx/layout.h"
#include "support/error.h"

namespace heddle::ptx {
namespace {

/// The number that `text` starts with, or zero.
unsigned leading_number(std::string_view text) {
  uint16_t number = 0;
  std::from_chars(text.begin(), text.end(), number);
  return number;
}

/// Clang writes the bytes beyond ASCII in a file's name as octal escapes.
std::string unquote(std::string_view literal) {
  std::string result;
  std::string_view text = literal.substr(1, literal.size() - 2);
  for (size_t i = 0; i < text.size(); ++i) {
    if (text[i] != '\\') {
      result += text[i];
      continue;
    }
    std::string_view digits = text.substr(++i, 3);
    unsigned code = 0;
    size_t length = std::from_chars(digits.begin(), digits.end(), code, 8).ptr - digits.begin();
    result += length == 0 ? text[i] : static_cast<char>(code);
    i += length == 0 ? 0 : length - 1;
  }
  return result;
}

class ModuleParser {
 public:
  explicit ModuleParser(Module& module) : state_(module), module_(module), lexer_(state_.lexer) {}

  void parse() {
    lexer_.expect(".version");
    std::string_view version = lexer_.expect(Token::Number, "a version");
    module_.version =
        leading_number(version) * 10 + leading_number(version.substr(version.find('.') + 1));
    lexer_.expect(".target");
    parse_target();
    while (!lexer_.at(Token::End)) parse_statement();
    for (auto [alias, function] : aliases_)
      define_alias(module_.functions[alias], module_.functions[function]);
  }

 private:
  void parse_target() {
    do {
      std::string_view name = lexer_.expect(Token::Name, "a target");
      if (name.starts_with("sm_") || name.starts_with("compute_")) {
        module_.target = leading_number(name.substr(name.find('_') + 1));
      } else if (name != "debug" && name != "texmode_unified") {
        lexer_.fail(fmt::format("the target '{}' is not supported", name));
      }
    } while (lexer_.accept(","));
  }

  void parse_statement() {
    bool is_extern = lexer_.accept(".extern");
    if (!is_extern && (lexer_.at(".visible") || lexer_.at(".weak") || lexer_.at(".common")))
      lexer_.next();
    if (lexer_.at(".entry") || lexer_.at(".func")) return parse_function(state_);

    std::string_view word = lexer_.expect(Token::Directive, "a directive");
    if (auto space = find_space(word); space && space != Space::Param) {
      parse_variables(*space, is_extern);
    } else if (word == ".address_size") {
      if (parse_integer(lexer_) != 64) lexer_.fail("only 64-bit addresses are supported");
    } else if (word == ".file") {
      parse_file();
    } else if (word == ".section") {
      skip_section();
    } else if (word == ".pragma") {
      skip_pragma(lexer_);
    } else if (word == ".alias") {
      parse_alias();
    } else {
      lexer_.fail(fmt::format("the directive '{}' is not supported here", word));
    }
  }

  void parse_variables(Space space, bool is_extern) {
    auto declare = [&](Variable variable) {
      variable.is_extern = is_extern;
      return declare_variable(variable);
    };
    auto resolve = [&](std::string_view name) {
      auto found = module_.symbols.find(name);
      return found == module_.symbols.end() ? std::nullopt : std::optional(found->second);
    };
    Specifiers specifiers = parse_specifiers(lexer_);
    do {
      state_.declarators.parse(space, specifiers, declare, resolve);
    } while (lexer_.accept(","));
    lexer_.expect(";");
  }

  VariableId declare_variable(const Variable& variable) {
    Operand fresh{.kind = Operand::Variable,
                  .id = static_cast<VariableId>(module_.variables.size())};
    auto [symbol, is_new] = module_.symbols.emplace(variable.name, fresh);
    VariableId id = symbol->second.id;
    if (is_new) {
      module_.variables.push_back(variable);
    } else if (symbol->second.kind == Operand::Variable && module_.variables[id].is_extern) {
      module_.variables[id] = variable;
    } else if (symbol->second.kind != Operand::Variable || !variable.is_extern || lexer_.at("=")) {
      lexer_.fail(fmt::format("'{}' is declared twice", variable.name));
    }
    return id;
  }

  void parse_file() {
    auto index = static_cast<uint32_t>(parse_count(lexer_, UINT32_MAX, "a file's number"));
    std::string path = unquote(lexer_.expect(Token::String, "a file's name"));
    if (lexer_.at(Token::String)) {
      std::string name = unquote(lexer_.next().text);
      path = name.starts_with('/') || path.empty() ? name : path + "/" + name;
    }
    while (lexer_.accept(",")) parse_integer(lexer_);  // Its time and size.
    module_.files[index] = std::move(path);
  }

  /// Sections hold only DWARF data.
  void skip_section() {
    lexer_.next();
    lexer_.expect("{");
    while (!lexer_.at("}") && !lexer_.at(Token::End)) lexer_.next();
    lexer_.expect("}");
  }

  FunctionId parse_device_function_name() {
    std::string_view name = lexer_.expect(Token::Name, "a function's name");
    auto found = module_.symbols.find(name);
    if (found == module_.symbols.end() || found->second.kind != Operand::Function ||
        module_.functions[found->second.id].is_kernel) {
      lexer_.fail(fmt::format("'{}' is not a device function", name));
    }
    return found->second.id;
  }

  void parse_alias() {
    FunctionId alias = parse_device_function_name();
    lexer_.expect(",");
    aliases_.emplace_back(alias, parse_device_function_name());
    lexer_.expect(";");
  }

  static void define_alias(Function& alias, Function copy) {
    copy.name = alias.name;
    copy.is_address_taken = alias.is_address_taken;
    alias = std::move(copy);
  }

  ParserState state_;
  Module& module_;
  Lexer& lexer_;
  std::vector<std::pair<FunctionId, FunctionId>> aliases_;
};

}  // namespace

Module parse(std::string_view text) {
  if (text.size() > kMaxTextBytes) {
    throw UserError("the PTX has {} bytes, and the limit is {}", text.size(), kMaxTextBytes);
  }
  Module module;
  module.storage = std::make_unique<Module::Storage>();
  module.storage->text = text;
  ModuleParser(module).parse();
  lay_out_data(module);
  for (Kernel& kernel : module.kernels) lay_out_kernel(module, kernel);
  return module;
}

}  // namespace heddle::ptx
