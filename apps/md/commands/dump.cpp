#include "md/commands/dump.h"

#include <functional>
#include <map>

#include "md/commands/simulation.h"

namespace md {
namespace {

struct Attribute {
  enum Kind {
    Id,
    Type,
    Element,
    Image,
    Mass,
    Position,
    Scaled,
    Unwrapped,
    ScaledUnwrapped,
    Velocity,
    Force
  };

  bool is_integer() const { return kind <= Image; }

  double of(const Atom& atom, const System& system) const {
    const Box& box = system.box;
    switch (kind) {
      case Id: return atom.identity.id;
      case Image: return atom.identity.image[axis];
      case Mass: return system.mass(atom);
      case Position: return atom.position[axis];
      case Scaled: return (atom.position - box.low)[axis] / box.lengths()[axis];
      case Unwrapped: return box.unwrapped(atom)[axis];
      case ScaledUnwrapped: return (box.unwrapped(atom) - box.low)[axis] / box.lengths()[axis];
      case Velocity: return atom.velocity[axis];
      default: return atom.kind.type + 1;
    }
  }

  Kind kind;
  int axis = 0;
};

const Attribute* find_attribute(const std::string& name) {
  static const std::map<std::string, Attribute> attributes = [] {
    using enum Attribute::Kind;
    std::map<std::string, Attribute> all{
        {"id", {Id}}, {"type", {Type}}, {"element", {Element}}, {"mass", {Mass}}};
    for (int axis = 0; axis < 3; ++axis) {
      const std::string x(1, "xyz"[axis]);
      all.insert({{x, {Position, axis}},
                  {x + "s", {Scaled, axis}},
                  {x + "u", {Unwrapped, axis}},
                  {x + "su", {ScaledUnwrapped, axis}},
                  {"i" + x, {Image, axis}},
                  {"v" + x, {Velocity, axis}},
                  {"f" + x, {Force, axis}}});
    }
    return all;
  }();
  auto found = attributes.find(name);
  return found == attributes.end() ? nullptr : &found->second;
}

}  // namespace

Dump::Dump(Label label, int64_t every, Simulation& simulation, Arguments& arguments)
    : label(std::move(label)), every_(every) {
  const bool is_custom =
      Arguments({this->label.style}).choice("the style", {"atom", "custom", "xyz"}) == 1;
  path_ = arguments.word("the file");
  require_plain_file(path_);
  simulation.session.files.require_writable(path_);
  while (is_custom && (custom_columns_.empty() || !arguments.empty())) {
    const std::string word = arguments.word("a column");
    const std::vector<Reference> named = find_attribute(word)
                                             ? std::vector<Reference>{{word, {}}}
                                             : simulation.parse_references(word, true);
    custom_columns_.insert(custom_columns_.end(), named.begin(), named.end());
  }
}

void Dump::modify(Simulation& simulation, Arguments& arguments) {
  const std::map<std::string_view, bool*> switches{
      {"scale", &scales_},    {"image", &has_images_},    {"time", &has_time_},
      {"units", &has_units_}, {"header", &has_header_},   {"append", &appends_},
      {"pbc", &wraps_},       {"first", &starts_at_once_}};
  do {
    if (auto found = switches.find(arguments.peek()); found != switches.end()) {
      *found->second = arguments.yes_or_no(arguments.word(""));
    } else if (arguments.take("sort")) {
      const std::vector<Reference> names = columns();
      if (names[0].name != "id" || !arguments.take("1"))
        arguments.choice("the order", {"id", "off"});
    } else if (arguments.take("format")) {
      formats_.parse(arguments, columns().size());
    } else if (arguments.take("element")) {
      simulation.require_box();
      elements_.resize(simulation.system.types());
      for (std::string& element : elements_) element = arguments.word("an element for each type");
    } else if (arguments.take("every")) {
      every_ = arguments.integer("the interval", 1, kLastStep);
    } else if (arguments.take("delay")) {
      delay_ = arguments.integer("the delay", 0, kLastStep);
    } else if (arguments.take("pad")) {
      padded_width_ = arguments.integer("the width", 0, 32);
    } else if (arguments.take("flush") || arguments.take("buffer")) {
      arguments.yes_or_no("the setting");  // A snapshot is always written whole, and flushed.
    } else {
      arguments.unsupported();
    }
  } while (!arguments.empty());
}

std::vector<Reference> Dump::columns() const {
  if (label.style == "custom") return custom_columns_;
  std::vector<std::string> names{"element", "x", "y", "z"};
  if (label.style == "atom") {
    const std::string suffix = scales_ ? "s" : "";
    names = {"id", "type", "x" + suffix, "y" + suffix, "z" + suffix};
    if (has_images_) names.insert(names.end(), {"ix", "iy", "iz"});
  }
  std::vector<Reference> columns;
  columns.reserve(names.size());
  for (const std::string& name : names) columns.push_back({name, {}});
  return columns;
}

void Dump::prepare(Simulation& simulation) {
  for (const Reference& column : columns()) {
    if (!find_attribute(column.name)) simulation.rehearse([&] { simulation.column(column, true); });
  }
}

int64_t Dump::next_snapshot(int64_t step) const {
  if (starts_at_once_ && last_written_ < 0) return step;
  return first_multiple(std::max(step + (step == last_written_), delay_), every_);
}

std::string Dump::header(const System& system, const std::vector<Reference>& columns) const {
  const size_t count = system.count(label.group);
  if (!has_header_) return "";
  if (label.style == "xyz") return formatted("{}\nAtoms. Timestep: {}\n", count, system.step);
  std::string text;
  if (has_units_ && last_written_ < 0) text += formatted("ITEM: UNITS\n{}\n", system.units->name);
  if (has_time_) text += formatted("ITEM: TIME\n{:.16g}\n", system.time());
  text += formatted("ITEM: TIMESTEP\n{}\nITEM: NUMBER OF ATOMS\n{}\nITEM: BOX BOUNDS pp pp pp\n",
                    system.step, count);
  for (int axis = 0; axis < 3; ++axis) {
    text += formatted("{:.16e} {:.16e}\n", system.box.low[axis], system.box.high[axis]);
  }
  text += "ITEM: ATOMS";
  for (const Reference& column : columns) text += " " + to_string(column);
  return text + "\n";
}

void Dump::write(Simulation& simulation) {
  static const NumberFormat integer("%d"), real("%g");
  const System& system = simulation.current();
  const std::vector<Reference> names = columns();

  // Every rank takes part in gathering the values, though only the root writes them.
  std::vector<Vec3> forces;
  std::vector<std::function<void(std::string&, const Atom&, size_t)>> writers;
  for (size_t place = 0; place < names.size(); ++place) {
    const Attribute* attribute = find_attribute(names[place].name);
    const bool is_integer = attribute && attribute->is_integer();
    const NumberFormat& format = formats_.choose(place, is_integer, is_integer ? integer : real);
    if (!attribute) {
      writers.emplace_back(
          [&format, values = simulation.column(names[place], true)](
              std::string& text, const Atom&, size_t row) { format.append(text, values[row]); });
    } else if (attribute->kind == Attribute::Force) {
      if (forces.empty()) forces = simulation.dynamics().forces();
      writers.emplace_back([&, attribute](std::string& text, const Atom&, size_t row) {
        format.append(text, forces[row][attribute->axis]);
      });
    } else if (attribute->kind == Attribute::Element &&
               (!elements_.empty() || label.style == "custom")) {
      // LAMMPS calls every element carbon until it is told otherwise.
      writers.emplace_back([&](std::string& text, const Atom& atom, size_t) {
        text += elements_.empty() ? "C" : elements_[atom.kind.type];
      });
    } else {
      writers.emplace_back([&, attribute](std::string& text, const Atom& atom, size_t) {
        format.append(text, attribute->of(atom, system));
      });
    }
  }

  const Files& files = simulation.session.files;
  if (last_written_ < 0 || path_.find('*') != std::string::npos) {
    stream_ = files.open(with_step(path_, system.step, padded_width_), appends_);
  }
  std::string text = header(system, names);
  last_written_ = system.step;
  if (!files.are_written()) return;
  for (size_t row = 0; row < system.atoms.size(); ++row) {
    Atom atom = system.atoms[row];
    if (!atom.is_in(label.group)) continue;
    if (wraps_) system.box.wrap(atom.position, atom.identity.image);
    for (const auto& write_value : writers) {
      write_value(text, atom, row);
      text += ' ';
    }
    text.back() = '\n';
  }
  stream_.write(text);
}

}  // namespace md
