#include "md/io/data_file.h"

#include <algorithm>
#include <set>
#include <span>

#include "common/text.h"
#include "md/script/arguments.h"

namespace md {
namespace {

class DataFileParser {
 public:
  DataFileParser(std::string_view text, System& system)
      : lines_(app::split_lines(text)), system_(system) {}

  void parse(int extra_types) {
    while (next_line() && app::parse_real(words_[0])) parse_header_line();
    if (types_ == 0)
      fail("the header gives no `atom types`; note that the first line is only a title");
    system_.create_box(box_, types_ + extra_types);
    for (; !words_.empty(); next_line()) parse_section();
    if (atom_count_ > 0 && !sections_.contains("Atoms")) fail("there is no Atoms section");
  }

  size_t line_number() const { return std::min(line_ + 1, lines_.size()); }

 private:
  /// Moves to the next line that is not blank. The first line of the file is a title.
  bool next_line() {
    words_.clear();
    while (words_.empty() && ++line_ < lines_.size()) {
      words_ = app::split_words(lines_[line_].substr(0, lines_[line_].find('#')));
    }
    return !words_.empty();
  }

  Arguments arguments() const { return Arguments({words_.begin(), words_.end()}); }

  void parse_header_line() {
    const auto label_start =
        std::ranges::find_if(words_, [](auto word) { return !app::parse_real(word); });
    const std::string label = joined(std::span(label_start, words_.end()), " ");
    Arguments values({words_.begin(), label_start});
    if (label == "atoms") {
      atom_count_ = values.integer("the number of atoms", 0, kMostAtoms);
    } else if (label == "atom types") {
      types_ = values.integer("the number of atom types", 1, kMostTypes);
    } else if (label == "xlo xhi" || label == "ylo yhi" || label == "zlo zhi") {
      box_.low[label[0] - 'x'] = values.real("the lower bound");
      box_.high[label[0] - 'x'] = values.real("the upper bound");
    } else if (label.empty()) {
      fail("this header line has numbers but no label");
    } else {
      // Other programs write "0 bonds" or "0 0 0 xy xz yz", which ask for nothing.
      while (!values.empty()) {
        if (values.real(label) == 0) continue;
        reject("'{}' is not supported: only unbonded atoms in a box without tilt are", label);
      }
    }
    values.expect_end();
  }

  void parse_section() {
    const std::string name = joined(words_, " ");
    if (app::parse_real(words_[0])) fail("the section above has more rows than the header says");
    if (!sections_.insert(name).second) fail("this is the second {} section", name);
    if (name == "Masses") {
      parse_rows(name, types_, &DataFileParser::parse_mass);
    } else if (name == "Pair Coeffs" || name == "PairIJ Coeffs") {
      if (!system_.pair_style)
        fail("pair_style must come before read_data, as the file has {}", name);
      require_style_comment("lj/cut");
      names_both_types_ = name == "PairIJ Coeffs";
      parse_rows(name, names_both_types_ ? types_ * (types_ + 1) / 2 : types_,
                 &DataFileParser::parse_coefficients);
    } else if (name == "Atoms") {
      require_style_comment("atomic");
      parse_rows(name, atom_count_, &DataFileParser::parse_atom);
      sort_atoms();
    } else if (name == "Velocities") {
      if (!sections_.contains("Atoms")) fail("Velocities must come after Atoms");
      has_velocity_.resize(atom_count_);
      parse_rows(name, atom_count_, &DataFileParser::parse_velocity);
    } else {
      reject("the section '{}' is not supported", name);
    }
  }

  /// A comment after a section's name says for which style it was written.
  void require_style_comment(std::string_view style) const {
    const size_t hash = lines_[line_].find('#');
    if (hash == std::string_view::npos) return;
    const std::vector<std::string_view> comment = app::split_words(lines_[line_].substr(hash + 1));
    if (comment.size() != 1) return;
    const std::string_view named = comment[0];
    for (std::string_view suffix : {"", "/opt", "/omp", "/gpu", "/kk", "/intel"}) {
      if (named.starts_with(style) && named.substr(style.size()) == suffix) return;
    }
    reject("this section is for the style '{}', and only {} is supported", named, style);
  }

  void parse_rows(const std::string& section, size_t count,
                  void (DataFileParser::*parse_row)(Arguments&)) {
    for (size_t row = 0; row < count; ++row) {
      if (!next_line() || !app::parse_real(words_[0])) {
        fail("the {} section has {} rows, and the header calls for {}", section, row, count);
      }
      Arguments values = arguments();
      (this->*parse_row)(values);
      if (!values.empty()) fail("this row of {} has too many columns", section);
    }
  }

  void parse_mass(Arguments& row) {
    const int type = row.type(types_);
    system_.masses[type] = row.positive("the mass");
  }

