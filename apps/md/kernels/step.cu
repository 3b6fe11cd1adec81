#include "md/kernels/noise.cuh"
#include "md/kernels/pairs.cuh"
#include "md/kernels/step.h"

namespace md {
namespace {

/// Whether this step must wait for new lists. If so, the next one must too.
__device__ bool is_held_back(Signals* signals, int64_t step) {
  const unsigned long long stale_step = signals->stale_step[step & 1];
  if (stale_step == 0) return false;
  if (blockIdx.x == 0 && threadIdx.x == 0 && threadIdx.y == 0) {
    signals->stale_step[~step & 1] = stale_step;
  }
  return true;
}

// Sums of products are spelled as fma, so that the compiler has no choice to make: a step then
// rounds alike in whichever kernel it begins, and output does not alter the trajectory.
__device__ Vec3 plus_scaled(Vec3 base, double scale, Vec3 change) {
  return {fma(scale, change.x, base.x), fma(scale, change.y, base.y), fma(scale, change.z, base.z)};
}

/// One atom on its way through a step.
class Mover {
 public:
  __device__ Mover(const Motion& motion, const StepPlan& plan, int atom)
      : motion_(motion),
        plan_(plan),
        atom_(atom),
        kind_(motion.atoms.kinds[atom]),
        velocity_(motion.atoms.velocities[atom]) {}

  __device__ void add_baths(Vec3& force) const {
    for (int k = 0; k < motion_.bath_count; ++k) {
      const Bath& bath = motion_.baths[k];
      if (!(kind_.groups & bath.group)) continue;
      const Vec3 total{bath.total_noise[0], bath.total_noise[1], bath.total_noise[2]};
      force += random_force(bath, plan_.step, plan_.progress, id(), kind_.type);
      force -= bath.share_of_total * total + bath.couplings[kind_.type].friction * velocity_;
    }
  }

  __device__ void scale_by_chains() {
    for (int k = 0; k < motion_.chain_count; ++k) {
      const Chain& chain = motion_.chains[k];
      if (!(kind_.groups & chain.group)) continue;
      velocity_ = chain.beginning_scale * (chain.end_scale * velocity_);
    }
  }

  __device__ void kick(Vec3 force) {
    const double half_kick = motion_.half_kicks[kind_.type];
    velocity_ = plus_scaled(velocity_, moves() ? half_kick : 0, force);
    if (kind_.groups & motion_.limited) {
      const double speed = sqrt(
          fma(velocity_.x, velocity_.x, fma(velocity_.y, velocity_.y, velocity_.z * velocity_.z)));
      if (speed > motion_.speed_limit) velocity_ = motion_.speed_limit / speed * velocity_;
    }
  }

  template <class Site>
  __device__ void drift(const BoxFrame& frame) const {
    Vec3 position = motion_.atoms.positions[atom_];
    const double time = moves() ? motion_.timestep : 0;
    bool is_stale = false;
    if (dot(velocity_, velocity_) * time * time <= motion_.runaway_squared) {
      position = plus_scaled(position, time, velocity_);
    } else {  // Also for NaN. The atom stays, so that the host can tell what it ran into.
      atomicMax(&motion_.signals->lost_step, next_step());
      atomicMax(&motion_.signals->lost_id, (unsigned long long)id());
      is_stale = true;
    }
    motion_.atoms.positions[atom_] = position;
    static_cast<Site*>(plan_.next_sites)[atom_] = Site::at(frame.fraction(position), kind_.type);

    if (plan_.checks_anchors) {
      const Vec3 moved = position - motion_.anchors[atom_];
      is_stale |= dot(moved, moved) > motion_.stale_squared;
    }
    if (is_stale) atomicMax(&motion_.signals->stale_step[next_step() & 1], next_step());
  }

  __device__ void store() const { motion_.atoms.velocities[atom_] = velocity_; }

 private:
  __device__ bool moves() const { return kind_.groups & motion_.moving; }
  __device__ int id() const { return motion_.atoms.identities[atom_].id; }
  __device__ unsigned long long next_step() const { return plan_.step + 1; }

