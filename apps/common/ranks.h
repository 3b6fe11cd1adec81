// The processes that share a run: those of a launcher such as mpirun, or else this one alone.
#pragma once

namespace app {

/// MPI runs for as long as this lives. An application derives from it, and adds what its ranks say
/// to each other.
class Ranks {
 public:
  /// Starts MPI only under a launcher, since that takes a third of a second.
  Ranks();
  Ranks(const Ranks&) = delete;
  Ranks& operator=(const Ranks&) = delete;
  ~Ranks();

  int rank() const { return rank_; }
  int size() const { return size_; }
  bool is_root() const { return rank_ == 0; }
  int size_on_host() const { return size_on_host_; }

  /// Deals the host's devices out to its ranks.
  void choose_device() const;

 private:
  int rank_ = 0, size_ = 1, rank_on_host_ = 0, size_on_host_ = 1;
};

}  // namespace app
