#include "md/engine/dynamics.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace md {
namespace {

/// The host queues at most this many steps before it looks at the signals.
constexpr int64_t kLongestBatch = 128;

/// The order that sorts distinct ids. Most systems number their atoms without gaps.
std::vector<int> sorting_order(const std::vector<Identity>& identities) {
  std::vector<int> order(identities.size());
  auto id_of = [&](int atom) { return identities[atom].id; };
  if (size_t(std::ranges::max(identities, {}, &Identity::id).id) == order.size()) {
    for (size_t atom = 0; atom < order.size(); ++atom) order[id_of(atom) - 1] = atom;
  } else {
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, {}, id_of);
  }
  return order;
}

}  // namespace

Dynamics::Dynamics(const System& system, const EngineSettings& settings, RunSpan span,
                   const Ranks& ranks)
    : ranks_(ranks),
      neighbors_(settings.neighbors),
      span_(span),
      box_(system.box),
      subdomain_(system, settings, ranks),
      demands_(settings.demands),
      step_(system.step),
      last_rebuild_(system.step) {
  if (!subdomain_.uses_lists()) {
    // Only the halo can go stale, and without lists there is no reason to let it.
    neighbors_ = {.skin = neighbors_.skin, .once = ranks.size() == 1};
  }

  std::vector<double> half_kicks, kinetic_weights;
  for (double mass : system.masses) {
    kinetic_weights.push_back(mass * system.units->kinetic_energy);
    half_kicks.push_back(system.timestep / 2 / kinetic_weights.back());
  }
  half_kicks_ = app::DeviceArray<double>(half_kicks);
  kinetic_weights_ = app::DeviceArray<double>(kinetic_weights);
  upload_thermostats(system, demands_);
  signals_.zero();
  constants_ = {.half_kicks = half_kicks_.data(),
                .timestep = system.timestep,
                .moving = demands_.moving,
                .limited = demands_.limited,
                .speed_limit = demands_.step_limit / system.timestep,
                .stale_squared = std::pow(neighbors_.skin / 2, 2),
                .runaway_squared = std::pow(subdomain_.pair_range() + neighbors_.skin, 2),
                .baths = baths_.data(),
                .chains = chains_.data(),
                .bath_count = int(baths_.size()),
                .chain_count = int(chains_.size()),
                .signals = signals_.data()};

  rebuild(step_);
  rebuilds_ = 0;
  const StepPlan standstill = plan(step_, false, false);
  enqueue_step(standstill);
  // This changes nothing. It loads the kernel that begins a step now, and not in the timed loop.
  scale_and_move(subdomain_.sites(step_), motion(), standstill);
}

void Dynamics::upload_thermostats(const System& system, const Demands& demands) {
  std::vector<Bath::Coupling> couplings;
  std::vector<Bath> baths;
  couplings_ = app::DeviceArray<Bath::Coupling>(demands.baths.size() * system.types());
  for (const BathSettings& bath : demands.baths) {
    const double share =
        bath.sums_to_zero ? 1.0 / std::max<size_t>(1, system.count(bath.group)) : 0;
    baths.push_back(
        {bath.group, bath.seed, bath.temperature, couplings_.data() + couplings.size(), share, {}});
    for (int type = 0; type < system.types(); ++type) {
      const double friction =
          system.mass(type) * system.units->kinetic_energy / bath.damping_times[type];
      // The variance is 2 kT friction / dt, and a uniform number's is a twelfth of its width
      // squared.
      couplings.push_back(
          {friction, std::sqrt(24 * system.units->boltzmann * friction / system.timestep)});
    }
  }
  couplings_.upload(couplings);
  baths_ = app::DeviceArray<Bath>(baths);
  chains_ = app::DeviceArray<Chain>(demands.chains);
}

Motion Dynamics::motion() {
  Motion motion = constants_;
  motion.atoms = subdomain_.atoms();
  motion.anchors = subdomain_.anchors();
  motion.forces = forces_.data();
  return motion;
}

