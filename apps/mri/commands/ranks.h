// The processes that share out a series: those of mpirun, or else this one alone.
#pragma once

#include <exception>
#include <functional>
#include <span>

#include "mri/complex.h"

namespace mri {

/// Another rank has failed, and tells the user why.
struct FailedElsewhere : std::exception {};

class Ranks {
 public:
  /// Starts MPI only under a launcher, since that takes longer than most reconstructions.
  Ranks();
  Ranks(const Ranks&) = delete;
  Ranks& operator=(const Ranks&) = delete;
  ~Ranks();

  int index() const { return index_; }
  int count() const { return count_; }
  bool is_first() const { return index_ == 0; }
  int index_on_host() const { return index_on_host_; }
  int count_on_host() const { return count_on_host_; }

  /// Every rank calls it. If `work` throws on some, it throws on all, so that none waits forever.
  void together(const std::function<void()>& work) const;

  /// Every rank calls it. The first gets the parts of the first `senders` ranks, in order.
  void gather(std::span<const Complex> part, int senders, Complex* whole) const;

 private:
  int index_ = 0, count_ = 1, index_on_host_ = 0, count_on_host_ = 1;
};

}  // namespace mri
