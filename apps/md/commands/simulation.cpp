#include "md/commands/simulation.h"

#include "md/commands/commands.h"
#include "md/io/restart_file.h"

namespace md {
namespace {

std::string state_key(const Label& label) { return label.style + " " + label.id; }

bool names_source(std::string_view name) {
  return name.starts_with("c_") || name.starts_with("f_");
}

Values placeholders(const Shape& shape, size_t atoms) {
  const std::vector<double> column(shape.is_per_atom ? atoms : shape.rows, 1);
  return {1, shape.is_per_atom ? column : std::vector<double>(shape.length, 1),
          std::vector(shape.columns, column)};
}

}  // namespace

const Values& Source::values(Simulation& simulation) {
  const bool is_rehearsal = simulation.session.is_rehearsal;
  simulation.session.rely_on_measurement();
  if (revision_ != simulation.revision()) {
    values_ =
        is_rehearsal ? placeholders(shape, simulation.system.atoms.size()) : measure(simulation);
    revision_ = simulation.revision();
  }
  return values_;
}

std::string to_string(const Reference& reference) {
  std::string text = reference.name;
  for (int index : reference.indices) text += formatted("[{}]", index);
  return text;
}

Simulation::Simulation(Session& session) : session(session) {
  for (Arguments words : {Arguments({"thermo_temp", "all", "temp"}),
                          Arguments({"thermo_press", "all", "pressure", "thermo_temp"}),
                          Arguments({"thermo_pe", "all", "pe"})}) {
    define_compute(*this, words);
  }
}

void Simulation::require_box() const {
  if (!system.has_box())
    fail("there is no box yet: create_box, read_data or read_restart makes one");
}

void Simulation::require_no_box() const {
  if (system.has_box()) fail("this must come before the box is made");
}

const Region& Simulation::region(const std::string& id) const {
  auto found = regions.find(id);
  if (found == regions.end()) fail("there is no region '{}'", id);
  return found->second;
}

Vec3 Simulation::parse_units(Arguments& arguments) const {
  return arguments.choice("units", {"box", "lattice"}) == 0 ? Vec3{1, 1, 1} : lattice.spacing();
}

EngineSettings Simulation::prepare_engine() {
  require_box();
  EngineSettings settings{session.options, neighbors, rank_grid, {}};
  for (const auto& compute : computes) compute->prepare(*this, settings.demands);
  for (const auto& fix : fixes) fix->prepare(*this, settings.demands);
  checked_pair_range(system, settings.demands);
  return settings;
}

Dynamics& Simulation::dynamics() {
  if (!dynamics_) {
    const EngineSettings settings = prepare_engine();
    system.wrap_atoms();
    dynamics_ = std::make_unique<Dynamics>(system, settings, clock.span, session.ranks);
    downloaded_revision_ = revision_;
  }
  return *dynamics_;
}

void Simulation::drop_dynamics() {
  current();
  dynamics_.reset();
  note_change();
}

const System& Simulation::current() {
  if (dynamics_ && std::exchange(downloaded_revision_, revision_) != revision_) {
    system.atoms = dynamics_->atoms();
  }
  return system;
}

Tensor Simulation::twice_kinetic(Groups group) {
  return dynamics_ ? dynamics_->twice_kinetic(group) : system.twice_kinetic(group);
}

std::vector<double> Simulation::take_saved_state(const Label& label) {
  auto saved = system.saved_states.extract(state_key(label));
  return saved ? std::move(saved.mapped()) : std::vector<double>();
}

void Simulation::write_restart(const std::string& path) {
  current();
  auto unclaimed = system.saved_states;
  auto save = [&](Source& source) {
    std::vector<double> state = source.state_to_save(*this);
    if (!state.empty()) system.saved_states[state_key(source.label)] = std::move(state);
  };
  for (const auto& compute : computes) save(*compute);
  for (const auto& fix : fixes) save(*fix);
  std::string bytes = encode_restart(system);
  system.saved_states = std::move(unclaimed);
  session.files.replace(with_step(path, system.step), std::move(bytes));
}

Source& Simulation::source(const std::string& name) {
  if (name.starts_with("c_")) return computes.at(name.substr(2));
  return fixes.at(name.substr(2));
}

std::vector<Reference> Simulation::parse_references(const std::string& word, bool means_columns) {
  const size_t bracket = word.find('[');
  Reference reference{word.substr(0, bracket), {}};
  const bool names_variable = word.starts_with("v_") && bracket == std::string::npos;
  if (!names_source(word) && !names_variable) {
    reject("'{}' is not supported here", word);
  }
  std::string_view rest = std::string_view(word).substr(reference.name.size());
  while (!rest.empty()) {
    const size_t end = rest.find(']');
    if (rest[0] != '[' || end == rest.npos) reject("the brackets of '{}' do not match", word);
    const std::string_view index = rest.substr(1, end - 1);
    rest.remove_prefix(end + 1);
    if (index.find('*') == index.npos || !rest.empty() || !reference.indices.empty()) {
      reference.indices.push_back(Arguments({std::string(index)}).integer("an index", 1));
      continue;
    }
    const Shape& shape = source(reference.name).shape;
    const Interval range = parse_interval(index, means_columns ? shape.columns : shape.length,
                                          "the index of " + reference.name);
    std::vector<Reference> expanded;
    for (int k = range.first; k <= range.last; ++k) expanded.push_back({reference.name, {k}});
    return expanded;
  }
  return {reference};
}

bool Simulation::is_extensive(const Reference& reference) {
  return names_source(reference.name) && source(reference.name).is_extensive(reference.indices);
}

const std::vector<double>& Simulation::column(const Reference& reference, bool per_atom) {
  if (!names_source(reference.name))
    reject("variables that are vectors, like '{}', are not supported", reference.name);
  Source& found = source(reference.name);
  const Shape& shape = found.shape;
  const std::vector<int>& indices = reference.indices;
  const bool exists = indices.empty() ? (per_atom ? shape.columns == 0 : shape.length > 0)
                                      : indices.size() == 1 && indices[0] <= shape.columns;
  if (!exists || shape.is_per_atom != per_atom) {
    fail("{} is not {}", to_string(reference), per_atom ? "a value for each atom" : "a vector");
  }
  const Values& values = found.values(*this);
  return indices.empty() ? values.vector : values.columns[indices[0] - 1];
}

void Simulation::rehearse(const std::function<void()>& evaluate) {
  if (!session.is_rehearsal) return;
  const bool had_guessed = std::exchange(session.has_guessed, false);
  try {
    evaluate();
  } catch (const app::Error& error) {
    // A division by zero, say, may be the placeholders' fault.
    const bool is_certain = !session.has_guessed || dynamic_cast<const Unsupported*>(&error);
    session.has_guessed = had_guessed;
    if (is_certain) throw;
  }
  session.has_guessed = had_guessed;
}

double Simulation::value(const Reference& reference) {
  const auto& [name, indices] = reference;
  if (!names_source(name)) {
    if (!indices.empty()) reject("'{}' is not supported", to_string(reference));
    if (name.starts_with("v_")) return session.variables.number(name.substr(2), *this);
    return thermo.keyword(name, *this);
  }
  Source& found = source(name);
  const Shape& shape = found.shape;
  auto is_within = [&](int place, int size) {
    return indices[place] >= 1 && indices[place] <= size;
  };
  if (indices.empty() && shape.has_scalar) return found.values(*this).scalar;
  if (indices.size() == 1 && is_within(0, shape.length))
    return found.values(*this).vector[indices[0] - 1];
  if (indices.size() == 2 && is_within(0, shape.rows) && is_within(1, shape.columns)) {
    return found.values(*this).columns[indices[1] - 1][indices[0] - 1];
  }
  fail("{} is not a single value of this {}", to_string(reference), found.label.style);
}

double Simulation::group_function(const std::string& function,
                                  const std::vector<std::string>& words) {
  Arguments arguments(words);
  const Groups group = system.group(arguments.word("the group"));
  if (function == "count" || function == "mass") {
    arguments.expect_end();
    return function == "count" ? system.count(group) : system.total_mass(group);
  }
  const int axis = arguments.choice("the axis", {"x", "y", "z"});
  arguments.expect_end();
  session.rely_on_atoms();
  return (function == "xcm" ? current().center_of_mass(group)
                            : current().drift_velocity(group))[axis];
}

}  // namespace md
