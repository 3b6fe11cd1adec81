#include "md/script/formula.h"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cmath>
#include <map>
#include <numbers>

#include "md/model/failure.h"

namespace md {
namespace {

struct Operator {
  std::string_view symbol;
  int precedence;
  double (*apply)(double, double);
};

// As in LAMMPS, all associate to the left, and unary minus binds tighter than `^`. A symbol comes
// before any that is a prefix of it.
constexpr Operator kOperators[] = {
    {"||", 1, [](double a, double b) -> double { return a != 0 || b != 0; }},
    {"|^", 1, [](double a, double b) -> double { return (a != 0) != (b != 0); }},
    {"&&", 2, [](double a, double b) -> double { return a != 0 && b != 0; }},
    {"==", 3, [](double a, double b) -> double { return a == b; }},
    {"!=", 3, [](double a, double b) -> double { return a != b; }},
    {"<=", 4, [](double a, double b) -> double { return a <= b; }},
    {">=", 4, [](double a, double b) -> double { return a >= b; }},
    {"<", 4, [](double a, double b) -> double { return a < b; }},
    {">", 4, [](double a, double b) -> double { return a > b; }},
    {"+", 5, [](double a, double b) { return a + b; }},
    {"-", 5, [](double a, double b) { return a - b; }},
    {"*", 6, [](double a, double b) { return a * b; }},
    {"/", 6, [](double a, double b) { return a / b; }},
    {"%", 6, [](double a, double b) { return std::fmod(a, b); }},
    {"^", 7, [](double a, double b) { return std::pow(a, b); }},
};

const std::map<std::string_view, double (*)(double)> kFunctions = {
    {"sqrt", std::sqrt},   {"exp", std::exp},     {"ln", std::log},    {"log", std::log10},
    {"abs", std::fabs},    {"sin", std::sin},     {"cos", std::cos},   {"tan", std::tan},
    {"asin", std::asin},   {"acos", std::acos},   {"atan", std::atan}, {"ceil", std::ceil},
    {"floor", std::floor}, {"round", std::round},
};

const std::map<std::string_view, double> kConstants = {
    {"PI", std::numbers::pi},
    {"on", 1},
    {"off", 0},
    {"true", 1},
    {"false", 0},
    {"yes", 1},
    {"no", 0},
};

/// Evaluates as it parses, by precedence climbing.
class Evaluator {
 public:
  Evaluator(std::string_view formula, Scope& scope, bool words_are_text)
      : formula_(formula), rest_(formula), scope_(scope), words_are_text_(words_are_text) {}

  double whole() {
    const double value = expression();
    skip_blanks();
    if (!rest_.empty()) malformed();
    return value;
  }

 private:
  double expression(int above = 0) {
    double left = operand();
    while (true) {
      skip_blanks();
      const Operator* next = std::ranges::find_if(kOperators, [&](const Operator& candidate) {
        return rest_.starts_with(candidate.symbol);
      });
      if (next == std::end(kOperators) || next->precedence <= above) return left;
      take(next->symbol);
      const double right = expression(next->precedence);
      const double result = next->apply(left, right);
      if (!std::isfinite(result))
        fail("{} {} {} has no value, in '{}'", left, next->symbol, right, formula_);
      left = result;
    }
  }

  double operand() {
    constexpr int kDeepest = 200;
    if (++depth_ > kDeepest) reject("a formula is nested more than {} deep", kDeepest);
    const double value = take("-")   ? -operand()
                         : take("!") ? operand() == 0
                         : take("(") ? closed(expression(), ")")
                                     : number_or_name();
    --depth_;
    return value;
  }

  double number_or_name() {
    if (rest_.empty()) malformed();
    if (std::isalpha(static_cast<unsigned char>(rest_[0]))) {
      return words_are_text_ ? compare_words() : named(word());
    }
    double value = 0;
    const auto [end, error] = std::from_chars(rest_.begin(), rest_.end(), value);
    if (error != std::errc()) malformed();
    rest_.remove_prefix(end - rest_.begin());
    return value;
  }

  double compare_words() {
    const std::string left = word();
    if (take("==")) return left == word();
    if (take("!=")) return left != word();
    reject("'{0}' in a condition is just text; its value would be ${{{0}}} or $({0})", left);
  }

  double named(const std::string& name) {
    if (take("(")) return closed(call(name), ")");
    if (auto constant = kConstants.find(name); constant != kConstants.end())
      return constant->second;
    Reference reference{name, {}};
    while (take("[")) reference.indices.push_back(std::clamp(closed(expression(), "]"), 0.0, 1e9));
    return scope_.value(reference);
  }

  double call(const std::string& name) {
    if (auto function = kFunctions.find(name); function != kFunctions.end()) {
      const double argument = expression(), result = function->second(argument);
      if (!std::isfinite(result)) fail("{}({}) has no value, in '{}'", name, argument, formula_);
      return result;
    }
    if (name == "atan2" || name == "ramp") {
      const double first = closed(expression(), ","), second = expression();
      return name == "ramp" ? first + scope_.progress() * (second - first)
                            : std::atan2(first, second);
    }
    if (name != "count" && name != "mass" && name != "xcm" && name != "vcm") {
      reject("the function {}() is not supported", name);
    }
    std::vector<std::string> arguments{word()};
    while (take(",")) arguments.push_back(word());
    return scope_.group_function(name, arguments);
  }

  std::string word() {
    skip_blanks();
    auto ends = [&](unsigned char letter) {
      if (std::isalnum(letter) || letter == '_') return false;
      return !words_are_text_ || (letter != '.' && letter != '/' && letter != '-');
    };
    const std::string word(rest_.begin(), std::ranges::find_if(rest_, ends));
    if (word.empty()) malformed();
    rest_.remove_prefix(word.size());
    return word;
  }

  double closed(double value, std::string_view symbol) {
    if (!take(symbol)) malformed();
    return value;
  }

  bool take(std::string_view symbol) {
    skip_blanks();
    if (!rest_.starts_with(symbol)) return false;
    rest_.remove_prefix(symbol.size());
    return true;
  }

  void skip_blanks() {
    rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t\n"), rest_.size()));
  }

  [[noreturn]] void malformed() const {
    if (rest_.empty()) reject("the formula '{}' ends too soon", formula_);
    reject("the formula '{}' makes no sense from '{}' on", formula_, rest_);
  }

  std::string_view formula_, rest_;
  Scope& scope_;
  bool words_are_text_;
  int depth_ = 0;
};

}  // namespace

double evaluate_formula(std::string_view formula, Scope& scope) {
  return Evaluator(formula, scope, false).whole();
}

bool evaluate_condition(std::string_view condition, Scope& scope) {
  return Evaluator(condition, scope, true).whole() != 0;
}

}  // namespace md
