// The `run` command: it advances from one step that has something to report to the next.

#include <cmath>
#include <cstdio>

#include "common/device.h"
#include "md/commands/commands.h"

namespace md {
namespace {

/// Why an atom feels an enormous force: what is next to it, and what to do about that.
std::string explain_surroundings(const System& system, const Atom& victim) {
  const Atom* nearest = nullptr;
  double distance = INFINITY;
  for (const Atom& atom : system.atoms) {
    const Vec3 apart = system.box.nearest_image(atom.position - victim.position);
    if (&atom == &victim || dot(apart, apart) >= distance * distance) continue;
    distance = std::sqrt(dot(apart, apart));
    nearest = &atom;
  }
  // At 0.7 sigma a pair's energy is 250 epsilon, which no ordinary collision reaches.
  if (!nearest ||
      distance >
          0.7 * system.checked_pair_style().between(victim.kind.type, nearest->kind.type).sigma) {
    return formatted(
        "its speed is {:.3g}, so the time step is too long, or atoms overlapped at the start",
        std::sqrt(dot(victim.velocity, victim.velocity)));
  }
  return formatted(
      "it overlaps atom {}, at a distance of {:.3g}. If they started so, move them apart or relax "
      "them with fix nve/limit; if they collided, shorten the time step",
      nearest->identity.id, distance);
}

void require_finite_energy(Simulation& simulation) {
  Dynamics& dynamics = simulation.dynamics();
  const PairTally total = dynamics.total_pair_tally();
  auto is_finite = [](const PairTally& tally) {
    return std::isfinite(tally.energy + tally.virial[0]);
  };
  if (is_finite(total)) return;
  const std::vector<PairTally> tallies = dynamics.pair_tallies();
  const System& system = simulation.current();
  const size_t row = std::ranges::find_if_not(tallies, is_finite) - tallies.begin();
  const Atom& victim = system.atoms[std::min(row, tallies.size() - 1)];
  fail("the energy of atom {} is infinite: {}", victim.identity.id,
       explain_surroundings(system, victim));
}

[[noreturn]] void report_runaway(Simulation& simulation, const RunawayAtom& runaway) {
  simulation.note_change();
  const System& system = simulation.current();
  const Atom& victim = *std::ranges::find(system.atoms, runaway.id,
                                          [](const Atom& atom) { return atom.identity.id; });
  fail("atom {} is lost at step {}, in which it would move farther than the cutoff: {}", runaway.id,
       runaway.step, explain_surroundings(system, victim));
}

/// A line on the standard error every ten seconds, where it leaves the thermo table whole.
class Progress {
 public:
  explicit Progress(const Simulation& simulation) : simulation_(simulation) {}

  void operator()(int64_t step) {
    const RunClock& clock = simulation_.clock;
    const double seconds = clock.seconds(), done = step - clock.first;
    if (seconds < next_report_ || done <= 0) return;
    next_report_ = seconds + kInterval;
    if (!simulation_.session.shows_progress || !simulation_.session.ranks.is_root()) return;
    const auto left = int64_t(seconds * (clock.last - step) / done);
    const std::string line = formatted(
        "heddle-md: step {} of {} ({:.0f}%), {:.3g} atom-steps/s, {}:{:02}:{:02} left\n", step,
        clock.last, 100 * done / (clock.last - clock.first),
        done * simulation_.system.atoms.size() / seconds, left / 3600, left / 60 % 60, left % 60);
    std::fputs(line.c_str(), stderr);
  }

 private:
  static constexpr double kInterval = 10;

