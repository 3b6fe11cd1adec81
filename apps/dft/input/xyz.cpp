#include "dft/input/xyz.h"

#include <fmt/core.h>

#include "common/text.h"
#include "dft/input/elements.h"

namespace dft {
namespace {

constexpr double kClosestAngstroms = 0.1;
constexpr double kFarthestAngstroms = 1e6;

bool is_blank(std::string_view line) { return app::split_words(line).empty(); }

std::optional<int64_t> parse_count(std::string_view line) {
  std::vector<std::string_view> words = app::split_words(line);
  return words.empty() ? std::nullopt : app::parse_integer(words[0]);
}

/// Extended XYZ may put its columns in any order, and declares them in the comment.
void check_columns(std::string_view comment, const SourceLine& source) {
  constexpr std::string_view kKey = "Properties=";
  size_t start = comment.find(kKey);
  if (start == std::string_view::npos) return;
  std::string_view columns = comment.substr(start + kKey.size());
  if (columns.starts_with('"')) columns.remove_prefix(1);
  if (!columns.starts_with("species:S:1:pos:R:3") && !columns.starts_with("Z:I:1:pos:R:3")) {
    source.fail("the columns must start with the element and its position (species:S:1:pos:R:3)");
  }
}

Atom parse_atom(std::string_view line, const SourceLine& source) {
  std::vector<std::string_view> words = app::split_words(line);
  if (words.size() < 4) {
    source.fail(fmt::format("expected an element and three coordinates, not {}", in_quotes(line)));
  }
  std::optional<int> element = parse_element(words[0]);
  if (!element) source.fail(fmt::format("unknown element {}", in_quotes(words[0])));
  Atom atom{.element = *element, .source = source};
  for (int axis = 0; axis < 3; ++axis) {
    double angstroms = source.real(words[1 + axis], std::string_view("xyz").substr(axis, 1));
    if (std::abs(angstroms) > kFarthestAngstroms) {
      source.fail(fmt::format("the coordinate {} is out of range", in_quotes(words[1 + axis])));
    }
    atom.position[axis] = angstroms / kAngstromsPerBohr;
  }
  return atom;
}

void check_separation(const Atom& atom, const std::vector<Atom>& earlier) {
  for (const Atom& other : earlier) {
    double angstroms = distance(atom.position, other.position) * kAngstromsPerBohr;
    if (angstroms < kClosestAngstroms) {
      atom.source.fail(
          fmt::format("this atom coincides with that on line {} ({:.3f} angstrom apart)",
                      other.source.number, angstroms));
    }
  }
}

}  // namespace

std::vector<Atom> parse_xyz(std::string_view text, const std::string& file_name) {
  std::vector<std::string_view> lines = app::split_lines(text);
  auto source = [&](size_t index) { return SourceLine{file_name, int(index + 1)}; };
  if (text.find('\0') != std::string_view::npos) source(0).fail("not text in ASCII or UTF-8");
  size_t header = 0;
  while (header < lines.size() && is_blank(lines[header])) ++header;
  if (header == lines.size()) source(0).fail("the file is empty");
  std::optional<int64_t> count = parse_count(lines[header]);
  if (!count || *count < 1) {
    source(header).fail(
        fmt::format("expected the number of atoms, not {}", in_quotes(lines[header])));
  }
  if (header + 1 < lines.size()) check_columns(lines[header + 1], source(header + 1));

  std::vector<Atom> atoms;
  for (size_t index = header + 2; index < lines.size(); ++index) {
    if (is_blank(lines[index])) continue;
    if (std::ssize(atoms) == *count) {
      bool is_header = app::split_words(lines[index]).size() == 1 && parse_count(lines[index]);
      source(index).fail(is_header
                             ? "a second structure starts here; give one structure in a file"
                             : fmt::format("more lines follow the {} atoms that line {} counts",
                                           *count, header + 1));
    }
    Atom atom = parse_atom(lines[index], source(index));
    check_separation(atom, atoms);
    atoms.push_back(std::move(atom));
  }
  if (std::ssize(atoms) < *count) {
    source(header).fail(
        fmt::format("the atom count is {}, but the file has {} after the comment on line {}",
                    *count, atoms.size(), header + 2));
  }
  return atoms;
}

}  // namespace dft