StepPlan Dynamics::plan(int64_t step, bool ends, bool begins_next) {
  return {.step = step,
          .progress = span_.progress(step),
          .next_progress = span_.progress(step + 1),
          .ends = ends,
          .begins_next = begins_next,
          .checks_anchors = neighbors_.check && may_rebuild(step + 1),
          .next_sites = subdomain_.sites(step + 1).data};
}

void Dynamics::enqueue_step(const StepPlan& plan) {
  for (size_t k = 0; k < baths_.size(); ++k) {
    if (!demands_.baths[k].sums_to_zero) continue;
    summation_.random_forces(subdomain_.atoms(), baths_.data() + k, plan.step, plan.progress);
    sum_over_ranks(baths_.data()[k].total_noise, 3);
  }
  if (chains_.size() == 0) return find_forces_and_move(subdomain_.pairs(plan.step), motion(), plan);

  // A chain needs the kinetic energy of all atoms between one step and the next.
  StepPlan ending = plan;
  ending.begins_next = false;
  find_forces_and_move(subdomain_.pairs(plan.step), motion(), ending);
  measure_chains();
  advance_chains(motion(), plan);
  scale_and_move(subdomain_.sites(plan.step), motion(), plan);
}

void Dynamics::measure_chains() {
  for (size_t k = 0; k < chains_.size(); ++k) {
    double* measured = &chains_.data()[k].measured;
    summation_.twice_kinetic(subdomain_.atoms(), kinetic_weights_.data(), demands_.chains[k].group,
                             measured);
    sum_over_ranks(measured, 1);
  }
}

void Dynamics::refresh_chains() {
  measure_chains();
  advance_chains(motion(), plan(step_, false, false));
}

void Dynamics::sum_over_ranks(double* device_values, int count) {
  if (ranks_.size() == 1) return;
  std::vector<double> values(count);
  app::check(
      cudaMemcpy(values.data(), device_values, count * sizeof(double), cudaMemcpyDeviceToHost));
  ranks_.sum(values);
  app::check(
      cudaMemcpy(device_values, values.data(), count * sizeof(double), cudaMemcpyHostToDevice));
}

void Dynamics::rebuild(int64_t step) {
  subdomain_.rebuild(step, signals_.data());
  make_room(forces_, subdomain_.atoms().count);
  id_order_.clear();
  last_interval_ = step - last_rebuild_;
  last_rebuild_ = step;
  ++rebuilds_;
}

bool Dynamics::may_rebuild(int64_t step) const {
  return step >= first_chance_to_rebuild() && (step - last_rebuild_) % neighbors_.every == 0;
}

int64_t Dynamics::first_chance_to_rebuild() const {
  if (neighbors_.once) return kLastStep + 1;
  const int64_t rounds = (std::max<int64_t>(1, neighbors_.delay) - 1) / neighbors_.every + 1;
  return last_rebuild_ + rounds * neighbors_.every;
}

/// Steps queued beyond a stale one are wasted launches, and a batch that stops short of it is a
/// wasted wait. The lists will probably last about as long as the previous ones did.
int64_t Dynamics::last_step_to_enqueue(int64_t step) const {
  if (ranks_.size() > 1) return step;
  const int64_t expected =
      neighbors_.check ? std::max({first_chance_to_rebuild(), last_rebuild_ + last_interval_ + 1,
                                   step + 2 + (step - last_rebuild_) / 4})
                       : first_chance_to_rebuild();
  return std::min(expected, step + kLongestBatch) - 1;
}

/// Returns the step at which the queued steps stopped for want of new lists, or 0.
int64_t Dynamics::wait_for_stale_step() {
  const Signals signals = signals_.download()[0];
  uint64_t values[] = {std::max(signals.stale_step[0], signals.stale_step[1]), signals.lost_step,
                       signals.lost_id};
  ranks_.maximum(values);
  const auto [stale_step, lost_step, lost_id] = values;
  if (lost_step) throw RunawayAtom{int(lost_id), int64_t(lost_step)};
  return stale_step;
}