  const Simulation& simulation_;
  double next_report_ = kInterval;
};

int64_t next_event(const Simulation& simulation) {
  const int64_t step = simulation.system.step + 1;
  int64_t next = std::min(simulation.clock.last, first_multiple(step, simulation.thermo.every));
  for (const auto& fix : simulation.fixes) next = std::min(next, fix->next_action(step));
  for (const auto& dump : simulation.dumps) next = std::min(next, dump->next_snapshot(step));
  for (const auto& restart : simulation.restarts)
    next = std::min(next, first_multiple(step, restart.every));
  return next;
}

bool is_due(int64_t step, int64_t every) { return first_multiple(step, every) == step; }

void act_and_dump(Simulation& simulation) {
  const int64_t step = simulation.system.step;
  for (const auto& fix : simulation.fixes) {
    if (step == simulation.clock.first && !fix->only_observes()) continue;
    if (fix->next_action(step) == step) fix->act(simulation);
  }
  for (const auto& dump : simulation.dumps) {
    if (dump->next_snapshot(step) == step) dump->write(simulation);
  }
}

void advance_to_next_event(Simulation& simulation, Progress& progress) {
  const int64_t step = next_event(simulation);
  auto restarts_now = [&](const RestartSchedule& restart) { return is_due(step, restart.every); };
  try {
    simulation.dynamics().advance(step, std::ranges::any_of(simulation.restarts, restarts_now),
                                  std::ref(progress));
  } catch (const RunawayAtom& runaway) {
    report_runaway(simulation, runaway);
  }
  simulation.system.step = step;
  simulation.note_change();

  act_and_dump(simulation);
  for (RestartSchedule& restart : simulation.restarts) {
    if (restarts_now(restart))
      simulation.write_restart(restart.files[restart.written++ % restart.files.size()]);
  }
  if (step == simulation.clock.last || is_due(step, simulation.thermo.every)) {
    simulation.thermo.write_row(simulation);
  }
}

void describe_setup(Simulation& simulation) {
  const Subdomain& subdomain = simulation.dynamics().subdomain();
  const Int3 grid = subdomain.rank_grid();
  simulation.session.log.line(
      "Running on {}: {} precision, {}, {} by {} by {} ranks", app::device_name(),
      subdomain.precision() == Precision::Mixed ? "mixed" : "double",
      subdomain.uses_lists() ? "neighbor lists" : "all pairs", grid.x, grid.y, grid.z);
}

/// Tools that read LAMMPS's logs find the thermo table by this line, and its end by "Loop time".
void describe_memory(Simulation& simulation) {
  const std::vector<double> sizes = simulation.session.ranks.concatenate(
      std::vector{simulation.dynamics().subdomain().device_bytes() / double(1 << 20)});
  simulation.session.log.line(
      "Per MPI rank memory allocation (min/avg/max) = {:.4} | {:.4} | {:.4} Mbytes",
      std::ranges::min(sizes), std::reduce(sizes.begin(), sizes.end()) / sizes.size(),
      std::ranges::max(sizes));
}

void summarize(Simulation& simulation, double seconds, bool in_full) {
  Log& log = simulation.session.log;
  const System& system = simulation.system;
  const int64_t steps = simulation.clock.last - simulation.clock.first;
  log.line("Loop time of {:.6g} on {} procs for {} steps with {} atoms\n", seconds,
           simulation.session.ranks.size(), steps, system.atoms.size());
  if (!in_full || steps == 0) return;
  const double rate = steps / seconds, per_day = rate * system.timestep * 86400;
  const double nanoseconds = per_day * system.units->nanoseconds;
  log.line("Performance: {}, {:.3f} timesteps/s, {:.3f} Matom-step/s",
           system.units->are_reduced()
               ? formatted("{:.3f} tau/day", per_day)
               : formatted("{:.3f} ns/day, {:.3f} hours/ns", nanoseconds, 24 / nanoseconds),
           rate, rate * system.atoms.size() / 1e6);
  log.line("Neighbor list builds = {}", simulation.dynamics().rebuilds());
  if (simulation.neighbors.check) {
    log.line("Dangerous builds = {}", simulation.dynamics().dangerous_rebuilds());
  } else {
    log.line("Dangerous builds not checked");
  }
}

/// Sets the clock. Returns whether a full summary is wanted.
bool parse_run(Simulation& simulation, Arguments& arguments) {
  const int64_t first = simulation.system.step,
                count = arguments.integer("the number of steps", 0, kLastStep);
  int64_t last = first + count;
  std::optional<int64_t> start, stop;
  bool summarizes = true;
  while (!arguments.empty()) {
    if (arguments.take("upto")) {
      last = count;
    } else if (arguments.take("start")) {
      start = arguments.integer("start", 0, first);
    } else if (arguments.take("stop")) {
      stop = arguments.integer("stop", 0, kLastStep);
    } else if (arguments.take("pre")) {
      arguments.yes_or_no("pre");  // Leaving out the set-up would only save time.
    } else if (arguments.take("post")) {
      summarizes = arguments.yes_or_no("post");
    } else {
      arguments.unsupported();
    }
  }
  if (last < first || last > kLastStep) fail("step {} cannot be reached from step {}", last, first);
  if (stop.value_or(last) < last) fail("`stop` comes before the end of the run");
  simulation.clock = {
      .first = first, .last = last, .span = {start.value_or(first), stop.value_or(last)}};
  return summarizes;
}

void run(Simulation& simulation, Arguments& arguments) {
  Session& session = simulation.session;
  RunClock& clock = simulation.clock;
  const bool summarizes = parse_run(simulation, arguments);
  session.has_run = true;
  simulation.system.saved_states.clear();
  if (session.is_rehearsal) {
    simulation.thermo.rehearse(simulation);
    for (const auto& dump : simulation.dumps) dump->prepare(simulation);
    simulation.prepare_engine();
    simulation.system.step = clock.last;
    return;
  }

  describe_setup(simulation);
  if (!simulation.dynamics().moves_atoms() && clock.last > clock.first) {
    session.log.line("WARNING: no fix integrates in time, so the atoms will not move");
  }
  require_finite_energy(simulation);
  act_and_dump(simulation);
  describe_memory(simulation);
  simulation.thermo.write_header(simulation);
  simulation.thermo.write_row(simulation);

  clock.started = std::chrono::steady_clock::now();
  clock.is_running = true;
  Progress progress(simulation);
  while (simulation.system.step < clock.last) advance_to_next_event(simulation, progress);
  summarize(simulation, clock.seconds(), summarizes);
  clock.is_running = false;
  for (const auto& fix : simulation.fixes) fix->end_run(simulation);
}

}  // namespace

std::vector<Command> run_commands() { return {{"run", run}}; }

}  // namespace md
