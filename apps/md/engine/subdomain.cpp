#include "md/engine/subdomain.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "md/model/failure.h"

namespace md {
namespace {

/// The share of all atoms that an atom's list holds, at an even density.
double listed_share(const CellGrid& grid) {
  return std::min(1.0, 4 * std::numbers::pi / 3 * std::pow(grid.radius, 3) / grid.box.volume());
}

bool wants_lists(const EngineSettings& settings, const CellGrid& grid) {
  if (settings.options.path != ForcePath::Automatic)
    return settings.options.path == ForcePath::Lists;
  // A script that lets its lists go stale gets the same trajectory as from LAMMPS only with lists.
  constexpr double kShareThatRepaysAllPairs = 0.15;
  return !settings.neighbors.is_exact() || listed_share(grid) < kShareThatRepaysAllPairs;
}

/// In a vast box, 32 bits no longer place an atom as finely as a float resolves the cutoff. At an
/// odd scale of lengths, their twelfth powers leave the range of floats.
Precision usable_precision(Precision wanted, const Box& box, double range) {
  const Vec3 lengths = box.lengths();
  const bool is_vast = std::max({lengths.x, lengths.y, lengths.z}) > 4096 * range;
  return is_vast || range < 0.03 || range > 100 ? Precision::Double : wanted;
}

}  // namespace

double checked_pair_range(const System& system, const Demands& demands) {
  if (system.atoms.empty()) fail("there are no atoms");
  for (int type = 0; type < system.types(); ++type) system.mass(type);
  const PairStyle& style = system.checked_pair_style();
  if (style.shifts && style.corrects_tail) fail("pair_modify shift and tail exclude each other");

  const double range = std::max(style.longest_cutoff(system.types()), demands.pair_range);
  if (range == 0) fail("every cutoff is 0");
  for (int axis = 0; axis < 3; ++axis) {
    const double length = system.box.lengths()[axis];
    if (length < 2 * range * (1 - 1e-12)) {
      fail(
          "the box is too small for the cutoff: it is {:g} long in {}, less than twice {:g}. "
          "Enlarge it, for example with `replicate`, or shorten the cutoff",
          length, "xyz"[axis], range);
    }
  }
  return range;
}

void Subdomain::AtomArrays::make_room_for(size_t count) {
  make_room(positions, count);
  make_room(velocities, count);
  make_room(kinds, count);
  make_room(identities, count);
}

AtomsView Subdomain::AtomArrays::view(int count) {
  return {count, positions.data(), velocities.data(), kinds.data(), identities.data()};
}

void Subdomain::AtomArrays::upload(const std::vector<Atom>& atoms) {
  auto upload_member = [&]<class T>(app::DeviceArray<T>& array, T Atom::* member) {
    std::vector<T> values(atoms.size());
    std::ranges::transform(atoms, values.begin(), member);
    array.upload(values);
  };
  make_room_for(atoms.size());
  upload_member(positions, &Atom::position);
  upload_member(velocities, &Atom::velocity);
  upload_member(kinds, &Atom::kind);
  upload_member(identities, &Atom::identity);
}

std::vector<Atom> Subdomain::AtomArrays::download(int count) const {
  std::vector<Atom> atoms(count);
  auto download_member = [&]<class T>(const app::DeviceArray<T>& array, T Atom::* member) {
    const std::vector<T> values = array.download(count);
    for (int atom = 0; atom < count; ++atom) atoms[atom].*member = values[atom];
  };
  download_member(positions, &Atom::position);
  download_member(velocities, &Atom::velocity);
  download_member(kinds, &Atom::kind);
  download_member(identities, &Atom::identity);
  return atoms;
}

Subdomain::Subdomain(const System& system, const EngineSettings& settings, const Ranks& ranks)
    : ranks_(ranks),
      range_(checked_pair_range(system, settings.demands)),
      grid_(system.box, range_ + settings.neighbors.skin, system.atoms.size()),
      partition_(system.box, ranks.size(), settings.rank_grid),
      precision_(usable_precision(settings.options.precision, system.box, range_)),
      uses_lists_(wants_lists(settings, grid_)),
      halo_(ranks),
      list_capacity_(3 + 1.15 * listed_share(grid_) * system.atoms.size() / 4) {
  upload_potential(system, settings);
  std::vector<Atom> own;
  own.reserve(system.atoms.size() / ranks.size());
  std::ranges::copy_if(system.atoms, std::back_inserter(own), [&](const Atom& atom) {
    return partition_.owner(atom.position) == ranks.rank();
  });
  count_ = own.size();
  arrays_[0].upload(own);
}

void Subdomain::upload_potential(const System& system, const EngineSettings& settings) {
  const PairStyle& style = system.checked_pair_style();
  std::vector<PairLaw<double>> laws;
  std::vector<PairLaw<float>> rounded;
  std::vector<double> shifts;
  for (int a = 0; a < system.types(); ++a) {
    for (int b = 0; b < system.types(); ++b) {
      const PairCoefficients pair = style.between(a, b);
      const double listed =
          std::max(pair.cutoff, settings.demands.pair_range) + settings.neighbors.skin;
      const PairLaw<double> law{pair.cutoff * pair.cutoff,
                                48 * pair.epsilon * std::pow(pair.sigma, 12),
                                24 * pair.epsilon * std::pow(pair.sigma, 6), listed * listed};
      laws.push_back(law);
      rounded.push_back({float(law.cutoff_squared), float(law.repulsion), float(law.attraction),
                         float(law.listed_squared)});
      shifts.push_back(style.energy_shift(pair));
    }
  }
  single_laws_ = app::DeviceArray<PairLaw<float>>(rounded);
  double_laws_ = app::DeviceArray<PairLaw<double>>(laws);
  shifts_ = app::DeviceArray<double>(shifts);
  potential_ = {system.types(), laws[0], single_laws_.data(), double_laws_.data(), shifts_.data()};
}

SitesView Subdomain::sites(int64_t step) {
  return {precision_, grid_.box, sites_[step & 1].data(), count_, count_ + halo_.size()};
}

PairsView Subdomain::pairs(int64_t step) {
  return {sites(step), potential_, {fours_.data(), list_lengths_.data(), list_capacity_}};
}

void Subdomain::migrate() {
  std::vector<std::vector<Atom>> by_owner(ranks_.size());
  for (const Atom& atom : download()) by_owner[partition_.owner(atom.position)].push_back(atom);
  std::vector<Atom> kept = std::exchange(by_owner[ranks_.rank()], {});
  std::vector<Atom> leaving;
  std::vector<int> counts;
  for (const std::vector<Atom>& atoms : by_owner) {
    leaving.insert(leaving.end(), atoms.begin(), atoms.end());
    counts.push_back(atoms.size());
  }
  std::ranges::copy(ranks_.exchange(leaving, counts), std::back_inserter(kept));
  count_ = kept.size();
  arrays_[0].upload(kept);
}

void Subdomain::rebuild(int64_t step, Signals* signals) {
  app::check(cudaMemsetAsync(signals->stale_step, 0, sizeof signals->stale_step));
  wrap_into_box(atoms(), grid_.box);
  if (ranks_.size() > 1) migrate();

  bins_.sort(grid_, atoms().positions, atoms().identities, count_);
  arrays_[1].make_room_for(count_);
  make_room(anchors_, count_);
  reorder_atoms(atoms(), bins_.order(), arrays_[1].view(count_), anchors());
  std::swap(arrays_[0], arrays_[1]);

  if (ranks_.size() > 1) halo_.plan(arrays_[0].positions.download(count_), partition_, grid_);
  for (auto& array : sites_) make_room(array, (count_ + halo_.size()) * site_bytes(precision_));
  place_sites(atoms(), sites(step));
  refresh_halo(step);
  if (uses_lists_) list_until_all_fit(step, signals);
}

void Subdomain::refresh_halo(int64_t step) {
  if (ranks_.size() > 1) halo_.refresh(sites(step));
}

void Subdomain::list_until_all_fit(int64_t step, Signals* signals) {
  make_room(list_lengths_, count_);
  while (true) {
    make_room(fours_, size_t(count_ + ListView::kTile) * list_capacity_);
    list_neighbors(pairs(step), grid_, bins_.starts(), halo_.cell_starts(), signals);
    unsigned long long longest = 0;
    app::check(
        cudaMemcpy(&longest, &signals->longest_list, sizeof longest, cudaMemcpyDeviceToHost));
    if (longest <= unsigned(list_capacity_)) return;
    list_capacity_ = longest + longest / 8 + 1;
  }
}

size_t Subdomain::device_bytes() const {
  return 2 * arrays_[0].positions.size() * sizeof(Atom) + anchors_.bytes() + 2 * sites_[0].bytes() +
         fours_.bytes() + list_lengths_.bytes();
}

}  // namespace md
