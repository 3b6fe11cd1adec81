#include "md/engine/halo.h"

#include <algorithm>

namespace md {

void Halo::plan(const std::vector<Vec3>& positions, const Partition& partition,
                const CellGrid& grid) {
  std::vector<int> atoms;
  std::vector<Vec3> sent;
  sent_counts_.assign(ranks_.size(), 0);
  for (int rank = 0; rank < ranks_.size(); ++rank) {
    if (!partition.are_neighbors(rank, ranks_.rank(), grid.radius)) continue;
    for (size_t atom = 0; atom < positions.size(); ++atom) {
      if (!partition.is_near(positions[atom], rank, grid.radius)) continue;
      atoms.push_back(atom);
      sent.push_back(positions[atom]);
      ++sent_counts_[rank];
    }
  }
  sent_size_ = atoms.size();
  make_room(sent_atoms_, atoms.size());
  sent_atoms_.upload(atoms);

  received_counts_ = ranks_.exchange_counts(sent_counts_);
  const std::vector<Vec3> received = ranks_.exchange(sent, sent_counts_);
  size_ = received.size();
  make_room(positions_, received.size());
  positions_.upload(received);
  bins_.sort(grid, positions_.data(), nullptr, size_);
}

void Halo::refresh(const SitesView& sites) {
  const size_t bytes = site_bytes(sites.precision);
  make_room(staged_, std::max(sent_size_, size_) * bytes);
  gather_sites(sites.precision, sites.data, sent_atoms_.data(), sent_size_, staged_.data());
  received_.resize(size_ * bytes);
  ranks_.exchange(bytes, staged_.download(sent_size_ * bytes).data(), sent_counts_,
                  received_.data(), received_counts_);
  staged_.upload(received_);
  gather_sites(sites.precision, staged_.data(), bins_.order(), size_,
               static_cast<std::byte*>(sites.data) + sites.owned * bytes);
}

}  // namespace md
