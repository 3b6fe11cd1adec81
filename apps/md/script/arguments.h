// The words of a command, taken one at a time. Whatever does not fit is rejected by name.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <limits>
#include <string>
#include <string_view>
#include <vector>

#include "md/model/failure.h"
#include "md/model/vector.h"

namespace md {

/// Inclusive.
struct Interval {
  bool contains(int64_t value) const { return value >= first && value <= last; }

  int64_t first, last;
};

/// Reads `n`, `*`, `*n`, `n*` or `m*n`, within 1 to `highest`.
Interval parse_interval(std::string_view word, int64_t highest, std::string_view what);

/// `what` describes the word for messages: "the cutoff".
class Arguments {
 public:
  explicit Arguments(std::vector<std::string> words) : words_(std::move(words)) {}

  bool empty() const { return next_ == words_.size(); }
  size_t size() const { return words_.size() - next_; }
  /// Empty at the end.
  std::string_view peek() const { return empty() ? std::string_view() : words_[next_]; }
  /// Takes the next word if it is this one.
  bool take(std::string_view word);

  std::string word(std::string_view what);
  /// The ID of a fix, a group or the like: letters, digits and underscores.
  std::string name(std::string_view what);
  /// Returns the place of the word among `choices`.
  int choice(std::string_view what, std::initializer_list<std::string_view> choices);
  bool yes_or_no(std::string_view what);
  double real(std::string_view what);
  double positive(std::string_view what);
  double not_negative(std::string_view what);
  Vec3 vector(std::string_view what);
  int64_t integer(std::string_view what, int64_t lowest,
                  int64_t highest = std::numeric_limits<int>::max());
  int seed() { return integer("the seed", 1, std::numeric_limits<int>::max() - 1); }
  /// Counts from 0.
  int type(int types) { return integer("the atom type", 1, types) - 1; }
  /// Counts from 0.
  Interval type_interval(int types);
  std::vector<std::string> rest();

  /// Rejects the next word as an unknown keyword.
  [[noreturn]] void unsupported() const;
  void expect_end() const {
    if (!empty()) unsupported();
  }

 private:
  std::vector<std::string> words_;
  size_t next_ = 0;
};

}  // namespace md
