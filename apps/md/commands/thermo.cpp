#include "md/commands/thermo.h"

#include <cmath>

#include "md/commands/simulation.h"

namespace md {
namespace {

struct Keyword {
  enum Kind { Intensive, Extensive, Integer };

  std::string_view name, header;
  Kind kind;
  double (*total)(Simulation&);
};

double temperature(Simulation& simulation) {
  return simulation.value({"c_" + simulation.thermo.temperature, {}});
}

template <int... kIndex>
double pressure(Simulation& simulation) {
  return simulation.value({"c_" + simulation.thermo.pressure, {kIndex...}});
}

double potential(Simulation& simulation) { return simulation.value({"c_thermo_pe", {}}); }

double kinetic(Simulation& simulation) {
  const Compute& compute = simulation.computes.at(simulation.thermo.temperature);
  return temperature(simulation) * compute.freedoms(simulation).value_or(0) *
         simulation.system.units->boltzmann / 2;
}

double energy(Simulation& simulation) { return potential(simulation) + kinetic(simulation); }

double enthalpy(Simulation& simulation) {
  const System& system = simulation.system;
  return energy(simulation) + pressure(simulation) * system.box.volume() / system.units->pressure;
}

double tail(Simulation& simulation) {
  const System& system = simulation.system;
  return system.checked_pair_style().tail_correction(system.count_by_type(kAllAtoms)).energy /
         system.box.volume();
}

double density(Simulation& simulation) {
  const System& system = simulation.system;
  return system.total_mass(kAllAtoms) * system.units->density / system.box.volume();
}

/// What a rehearsal cannot know.
template <double (*kMeasure)(Simulation&)>
double measured(Simulation& simulation) {
  simulation.session.rely_on_measurement();
  return simulation.session.is_rehearsal ? 1 : kMeasure(simulation);
}

double coupled(Simulation& simulation) {
  double total = 0;
  for (const auto& fix : simulation.fixes) total += fix->coupled_energy(simulation);
  return total;
}

double conserved(Simulation& simulation) {
  return energy(simulation) + measured<coupled>(simulation);
}

double largest_force(Simulation& simulation) {
  double largest = 0;
  for (Vec3 force : simulation.dynamics().forces()) {
    largest = std::max({largest, std::abs(force.x), std::abs(force.y), std::abs(force.z)});
  }
  return largest;
}

double force_norm(Simulation& simulation) {
  double sum = 0;
  for (Vec3 force : simulation.dynamics().forces()) sum += dot(force, force);
  return std::sqrt(sum);
}

double rebuilds(Simulation& simulation) { return simulation.dynamics().rebuilds(); }
double dangerous(Simulation& simulation) { return simulation.dynamics().dangerous_rebuilds(); }

/// All ranks take the root's clock, so that a script that branches on it branches alike.
double seconds(Simulation& simulation) {
  double seconds = simulation.session.ranks.is_root() ? simulation.clock.seconds() : 0;
  simulation.session.ranks.sum({&seconds, 1});
  return seconds;
}

double steps_per_second(Simulation& simulation) {
  const Thermo::Moment& previous = simulation.thermo.previous_row;
  const double span = seconds(simulation) - previous.seconds;
  return span > 0 ? (simulation.system.step - previous.step) / span : 0;
}

double time_per_second(Simulation& simulation) {
  return steps_per_second(simulation) * simulation.system.timestep;
}

double seconds_left(Simulation& simulation) {
  const int64_t step = simulation.system.step, done = step - simulation.clock.first;
  return done > 0 ? seconds(simulation) * (simulation.clock.last - step) / done : 0;
}

double zero(Simulation&) { return 0; }

template <int kAxis>
double length(Simulation& simulation) {
  return simulation.system.box.lengths()[kAxis];
}
template <int kAxis>
double low(Simulation& simulation) {
  return simulation.system.box.low[kAxis];
}
template <int kAxis>
double high(Simulation& simulation) {
  return simulation.system.box.high[kAxis];
}
template <int kAxis>
double spacing(Simulation& simulation) {
  return simulation.lattice.spacing()[kAxis];
}

using enum Keyword::Kind;
constexpr Keyword kKeywords[] = {
    {"step", "Step", Integer, [](Simulation& s) -> double { return s.system.step; }},
    {"elapsed", "Elapsed", Integer,
     [](Simulation& s) -> double { return s.system.step - s.clock.first; }},
    {"elaplong", "Elaplong", Integer,
     [](Simulation& s) -> double { return s.system.step - s.clock.span.start; }},
    {"atoms", "Atoms", Integer, [](Simulation& s) -> double { return s.system.atoms.size(); }},
    {"dt", "Dt", Intensive, [](Simulation& s) { return s.system.timestep; }},
    {"time", "Time", Intensive, [](Simulation& s) { return s.system.time(); }},
    {"vol", "Volume", Intensive, [](Simulation& s) { return s.system.box.volume(); }},
    {"density", "Density", Intensive, density},
    {"cpu", "CPU", Intensive, measured<seconds>},
    {"tpcpu", "T/CPU", Intensive, measured<time_per_second>},
    {"spcpu", "S/CPU", Intensive, measured<steps_per_second>},
    {"cpuremain", "CPULeft", Intensive, measured<seconds_left>},
    {"temp", "Temp", Intensive, temperature},
    {"press", "Press", Intensive, pressure},
    {"pe", "PotEng", Extensive, potential},
    {"ke", "KinEng", Extensive, kinetic},
    {"etotal", "TotEng", Extensive, energy},
    {"enthalpy", "Enthalpy", Extensive, enthalpy},
    {"evdwl", "E_vdwl", Extensive, potential},
    {"epair", "E_pair", Extensive, potential},
    {"etail", "E_tail", Extensive, tail},
    {"ecouple", "Ecouple", Extensive, measured<coupled>},
    {"econserve", "Econserve", Extensive, conserved},
    // Lennard-Jones atoms have no charges and no bonds.
    {"ecoul", "E_coul", Extensive, zero},
    {"elong", "E_long", Extensive, zero},
    {"emol", "E_mol", Extensive, zero},
    {"ebond", "E_bond", Extensive, zero},
    {"eangle", "E_angle", Extensive, zero},
    {"edihed", "E_dihed", Extensive, zero},
    {"eimp", "E_impro", Extensive, zero},
    {"lx", "Lx", Intensive, length<0>},
    {"ly", "Ly", Intensive, length<1>},
    {"lz", "Lz", Intensive, length<2>},
    {"xlo", "Xlo", Intensive, low<0>},
    {"ylo", "Ylo", Intensive, low<1>},
    {"zlo", "Zlo", Intensive, low<2>},
    {"xhi", "Xhi", Intensive, high<0>},
    {"yhi", "Yhi", Intensive, high<1>},
    {"zhi", "Zhi", Intensive, high<2>},
    {"xlat", "Xlat", Intensive, spacing<0>},
    {"ylat", "Ylat", Intensive, spacing<1>},
    {"zlat", "Zlat", Intensive, spacing<2>},
    {"pxx", "Pxx", Intensive, pressure<1>},
    {"pyy", "Pyy", Intensive, pressure<2>},
    {"pzz", "Pzz", Intensive, pressure<3>},
    {"pxy", "Pxy", Intensive, pressure<4>},
    {"pxz", "Pxz", Intensive, pressure<5>},
    {"pyz", "Pyz", Intensive, pressure<6>},
    {"fmax", "Fmax", Intensive, measured<largest_force>},
    {"fnorm", "Fnorm", Intensive, measured<force_norm>},
    {"nbuild", "Nbuild", Integer, measured<rebuilds>},
    {"ndanger", "Ndanger", Integer, measured<dangerous>},
};

const Keyword* find_keyword(std::string_view name) {
  const Keyword* found = std::ranges::find(kKeywords, name, &Keyword::name);
  return found == std::end(kKeywords) ? nullptr : found;
}

}  // namespace

Thermo::Thermo() { add_keywords({"step", "temp", "epair", "emol", "etotal", "press"}); }

void Thermo::add_keywords(std::initializer_list<std::string> names) {
  for (const std::string& name : names) {
    const Keyword& keyword = *find_keyword(name);
    columns_.push_back({{name, {}}, std::string(keyword.header), keyword.kind == Integer});
  }
}

void Thermo::set_style(Simulation& simulation, Arguments& arguments) {
  const int style = arguments.choice("the style", {"one", "multi", "custom"});
  const int64_t interval = every;
  *this = Thermo();
  every = interval;
  if (style == 0) return;
  columns_.clear();
  if (style == 1) {
    spans_lines_ = true;
    return add_keywords({"etotal", "ke", "temp", "pe", "ebond", "eangle", "edihed", "eimp", "evdwl",
                         "ecoul", "elong", "press"});
  }
  do {
    const std::string word = arguments.word("a keyword");
    if (find_keyword(word)) {
      add_keywords({word});
      continue;
    }
    for (const Reference& reference : simulation.parse_references(word, false)) {
      columns_.push_back({reference, to_string(reference), false});
    }
  } while (!arguments.empty());
}

void Thermo::modify(Simulation& simulation, Arguments& arguments) {
  do {
    if (arguments.take("norm")) {
      normalizes_ = arguments.yes_or_no("norm");
    } else if (arguments.take("format")) {
      formats_.parse(arguments, columns_.size());
    } else if (arguments.take("line")) {
      spans_lines_ = arguments.choice("line", {"one", "multi"}) == 1;
    } else if (arguments.take("flush")) {
      arguments.yes_or_no("flush");  // Rows are always flushed.
    } else if (arguments.take("lost")) {
      arguments.choice("lost", {"error", "warn", "ignore"});  // No atom is ever dropped.
    } else if (arguments.take("temp")) {
      temperature = arguments.word("the compute");
      require_temperature(simulation, temperature);
      simulation.computes.at(pressure).use_temperature(temperature);
    } else if (arguments.take("press")) {
      pressure = arguments.word("the compute");
      if (simulation.computes.at(pressure).label.style != "pressure")
        fail("'{}' is not a pressure", pressure);
    } else {
      arguments.unsupported();
    }
  } while (!arguments.empty());
}

double Thermo::divisor(const Simulation& simulation) const {
  const System& system = simulation.system;
  return normalizes_.value_or(system.units->are_reduced()) ? system.atoms.size() : 1;
}

double Thermo::keyword(const std::string& name, Simulation& simulation) const {
  const Keyword* keyword = find_keyword(name);
  if (!keyword) reject("'{0}' is no supported thermo keyword; a variable is written v_{0}", name);
  simulation.require_box();
  return keyword->total(simulation) / (keyword->kind == Extensive ? divisor(simulation) : 1);
}

double Thermo::value(const Column& column, Simulation& simulation) const {
  const Reference& reference = column.reference;
  const double value = simulation.value(reference);
  return simulation.is_extensive(reference) ? value / divisor(simulation) : value;
}

void Thermo::rehearse(Simulation& simulation) const {
  for (const Column& column : columns_) simulation.rehearse([&] { value(column, simulation); });
}

void Thermo::write_header(Simulation& simulation) {
  previous_row = {simulation.system.step, 0};
  if (spans_lines_) return;
  std::string text;
  for (const Column& column : columns_) text += column.header + " ";
  simulation.session.log.line("{}", text);
}

void Thermo::write_row(Simulation& simulation) {
  static const NumberFormat integer("%8d"), real("%12.8g"), wide_integer("%14d"),
      wide_real("%14.4f");
  const Moment now{simulation.system.step, seconds(simulation)};
  std::string text;
  if (spans_lines_) {
    text = formatted("{0:-<16} Step {1:8} ----- CPU = {2:11.4f} (sec) {0:-<16}", "", now.step,
                     now.seconds);
  }
  for (size_t place = 0; place < columns_.size(); ++place) {
    const Column& column = columns_[place];
    if (spans_lines_) text += formatted("{}{:8} = ", place % 3 == 0 ? "\n" : "", column.header);
    const NumberFormat& usual = column.is_integer ? (spans_lines_ ? wide_integer : integer)
                                                  : (spans_lines_ ? wide_real : real);
    formats_.choose(place, column.is_integer, usual).append(text, value(column, simulation));
    text += ' ';
  }
  simulation.session.log.line("{}", text);
  previous_row = now;
}

}  // namespace md
