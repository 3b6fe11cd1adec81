// How the ranks that share out a series fail together, and collect their frames.
#pragma once

#include <exception>
#include <functional>
#include <span>

#include "common/ranks.h"
#include "mri/complex.h"

namespace mri {

/// Another rank has failed, and tells the user why.
struct FailedElsewhere : std::exception {};

class Ranks : public app::Ranks {
 public:
  /// Every rank calls it. If `work` throws on some, it throws on all, so that none waits forever.
  void together(const std::function<void()>& work) const;

  /// Every rank calls it. The first gets the parts of the first `senders` ranks, in order.
  void gather(std::span<const Complex> part, int senders, Complex* whole) const;
};

}  // namespace mri
