#include "md/io/restart_file.h"

#include <algorithm>
#include <bit>

#include "common/hash.h"
#include "md/model/failure.h"

namespace md {
namespace {

constexpr std::string_view kMagic = "HEDDLEMD";
constexpr uint32_t kVersion = 1;

static_assert(std::endian::native == std::endian::little, "numbers are copied as they are");

uint64_t checksum(std::string_view bytes) { return app::fnv1a(std::span(bytes)); }

struct Writer {
  template <class... Numbers>
  void numbers(const Numbers&... values) {
    (bytes.append(reinterpret_cast<const char*>(&values), sizeof values), ...);
  }
  template <class Item, class Transfer>
  void list(const std::vector<Item>& items, Transfer transfer) {
    numbers(uint64_t(items.size()));
    for (const Item& item : items) transfer(item);
  }
  void text(const std::string& value) {
    numbers(uint64_t(value.size()));
    bytes += value;
  }

  std::string bytes;
};

struct Reader {
  std::string_view take(size_t count) {
    if (count > bytes.size()) fail("it ends too soon");
    const std::string_view taken = bytes.substr(0, count);
    bytes.remove_prefix(count);
    return taken;
  }
  template <class... Numbers>
  void numbers(Numbers&... values) {
    (take(sizeof values).copy(reinterpret_cast<char*>(&values), sizeof values), ...);
  }
  template <class Item, class Transfer>
  void list(std::vector<Item>& items, Transfer transfer) {
    uint64_t count = 0;
    numbers(count);
    while (count-- > 0) transfer(items.emplace_back());
  }
  void text(std::string& value) {
    uint64_t size = 0;
    numbers(size);
    value = take(size);
  }

  std::string_view bytes;
};

/// The parts of a system that are not stored as they lie in memory.
struct Flattened {
  struct Pair {
    int32_t a, b;
    PairCoefficients coefficients;
  };

  std::string units, pair_style;
  double cutoff = 0;
  int32_t mixing = 0, shifts = 0, corrects_tail = 0;
  std::vector<Pair> pairs;
  std::vector<std::pair<std::string, std::vector<double>>> states;
};

/// The body of the format, in order, for both reading and writing.
void transfer_body(auto& file, auto& system, auto& flat) {
  auto number = [&](auto& value) { file.numbers(value); };
  file.text(flat.units);
  file.numbers(system.step, system.timestep, system.earlier_steps, system.earlier_time);
  file.numbers(system.box.low, system.box.high);
  file.list(system.masses, number);
  file.list(system.group_names, [&](auto& name) { file.text(name); });
  file.text(flat.pair_style);
  file.numbers(flat.cutoff, flat.mixing, flat.shifts, flat.corrects_tail);
  file.list(flat.pairs, [&](auto& pair) {
    auto& [epsilon, sigma, cutoff] = pair.coefficients;
    file.numbers(pair.a, pair.b, epsilon, sigma, cutoff);
  });
  file.list(system.atoms, [&](auto& atom) {
    file.numbers(atom.identity.id, atom.kind.type, atom.kind.groups, atom.identity.image,
                 atom.position, atom.velocity);
  });
  file.list(flat.states, [&](auto& state) {
    file.text(state.first);
    file.list(state.second, number);
  });
}

System decode_body(Reader& file) {
  System system;
  Flattened flat;
  system.group_names.clear();
  transfer_body(file, system, flat);
  system.units = find_units(flat.units);
  system.saved_states.insert(flat.states.begin(), flat.states.end());
  if (!flat.pair_style.empty()) {
    PairStyle& style = system.pair_style.emplace(flat.cutoff, PairStyle::Mixing(flat.mixing),
                                                 flat.shifts != 0, flat.corrects_tail != 0);
    for (const auto& [a, b, coefficients] : flat.pairs) style.set(a, b, coefficients);
  }
  auto has_a_type = [&](const Atom& atom) {
    return unsigned(atom.kind.type) < system.masses.size();
  };
  if (!system.units || !system.has_box() || !std::ranges::all_of(system.atoms, has_a_type)) {
    fail("its contents contradict each other");
  }
  return system;
}

}  // namespace

std::string encode_restart(const System& system) {
  Flattened flat;
  flat.units = system.units->name;
  flat.states.assign(system.saved_states.begin(), system.saved_states.end());
  if (const auto& style = system.pair_style) {
    flat.pair_style = "lj/cut";
    flat.cutoff = style->cutoff;
    flat.mixing = int32_t(style->mixing);
    flat.shifts = style->shifts;
    flat.corrects_tail = style->corrects_tail;
    for (const auto& [types, pair] : style->given)
      flat.pairs.push_back({types.first, types.second, pair});
  }
  Writer file{std::string(kMagic)};
  file.numbers(kVersion);
  transfer_body(file, system, flat);
  file.numbers(checksum(file.bytes));
  return std::move(file.bytes);
}

System decode_restart(std::string_view bytes, const std::string& file_name) try {
  if (bytes.starts_with("LammpS RestartT")) {
    fail("it is LAMMPS's own; `lmp -restart2data` turns that into a file for read_data");
  }
  if (!bytes.starts_with(kMagic)) fail("it is not a restart file of heddle-md");
  Reader file{bytes.substr(kMagic.size())};
  uint32_t version = 0;
  file.numbers(version);
  if (version != kVersion)
    fail("it has format version {}, and this heddle-md reads {}", version, kVersion);

  uint64_t stored = 0;
  const std::string_view covered = bytes.substr(0, bytes.size() - sizeof stored);
  Reader{bytes.substr(covered.size())}.numbers(stored);
  if (stored != checksum(covered)) fail("it is damaged or incomplete, as its checksum shows");
  return decode_body(file);
} catch (const app::Error& error) {
  fail("cannot restart from {}: {}", file_name, error.what());
}

}  // namespace md
