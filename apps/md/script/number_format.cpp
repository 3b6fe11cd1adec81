#include "md/script/number_format.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <cstdio>

#include "common/text.h"
#include "md/model/failure.h"

namespace md {
namespace {

constexpr size_t kLongestText = 100;
constexpr std::string_view kDigits = "0123456789";

}  // namespace

NumberFormat::NumberFormat(std::string_view format) {
  size_t place = format.find('%');
  auto skip = [&](std::string_view letters, size_t most) {
    const size_t start = place;
    place = std::min({format.find_first_not_of(letters, start), start + most, format.size()});
    return place > start;
  };
  auto require = [&](bool holds) {
    if (!holds) reject("'{}' is not a format for one number, such as %g, %.8f or %d", format);
  };
  require(std::ranges::count(format, '%') == 1 && format.size() <= kLongestText);
  ++place;
  skip("-+ #0", 5);
  skip(kDigits, 2);
  if (skip(".", 1)) skip(kDigits, 2);
  format_ = format.substr(0, place);
  skip("l", 2);
  const size_t conversion = place;
  is_integer_ = skip("di", 1);
  require(is_integer_ || skip("eEfFgG", 1));
  format_ += is_integer_ ? "ll" : "";
  format_ += format.substr(conversion);
}

void NumberFormat::append(std::string& text, double value) const {
  // Room for the text, the 309 digits of the largest double, and a precision of two digits.
  std::array<char, kLongestText + 512> buffer;
  char* end = buffer.data();
  // The defaults of dumps have a way of their own, which is several times as fast.
  if (format_ == "%g") {
    end = std::to_chars(end, buffer.end(), value, std::chars_format::general, 6).ptr;
  } else if (format_ == "%lld") {
    end = std::to_chars(end, buffer.end(), std::llround(value)).ptr;
  } else if (is_integer_) {
    end += std::snprintf(end, buffer.size(), format_.c_str(), std::llround(value));
  } else {
    end += std::snprintf(end, buffer.size(), format_.c_str(), value);
  }
  text.append(buffer.data(), end);
}

std::string NumberFormat::operator()(double value) const {
  std::string text;
  append(text, value);
  return text;
}

void NumberFormats::parse(Arguments& arguments, size_t columns) {
  if (arguments.take("none")) {
    *this = {};
  } else if (arguments.take("int")) {
    integer_.emplace(arguments.word("the format"));
  } else if (arguments.take("float")) {
    real_.emplace(arguments.word("the format"));
  } else if (arguments.take("line")) {
    const std::string line = arguments.word("the formats");
    const std::vector<std::string_view> words = app::split_words(line);
    if (words.size() < columns) fail("there are {} columns, but {} formats", columns, words.size());
    by_line_.clear();
    for (size_t column = 0; column < columns; ++column) {
      if (!words[column].ends_with('s'))
        by_line_.emplace(column, words[column]);  // Not an element's.
    }
  } else {
    const size_t column = arguments.integer("the column", 1, columns) - 1;
    by_column_.insert_or_assign(column, NumberFormat(arguments.word("the format")));
  }
}

const NumberFormat& NumberFormats::choose(size_t column, bool is_integer,
                                          const NumberFormat& usual) const {
  if (auto found = by_column_.find(column); found != by_column_.end()) return found->second;
  if (const auto& by_kind = is_integer ? integer_ : real_) return *by_kind;
  auto found = by_line_.find(column);
  return found == by_line_.end() ? usual : found->second;
}

}  // namespace md