void Dynamics::advance(int64_t last_step, bool as_if_resumed,
                       const std::function<void(int64_t)>& on_progress) {
  is_tallied_ = false;
  const StepPlan beginning = plan(step_, false, true);
  advance_chains(motion(), beginning);
  scale_and_move(subdomain_.sites(step_), motion(), beginning);

  // `step` has begun. Its forces are next, after new lists if it needs them.
  int64_t step = step_ + 1;
  bool is_stale = wait_for_stale_step();
  while (step <= last_step) {
    if (is_stale && step == first_chance_to_rebuild()) ++dangerous_rebuilds_;
    if (is_stale || (!neighbors_.check && may_rebuild(step)) ||
        (as_if_resumed && step == last_step)) {
      rebuild(step);
    } else {
      subdomain_.refresh_halo(step);
    }

    int64_t batch_end = std::min(last_step, last_step_to_enqueue(step));
    if (as_if_resumed && step < last_step) batch_end = std::min(batch_end, last_step - 1);
    for (; step <= batch_end; ++step) enqueue_step(plan(step, true, step < last_step));
    const int64_t stale_step = wait_for_stale_step();
    is_stale = stale_step != 0;
    if (is_stale) step = stale_step;
    on_progress(step - 1);
  }
  step_ = last_step;
  if (as_if_resumed) refresh_chains();
}

void Dynamics::adjust_velocities(Groups group, double scale, Vec3 shift) {
  md::adjust_velocities(subdomain_.atoms(), group, scale, shift);
  refresh_chains();
}

template <class T>
std::vector<T> Dynamics::by_id(std::vector<T> own) {
  if (id_order_.empty()) id_order_ = sorting_order(ranks_.concatenate(subdomain_.identities()));
  const std::vector<T> all = ranks_.concatenate(std::move(own));
  std::vector<T> sorted(all.size());
  std::ranges::transform(id_order_, sorted.begin(), [&](int atom) { return all[atom]; });
  return sorted;
}

std::vector<Atom> Dynamics::atoms() {
  std::vector<Atom> atoms = by_id(subdomain_.download());
  // Otherwise they stay as the last rebuild wrapped them, as in LAMMPS.
  if (!subdomain_.uses_lists()) {
    for (Atom& atom : atoms) box_.wrap(atom.position, atom.identity.image);
  }
  return atoms;
}

std::vector<Vec3> Dynamics::forces() { return by_id(forces_.download(subdomain_.atoms().count)); }

void Dynamics::tally() {
  if (std::exchange(is_tallied_, true)) return;
  make_room(tallies_, subdomain_.atoms().count);
  tally_pairs(subdomain_.pairs(step_), tallies_.data());
}

std::vector<double> Dynamics::totals(int count) {
  std::vector<double> totals = totals_.download(count);
  ranks_.sum(totals);
  return totals;
}

std::vector<PairTally> Dynamics::pair_tallies() {
  tally();
  return by_id(tallies_.download(subdomain_.atoms().count));
}

PairTally Dynamics::total_pair_tally() {
  tally();
  summation_.pair_tallies(tallies_.data(), subdomain_.atoms().count, totals_.data());
  const std::vector<double> sums = totals(1 + kTensorSize);
  PairTally total{sums[0], {}};
  std::copy_n(sums.begin() + 1, kTensorSize, total.virial);
  return total;
}

Tensor Dynamics::twice_kinetic(Groups group) {
  summation_.twice_kinetic_tensor(subdomain_.atoms(), kinetic_weights_.data(), group,
                                  totals_.data());
  Tensor tensor{};
  std::ranges::copy(totals(kTensorSize), tensor.begin());
  return tensor;
}

std::vector<double> Dynamics::distance_counts(double range, int bins) {
  const PairsView pairs = subdomain_.pairs(step_);
  app::DeviceArray<unsigned long long> counts(size_t(pairs.potential.types) *
                                              pairs.potential.types * bins);
  counts.zero();
  count_distances(pairs, range, bins, counts.data());
  const std::vector<unsigned long long> own = counts.download();
  std::vector<double> all(own.begin(), own.end());
  ranks_.sum(all);
  return all;
}

}  // namespace md
