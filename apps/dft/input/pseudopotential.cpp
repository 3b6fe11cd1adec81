#include "dft/input/pseudopotential.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "common/error.h"
#include "common/text.h"
#include "dft/input/elements.h"
#include "dft/input/source_line.h"

namespace dft {
namespace {

constexpr std::string_view kBuiltIn = R"(
H GTH-PADE-q1
  1
  0.20000000  2  -4.18023680  0.72507482
  0
C GTH-PADE-q4
  2 2
  0.34883045  2  -8.51377110  1.22843203
  1
  0.30455321  1  9.52284179
N GTH-PADE-q5
  2 3
  0.28917923  2  -12.23481988  1.76640728
  1
  0.25660487  1  13.55224272
O GTH-PADE-q6
  2 4
  0.24762086  2  -16.58031797  2.39570092
  1
  0.22178614  1  18.26691718
)";

std::string upper_case(std::string_view word) {
  std::string result(word);
  for (char& c : result) c = std::toupper(static_cast<unsigned char>(c));
  return result;
}

struct Word {
  std::string_view text;
  int line;
};

/// An entry before its numbers are read, so that one of an unsupported kind hurts only its users.
struct Entry {
  int element, line;
  std::vector<std::string_view> names;
  std::vector<Word> words;

  bool has_name(std::string_view wanted) const {
    return std::ranges::any_of(
        names, [&](std::string_view name) { return upper_case(name) == upper_case(wanted); });
  }
};

std::vector<Entry> split_entries(std::string_view text) {
  std::vector<Entry> entries;
  for (int number = 0; std::string_view line : app::split_lines(text)) {
    ++number;
    std::vector<std::string_view> words =
        app::split_words(line.substr(0, line.find_first_of("#!")));
    if (words.empty()) continue;
    std::optional<int> element = parse_element(words[0]);
    if (element && !app::parse_real(words[0])) {
      entries.push_back({*element, number, {words.begin() + (words.size() > 1), words.end()}, {}});
    } else if (!entries.empty()) {
      for (std::string_view word : words) entries.back().words.push_back({word, number});
    }
  }
  return entries;
}

class EntryReader {
 public:
  EntryReader(const Entry& entry, const std::string& file)
      : entry_(entry), source_{file, entry.line} {}

  Pseudopotential read() {
    Pseudopotential result{.name = std::string(entry_.names[0])};
    do {
      result.electrons.push_back(count("the number of electrons", 60));
    } while (!at_end() && entry_.words[next_].line == source_.number);
    if (result.ion_charge() == 0 || result.electrons.size() > kHighestAngularMomentum + 1) {
      source_.fail("expected the numbers of s, p, d and f electrons, not all zero");
    }
    result.local_radius = checked_radius(real("the local radius"));
    result.local_coefficients.resize(count("the number of local coefficients", 4));
    for (double& coefficient : result.local_coefficients) coefficient = real("a local coefficient");
    result.channels.resize(count("the number of angular momenta", kHighestAngularMomentum + 1));
    for (Pseudopotential::Channel& channel : result.channels) channel = read_channel();
    if (!at_end()) {
      source_.fail(fmt::format("{} follows the last projector; spin-orbit terms are not supported",
                               in_quotes(take("more"))));
    }
    return result;
  }

 private:
  Pseudopotential::Channel read_channel() {
    double radius = real("a projector's radius");
    int size = count("the number of projectors", 3);
    Pseudopotential::Channel channel{size > 0 ? checked_radius(radius) : radius,
                                     Matrix(size, size)};
    for (int i = 0; i < size; ++i) {
      for (int j = i; j < size; ++j) {
        channel.coupling(i, j) = channel.coupling(j, i) = real("a projector's coefficient");
      }
    }
    return channel;
  }

  bool at_end() const { return next_ == entry_.words.size(); }

  std::string_view take(std::string_view what) {
    if (at_end()) source_.fail(fmt::format("the entry ends before {}", what));
    const Word& word = entry_.words[next_++];
    source_.number = word.line;
    if (upper_case(word.text) == "NLCC") source_.fail("core corrections (NLCC) are not supported");
    return word.text;
  }

  double real(std::string_view what) { return source_.real(take(what), what); }

  int count(std::string_view what, int most) {
    std::string_view word = take(what);
    std::optional<int64_t> value = app::parse_integer(word);
    if (!value || *value < 0 || *value > most) {
      source_.fail(fmt::format("expected {}, from 0 to {}, not {}", what, most, in_quotes(word)));
    }
    return *value;
  }

  double checked_radius(double radius) const {
    if (radius < 0.05 || radius > 5) source_.fail("a radius must be from 0.05 to 5 bohr");
    return radius;
  }

  const Entry& entry_;
  SourceLine source_;
  size_t next_ = 0;
};

/// Keeps the entries that pass the test, unless none does.
template <class Test>
void prefer(std::vector<Entry>& entries, Test test) {
  if (std::ranges::any_of(entries, test)) {
    std::erase_if(entries, [&](const Entry& entry) { return !test(entry); });
  }
}

}  // namespace

PseudopotentialFile PseudopotentialFile::built_in() { return {"built-in", std::string(kBuiltIn)}; }

void PseudopotentialFile::check(const std::vector<std::string>& names) const {
  std::vector<Entry> entries = split_entries(text);
  if (entries.empty()) throw app::Error(name + " has no pseudopotential in CP2K's format");
  for (const std::string& wanted : names) {
    if (std::ranges::none_of(entries, [&](const Entry& entry) { return entry.has_name(wanted); })) {
      throw app::Error(fmt::format("{} has no pseudopotential named {}", name, in_quotes(wanted)));
    }
  }
}

std::optional<Pseudopotential> PseudopotentialFile::find(
    int element, const std::vector<std::string>& preferred) const {
  std::vector<Entry> entries = split_entries(text);
  std::erase_if(entries, [&](const Entry& entry) { return entry.element != element; });
  if (entries.empty()) return std::nullopt;
  for (const std::string& wanted : preferred) {
    prefer(entries, [&](const Entry& entry) { return entry.has_name(wanted); });
  }
  prefer(entries, [](const Entry& e) { return e.has_name("GTH-PADE") || e.has_name("GTH-LDA"); });
  prefer(entries, [](const Entry& entry) { return is_named_for_lda(entry.names[0]); });
  if (entries.size() > 1) {
    SourceLine{name, entries[1].line}.fail(fmt::format(
        "{} has both {} and {}; choose one with --pseudopotential-name", element_symbol(element),
        in_quotes(entries[0].names[0]), in_quotes(entries[1].names[0])));
  }
  return EntryReader(entries[0], name).read();
}

bool is_named_for_lda(std::string_view name) {
  return upper_case(name).starts_with("GTH-PADE") || upper_case(name).starts_with("GTH-LDA");
}

}  // namespace dft
