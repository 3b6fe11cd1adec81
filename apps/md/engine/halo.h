// The copies that a rank keeps of other ranks' atoms near its brick. Sites are periodic by
// themselves, so an atom is sent to a rank at most once, and never shifted.
#pragma once

#include <cstddef>
#include <vector>

#include "md/engine/partition.h"
#include "md/engine/ranks.h"
#include "md/kernels/cells.h"

namespace md {

class Halo {
 public:
  explicit Halo(const Ranks& ranks) : ranks_(ranks) {}

  /// Settles who sends what until the next rebuild, given this rank's atoms in their final order.
  void plan(const std::vector<Vec3>& positions, const Partition& partition, const CellGrid& grid);
  /// Fills the sites after the rank's own, sorted by cell.
  void refresh(const SitesView& sites);

  int size() const { return size_; }
  const int* cell_starts() const { return bins_.starts(); }

 private:
  const Ranks& ranks_;
  int size_ = 0, sent_size_ = 0;
  std::vector<int> sent_counts_, received_counts_;
  app::DeviceArray<int> sent_atoms_;
  app::DeviceArray<Vec3> positions_;
  app::DeviceArray<std::byte> staged_;
  std::vector<std::byte> received_;
  CellBins bins_;
};

}  // namespace md