  void parse_coefficients(Arguments& row) {
    PairStyle& style = system_.checked_pair_style();
    const int first = row.type(types_), second = names_both_types_ ? row.type(types_) : first;
    style.set(first, second,
              {row.real("epsilon"), row.real("sigma"),
               row.empty() ? style.cutoff : row.real("the cutoff")});
  }

  void parse_atom(Arguments& row) {
    if (row.size() != 5 && row.size() != 8) {
      fail("an atom has `id type x y z` and perhaps three image flags, but this row has {} columns",
           row.size());
    }
    Atom atom{};
    atom.identity.id = row.integer("the atom's id", 1);
    atom.kind = {row.type(types_), kAllAtoms};
    atom.position = row.vector("a coordinate");
    constexpr int kFarthestImage = 1 << 29;
    for (int axis = 0; axis < 3; ++axis) {
      if (!row.empty())
        atom.identity.image[axis] = row.integer("an image flag", -kFarthestImage, kFarthestImage);
      if (std::abs(atom.position[axis] - box_.low[axis]) > kFarthestImage * box_.lengths()[axis]) {
        fail("atom {} is lost far outside the box", atom.identity.id);
      }
    }
    box_.wrap(atom.position, atom.identity.image);
    system_.atoms.push_back(atom);
  }

  static int id_of(const Atom& atom) { return atom.identity.id; }

  void sort_atoms() {
    std::ranges::sort(system_.atoms, {}, id_of);
    const auto twin = std::ranges::adjacent_find(system_.atoms, {}, id_of);
    if (twin != system_.atoms.end()) fail("the Atoms section has the id {} twice", id_of(*twin));
  }

  void parse_velocity(Arguments& row) {
    const int id = row.integer("the atom's id", 1);
    const auto atom = std::ranges::lower_bound(system_.atoms, id, {}, id_of);
    if (atom == system_.atoms.end() || id_of(*atom) != id) fail("there is no atom {}", id);
    if (has_velocity_[atom - system_.atoms.begin()]++) fail("atom {} has a velocity already", id);
    atom->velocity = row.vector("a velocity");
  }

  std::vector<std::string_view> lines_, words_;
  size_t line_ = 0;
  System& system_;
  Box box_{{-0.5, -0.5, -0.5}, {0.5, 0.5, 0.5}};
  size_t atom_count_ = 0;
  int types_ = 0;
  std::set<std::string> sections_;
  bool names_both_types_ = false;
  std::vector<char> has_velocity_;
};

}  // namespace

void parse_data_file(std::string_view text, const std::string& file_name, int extra_types,
                     System& system) {
  DataFileParser parser(text, system);
  try {
    parser.parse(extra_types);
  } catch (const app::Error& error) {
    fail("{}:{}: {}", file_name, parser.line_number(), error.what());
  }
}

// Numbers have the fewest digits that read back exactly.
std::string format_data_file(const System& system, PairSection pairs) {
  std::string text;
  auto add = [&]<class... Values>(fmt::format_string<Values...> format, Values&&... values) {
    text += formatted(format, std::forward<Values>(values)...);
  };
  add("LAMMPS data file via write_data, by heddle-md, timestep = {}, units = {}\n\n", system.step,
      system.units->name);
  add("{} atoms\n{} atom types\n\n", system.atoms.size(), system.types());
  for (int axis = 0; axis < 3; ++axis) {
    add("{0} {1} {2}lo {2}hi\n", system.box.low[axis], system.box.high[axis], "xyz"[axis]);
  }
  add("\nMasses\n\n");
  for (int type = 0; type < system.types(); ++type) add("{} {}\n", type + 1, system.mass(type));

  if (system.pair_style && pairs != PairSection::None) {
    add("\n{} Coeffs # lj/cut\n\n", pairs == PairSection::AllPairs ? "PairIJ" : "Pair");
    for (int a = 0; a < system.types(); ++a) {
      for (int b = a; b < (pairs == PairSection::AllPairs ? system.types() : a + 1); ++b) {
        const PairCoefficients pair = system.pair_style->between(a, b);
        if (pairs == PairSection::AllPairs) {
          add("{} {} {} {} {}\n", a + 1, b + 1, pair.epsilon, pair.sigma, pair.cutoff);
        } else {
          add("{} {} {}\n", a + 1, pair.epsilon, pair.sigma);
        }
      }
    }
  }

  if (system.atoms.empty()) return text;
  add("\nAtoms # atomic\n\n");
  for (Atom atom : system.atoms) {
    Int3& image = atom.identity.image;
    system.box.wrap(atom.position, image);
    add("{} {} {} {} {} {} {} {}\n", atom.identity.id, atom.kind.type + 1, atom.position.x,
        atom.position.y, atom.position.z, image.x, image.y, image.z);
  }
  add("\nVelocities\n\n");
  for (const Atom& atom : system.atoms) {
    add("{} {} {} {}\n", atom.identity.id, atom.velocity.x, atom.velocity.y, atom.velocity.z);
  }
  return text;
}

}  // namespace md
