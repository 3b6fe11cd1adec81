#include "md/script/variables.h"

#include "common/text.h"
#include "md/script/number_format.h"
#include "md/script/words.h"

namespace md {

void Variables::define_index(const std::string& name, std::vector<std::string> values) {
  if (values.empty()) reject("the variable '{}' has no value", name);
  const int64_t last = values.size() - 1;
  variables_.try_emplace(name, Variable{Style::Index, std::move(values), 0, last});
}

Variables::Variable Variables::parse_loop(Arguments& arguments) {
  Variable loop{.style = Style::Loop, .position = 1, .last = arguments.integer("the count", 0)};
  if (!arguments.empty() && arguments.peek() != "pad") {
    loop.position = std::exchange(loop.last, arguments.integer("the last value", 0));
  }
  if (loop.last < loop.position) fail("the loop has no values");
  if (arguments.take("pad")) loop.padded_width = std::to_string(loop.last).size();
  return loop;
}

void Variables::define(Arguments& arguments, Scope& scope) {
  const std::string name = arguments.name("a variable's name");
  if (arguments.take("delete")) {
    variables_.erase(name);
    return;
  }
  Variable variable{Style(
      arguments.choice("the variable style", {"index", "loop", "equal", "string", "format"}))};
  switch (variable.style) {
    case Style::Index: return define_index(name, arguments.rest());
    case Style::Loop: variables_.try_emplace(name, parse_loop(arguments)); return;
    case Style::Equal: variable.words = {arguments.word("the formula")}; break;
    case Style::String: variable.words = {expand(arguments.word("the text"), scope)}; break;
    case Style::Format:
      variable.words = {arguments.word("the variable"), arguments.word("the format")};
  }
  if (!arguments.empty())
    reject("'{}' is left over; what has blanks needs quotes", arguments.peek());
  if (contains(name) && find(name).style != variable.style) {
    fail("the variable '{}' exists already, with another style; one from -var has style index",
         name);
  }
  variables_.insert_or_assign(name, std::move(variable));
}

bool Variables::advance(const std::string& name) {
  Variable& variable = find(name);
  if (variable.style != Style::Index && variable.style != Style::Loop) {
    reject("`next` needs an index or loop variable, which '{}' is not", name);
  }
  if (variable.position++ < variable.last) return true;
  variables_.erase(name);
  return false;
}

Variables::Variable& Variables::find(const std::string& name) {
  auto found = variables_.find(name);
  if (found == variables_.end()) fail("the variable '{}' is not defined", name);
  return found->second;
}

double Variables::number(const std::string& name, Scope& scope) {
  Variable& variable = find(name);
  if (variable.is_being_evaluated) reject("the variable '{}' depends on itself", name);
  struct Mark {
    explicit Mark(bool& flag) : flag(flag) { flag = true; }
    ~Mark() { flag = false; }
    bool& flag;
  } mark(variable.is_being_evaluated);

  if (variable.style == Style::Equal) return evaluate_formula(variable.words[0], scope);
  const std::string value = text(name, scope);
  if (const auto number = app::parse_real(value)) return *number;
  fail("the variable '{}' is '{}', which is not a number", name, value);
}

std::string Variables::text(const std::string& name, Scope& scope) {
  const Variable& variable = find(name);
  switch (variable.style) {
    case Style::Loop: return formatted("{:0>{}}", variable.position, variable.padded_width);
    case Style::Equal: return formatted("{:.15g}", number(name, scope));
    case Style::Format: return NumberFormat(variable.words[1])(number(variable.words[0], scope));
    default: return variable.words[variable.position];
  }
}

std::string Variables::expand(const std::string& original, Scope& scope) {
  return substitute(original, [&](const std::string& inner, bool is_formula) {
    if (!is_formula) return text(inner, scope);
    const size_t colon = inner.find(":%");
    const NumberFormat format(colon == std::string::npos ? "%.20g" : inner.substr(colon + 1));
    return format(evaluate_formula(inner.substr(0, colon), scope));
  });
}

}  // namespace md
