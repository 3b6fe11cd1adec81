// A rank's atoms on its device, with their halo and their neighbour lists.
#pragma once

#include <array>
#include <cstddef>
#include <vector>

#include "md/engine/halo.h"
#include "md/engine/settings.h"
#include "md/model/system.h"

namespace md {

/// The longest distance at which pairs matter. Fails, with the cause, if the system cannot run.
double checked_pair_range(const System& system, const Demands& demands);

class Subdomain {
 public:
  /// The atoms of `system` are in the box. Call `rebuild` before anything else.
  Subdomain(const System& system, const EngineSettings& settings, const Ranks& ranks);

  /// Wraps the atoms, hands on those that have left the brick, sorts the rest and lists their
  /// neighbours. It clears the stale steps of `signals`.
  void rebuild(int64_t step, Signals* signals);
  void refresh_halo(int64_t step);

  AtomsView atoms() { return arrays_[0].view(count_); }
  Vec3* anchors() { return anchors_.data(); }
  /// Even and odd steps have their own sites, since a step reads one set as it writes the next.
  SitesView sites(int64_t step);
  PairsView pairs(int64_t step);

  std::vector<Atom> download() const { return arrays_[0].download(count_); }
  std::vector<Identity> identities() const { return arrays_[0].identities.download(count_); }

  bool uses_lists() const { return uses_lists_; }
  Precision precision() const { return precision_; }
  double pair_range() const { return range_; }
  Int3 rank_grid() const { return partition_.grid(); }
  size_t device_bytes() const;

 private:
  struct AtomArrays {
    void make_room_for(size_t count);
    AtomsView view(int count);
    void upload(const std::vector<Atom>& atoms);
    std::vector<Atom> download(int count) const;

    app::DeviceArray<Vec3> positions, velocities;
    app::DeviceArray<Kind> kinds;
    app::DeviceArray<Identity> identities;
  };

  void upload_potential(const System& system, const EngineSettings& settings);
  void migrate();
  void list_until_all_fit(int64_t step, Signals* signals);

  const Ranks& ranks_;
  double range_;
  CellGrid grid_;
  Partition partition_;
  Precision precision_;
  bool uses_lists_;

  int count_ = 0;
  std::array<AtomArrays, 2> arrays_;  ///< The second is what a sort copies into.
  app::DeviceArray<Vec3> anchors_;
  std::array<app::DeviceArray<std::byte>, 2> sites_;
  CellBins bins_;
  Halo halo_;

  int list_capacity_;
  app::DeviceArray<ListView::Four> fours_;
  app::DeviceArray<int> list_lengths_;

  PotentialView potential_{};
  app::DeviceArray<PairLaw<float>> single_laws_;
  app::DeviceArray<PairLaw<double>> double_laws_;
  app::DeviceArray<double> shifts_;
};

}  // namespace md
