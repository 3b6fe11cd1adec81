#include "md/script/arguments.h"

#include <algorithm>
#include <cctype>
#include <cmath>

#include "common/text.h"

namespace md {

Interval parse_interval(std::string_view word, int64_t highest, std::string_view what) {
  const size_t star = word.find('*');
  auto bound = [&](std::string_view digits, int64_t if_empty) {
    if (digits.empty() && star != word.npos) return if_empty;
    const auto value = app::parse_integer(digits);
    if (!value || *value < 1 || *value > highest) {
      fail("{} must be from 1 to {}, not '{}'", what, highest, word);
    }
    return *value;
  };
  const Interval interval{bound(word.substr(0, star), 1), bound(word.substr(star + 1), highest)};
  if (interval.first > interval.last) fail("the range '{}' is empty", word);
  return interval;
}

bool Arguments::take(std::string_view word) {
  if (empty() || peek() != word) return false;
  ++next_;
  return true;
}

std::string Arguments::word(std::string_view what) {
  if (empty()) reject("{} is missing", what);
  return words_[next_++];
}

std::string Arguments::name(std::string_view what) {
  std::string name = word(what);
  auto is_allowed = [](unsigned char letter) { return std::isalnum(letter) || letter == '_'; };
  if (name.empty() || !std::ranges::all_of(name, is_allowed)) {
    reject("{} may have only letters, digits and underscores, unlike '{}'", what, name);
  }
  return name;
}

int Arguments::choice(std::string_view what, std::initializer_list<std::string_view> choices) {
  const std::string given = word(what);
  const auto* found = std::ranges::find(choices, given);
  if (found == choices.end()) {
    reject("{} '{}' is not supported; it can be: {}", what, given, joined(choices, ", "));
  }
  return found - choices.begin();
}

bool Arguments::yes_or_no(std::string_view what) {
  return choice(what, {"yes", "no", "on", "off", "true", "false", "1", "0"}) % 2 == 0;
}

double Arguments::real(std::string_view what) {
  const std::string given = word(what);
  if (const auto value = app::parse_real(given)) return *value;
  reject("{} must be a number, not '{}'{}", what, given,
         given.starts_with("v_") ? "; a value that varies during a run is not supported" : "");
}

double Arguments::positive(std::string_view what) {
  const double value = real(what);
  if (value <= 0) fail("{} must be above 0, not {}", what, value);
  return value;
}

double Arguments::not_negative(std::string_view what) {
  const double value = real(what);
  if (value < 0) fail("{} cannot be negative, as {} is", what, value);
  return value;
}

Vec3 Arguments::vector(std::string_view what) { return {real(what), real(what), real(what)}; }

int64_t Arguments::integer(std::string_view what, int64_t lowest, int64_t highest) {
  const double value = real(what);
  const std::string& given = words_[next_ - 1];
  if (value != std::floor(value)) fail("{} must be a whole number, not {}", what, given);
  if (value < lowest || value > highest) {
    fail("{} must be from {} to {}, not {}", what, lowest, highest, given);
  }
  return app::parse_integer(given).value_or(value);
}

Interval Arguments::type_interval(int types) {
  const Interval interval = parse_interval(word("the atom type"), types, "the atom type");
  return {interval.first - 1, interval.last - 1};
}

std::vector<std::string> Arguments::rest() {
  return {words_.begin() + std::exchange(next_, words_.size()), words_.end()};
}

void Arguments::unsupported() const {
  if (empty()) reject("a keyword is missing");
  reject("'{}' is not supported here", peek());
}

}  // namespace md