  const Motion& motion_;
  const StepPlan& plan_;
  int atom_;
  Kind kind_;
  Vec3 velocity_;
};

template <class Pairs, class Potential>
__global__ void __launch_bounds__(Pairs::kThreads)
    force_step(Pairs pairs, Potential potential, BoxFrame frame, Motion motion, StepPlan plan) {
  using Site = decltype(pairs.sites)::Site;
  using Real = Site::Real;
  if (is_held_back(motion.signals, plan.step)) return;

  Real sums[3] = {};
  auto add_force = [&](const Site& self, const Site& other, bool distinct) {
    const Separation<Real> apart = pairs.sites.separation(self, other);
    const PairTerms<Real> terms(potential.law(self.type, other.type), apart.squared, distinct);
    sums[0] = fma(terms.force_over_distance, apart.x, sums[0]);
    sums[1] = fma(terms.force_over_distance, apart.y, sums[1]);
    sums[2] = fma(terms.force_over_distance, apart.z, sums[2]);
  };
  if (!pairs.accumulate(sums, add_force)) return;

  Vec3 force{sums[0], sums[1], sums[2]};
  Mover mover(motion, plan, pairs.atom());
  mover.add_baths(force);
  if (plan.ends) mover.kick(force);
  if (plan.begins_next) {
    mover.kick(force);
    mover.drift<Site>(frame);
  } else {
    motion.forces[pairs.atom()] = force;
  }
  mover.store();
}

template <class Site>
__global__ void scale_step(BoxFrame frame, Motion motion, StepPlan plan) {
  const int atom = thread_index();
  if (is_held_back(motion.signals, plan.step) || atom >= motion.atoms.count) return;
  Mover mover(motion, plan, atom);
  mover.scale_by_chains();
  if (plan.begins_next) {
    mover.kick(motion.forces[atom]);
    mover.drift<Site>(frame);
  }
  mover.store();
}

__global__ void adjust_atoms(AtomsView atoms, Groups group, double scale, Vec3 shift) {
  const int atom = thread_index();
  if (atom >= atoms.count || !(atoms.kinds[atom].groups & group)) return;
  atoms.velocities[atom] = plus_scaled(shift, scale, atoms.velocities[atom]);
}

__device__ void update_acceleration(Chain& chain, int link, double kt) {
  const double* velocities = chain.state.velocities;
  const double excess =
      link == 0 ? chain.twice_kinetic - chain.freedoms * kt
                : chain.mass(link - 1, kt) * velocities[link - 1] * velocities[link - 1] - kt;
  chain.accelerations[link] = excess / chain.mass(link, kt);
}

/// Half a time step of a chain. Returns the factor for the atoms' velocities.
__device__ __noinline__ double advance_half(Chain& chain, double timestep, double progress) {
  const double kt = chain.thermal_energy.at(progress);
  const double span = timestep / 2 / chain.substeps;
  double* velocities = chain.state.velocities;
  auto push = [&](int link, double drag) {
    const double damping = exp(-span / 4 * velocities[link + 1]);
    velocities[link] =
        (velocities[link] * damping + span / 2 * chain.accelerations[link]) * drag * damping;
  };

  double scale = 1;
  update_acceleration(chain, 0, kt);
  for (int substep = 0; substep < chain.substeps; ++substep) {
    const double drag = 1 - 2 * span * chain.drag / chain.period;
    for (int link = chain.links - 1; link >= 0; --link) push(link, drag);
    const double factor = exp(-span * velocities[0]);
    scale *= factor;
    chain.twice_kinetic *= factor * factor;
    for (int link = 0; link < chain.links; ++link) {
      chain.state.positions[link] += span * velocities[link];
      update_acceleration(chain, link, kt);
      push(link, 1);
    }
  }
  return scale;
}

/// One block of one thread for each chain.
__global__ void chain_step(Chain* chains, const Signals* signals, double timestep, StepPlan plan) {
  if (signals->stale_step[plan.step & 1]) return;
  Chain& chain = chains[blockIdx.x];
  if (plan.ends || !plan.begins_next) chain.twice_kinetic = chain.measured;
  if (!plan.ends && !plan.begins_next) {
    for (int link = 1; link < chain.links; ++link) {
      update_acceleration(chain, link, chain.thermal_energy.at(plan.progress));
    }
  }
  chain.end_scale = plan.ends ? advance_half(chain, timestep, plan.progress) : 1;
  chain.beginning_scale = plan.begins_next ? advance_half(chain, timestep, plan.next_progress) : 1;
}

}  // namespace

void find_forces_and_move(const PairsView& view, const Motion& motion, const StepPlan& plan) {
  with_pairs(view, [&](auto pairs, auto potential) {
    launch_pairs(force_step<decltype(pairs), decltype(potential)>, pairs, potential,
                 BoxFrame(view.sites.box), motion, plan);
  });
}

void scale_and_move(const SitesView& view, const Motion& motion, const StepPlan& plan) {
  with_sites(view, [&](auto sites) {
    launch_over(sites.owned, scale_step<typename decltype(sites)::Site>, BoxFrame(view.box), motion,
                plan);
  });
}

void advance_chains(const Motion& motion, const StepPlan& plan) {
  if (motion.chain_count == 0) return;
  app::launch(chain_step, motion.chain_count, 1, motion.chains, motion.signals, motion.timestep,
              plan);
}

void adjust_velocities(const AtomsView& atoms, Groups group, double scale, Vec3 shift) {
  launch_over(atoms.count, adjust_atoms, atoms, group, scale, shift);
}

}  // namespace md
