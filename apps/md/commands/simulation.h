// Everything that the commands of a script act on.
#pragma once

#include <chrono>
#include <functional>
#include <map>
#include <memory>
#include <string>

#include "md/commands/dump.h"
#include "md/commands/source.h"
#include "md/commands/thermo.h"
#include "md/engine/dynamics.h"
#include "md/io/log.h"
#include "md/model/geometry.h"
#include "md/script/variables.h"

namespace md {

/// One pass through a script, across any `clear`.
///
/// A script is first rehearsed: all is done but moving atoms and writing files, so that a mistake
/// on its last line is found before a long run on its first. What a run would have measured must
/// be guessed. After a guess, only errors that no value could explain count.
struct Session {
  Session(const Ranks& ranks, EngineOptions options, bool is_rehearsal, const std::string& screen,
          const std::string& log_file)
      : ranks(ranks),
        options(options),
        is_rehearsal(is_rehearsal),
        files(ranks, is_rehearsal),
        log(files, screen, log_file) {}

  void rely_on_measurement() { has_guessed |= is_rehearsal; }
  /// On their positions or velocities, which a rehearsed run leaves as they were.
  void rely_on_atoms() { has_guessed |= is_rehearsal && has_run; }

  const Ranks& ranks;
  EngineOptions options;
  bool is_rehearsal;
  bool has_guessed = false, has_run = false;
  bool shows_progress = true;
  Files files;
  Log log;
  Variables variables;
};

/// The present run, or the last.
struct RunClock {
  double seconds() const {
    if (!is_running) return 0;
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - started).count();
  }

  bool is_running = false;  ///< From the end of the set-up on.
  int64_t first = 0, last = 0;
  RunSpan span;
  std::chrono::steady_clock::time_point started;
};

struct RestartSchedule {
  int64_t every = 0;
  std::vector<std::string> files;  ///< They take turns.
  size_t written = 0;
};

class Simulation final : public Scope {
 public:
  explicit Simulation(Session& session);

  void require_box() const;
  void require_no_box() const;
  const Region& region(const std::string& id) const;
  /// Reads `units box` or `units lattice`, less its first word, as the size of a unit.
  Vec3 parse_units(Arguments& arguments) const;

  /// Fails, with the cause, unless the simulation could run.
  EngineSettings prepare_engine();
  /// The atoms on the device. They are put there if they are not yet.
  Dynamics& dynamics();
  bool has_dynamics() const { return dynamics_ != nullptr; }
  /// To be called before anything changes that the device holds.
  void drop_dynamics();
  /// To be called after the atoms on the device have changed.
  void note_change() { ++revision_; }
  int64_t revision() const { return revision_; }

  /// `system`, with its atoms brought up to date from the device.
  const System& current();
  Tensor twice_kinetic(Groups group);

  std::vector<double> take_saved_state(const Label& label);
  void write_restart(const std::string& path);

  /// The compute or fix that a name such as `c_msd` stands for.
  Source& source(const std::string& name);
  /// Parses `c_ID[2]`, `f_ID` or `v_name`. `[*]` ranges over a vector, or else over columns.
  std::vector<Reference> parse_references(const std::string& word, bool means_columns);
  bool is_extensive(const Reference& reference);
  /// A whole vector, or a column of an array.
  const std::vector<double>& column(const Reference& reference, bool per_atom);
  /// In a rehearsal, tries what a run would evaluate.
  void rehearse(const std::function<void()>& evaluate);

  double value(const Reference& reference) override;
  double group_function(const std::string& function,
                        const std::vector<std::string>& arguments) override;
  double progress() override { return clock.span.progress(system.step); }

  Session& session;
  System system;  ///< During a run, positions and velocities lag behind: see `current`.
  Lattice lattice;
  std::map<std::string, Region> regions;
  NeighborSettings neighbors{.skin = system.units->skin};
  Int3 rank_grid{};
  Registry<Compute> computes{"compute"};
  Registry<Fix> fixes{"fix"};
  Registry<Dump> dumps{"dump"};
  Thermo thermo;
  RestartSchedule restarts[2];  ///< As in LAMMPS, one for a single name and one for a pair.
  RunClock clock;

 private:
  std::unique_ptr<Dynamics> dynamics_;
  int64_t revision_ = 0, downloaded_revision_ = 0;
};

std::string to_string(const Reference& reference);

}  // namespace md
