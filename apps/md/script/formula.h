// The formulas of equal-style variables, and the conditions of `if`.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace md {

/// A name with its subscripts, which count from 1: `temp`, `v_n`, `c_msd[4]`.
struct Reference {
  std::string name;
  std::vector<int> indices;
};

/// What the names in a formula stand for.
class Scope {
 public:
  virtual ~Scope() = default;
  virtual double value(const Reference& reference) = 0;
  /// A function whose arguments are names, such as `xcm(all,x)`.
  virtual double group_function(const std::string& function,
                                const std::vector<std::string>& arguments) = 0;
  /// How far the present run has come, from 0 to 1.
  virtual double progress() = 0;
};

double evaluate_formula(std::string_view formula, Scope& scope);

/// Here a bare word is text, which can be compared with `==` and `!=`.
bool evaluate_condition(std::string_view condition, Scope& scope);

}  // namespace md
