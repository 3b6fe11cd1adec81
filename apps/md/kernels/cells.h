// Sorting atoms into cells, and finding neighbours in them.
#pragma once

#include "common/device_array.h"
#include "md/kernels/views.h"

namespace md {

/// Cells form rows along x. A row is as wide as the search radius, or wider, and its cells are
/// thin slices: so an atom's candidates are one short run of consecutive atoms in each of 9 rows.
struct CellGrid {
  CellGrid(const Box& box, double radius, size_t atoms);

  int cells() const { return counts.x * counts.y * counts.z; }

  Box box;
  double radius;
  Int3 counts;
};

/// A counting sort of atoms by cell.
class CellBins {
 public:
  /// Within a cell, atoms are ordered by id, or by their present order if `identities` is null.
  /// So the result does not depend on how threads are scheduled.
  void sort(const CellGrid& grid, const Vec3* positions, const Identity* identities, int count);

  /// For each place in the sorted order, where its atom is now.
  const int* order() const { return order_.data(); }
  /// For each cell, and one more, its first place in the sorted order.
  const int* starts() const { return starts_.data(); }

 private:
  app::DeviceArray<int> cells_, tickets_, unordered_, order_, counts_, chunk_totals_, starts_;
};

void wrap_into_box(const AtomsView& atoms, const Box& box);

/// Copies `from` to `to` in the given order. The anchors get a copy of the positions.
void reorder_atoms(const AtomsView& from, const int* order, const AtomsView& to, Vec3* anchors);

/// Makes the sites of the rank's own atoms from their positions.
void place_sites(const AtomsView& atoms, const SitesView& sites);

/// to[k] = from[order[k]]
void gather_sites(Precision precision, const void* from, const int* order, int count, void* to);

/// Fills `pairs.list`. `halo_starts` may be null. If a list does not fit, `signals` says how long
/// the longest is.
void list_neighbors(const PairsView& pairs, const CellGrid& grid, const int* starts,
                    const int* halo_starts, Signals* signals);

/// Makes room for at least `size` elements, with some to spare. The contents are lost.
template <class T>
void make_room(app::DeviceArray<T>& array, size_t size) {
  if (array.size() >= size) return;
  array = {};  // Before the new one is allocated.
  array = app::DeviceArray<T>(size + size / 16);
}

}  // namespace md
