// What a run has shown. Each process records its own, and `heddle profile` adds them up.
#pragma once

#include <compare>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "events/host_events.h"
#include "profile/counts.h"
#include "profile/warp_request.h"

namespace heddle::profile {

/// Tells the processes to count a program's own PTX, and not code that is optimized like nvcc's.
inline constexpr const char* kAsBuiltVariable = "HEDDLE_PROFILE_AS_BUILT";

/// Line 0 is code without line information.
struct SourceLine {
  std::string file;
  uint32_t line = 0;

  auto operator<=>(const SourceLine&) const = default;
};

/// A request, kept to show what goes wrong.
struct Sample {
  WarpRequest request;
  Cost cost;
  Dim3 block = {};
  uint32_t warp = 0;

  /// The most wasteful wins, and then the earliest, so that runs agree.
  void keep_worse(const Sample& other);
};

struct LineProfile {
  Counts counts;
  /// For each kind of access that has cost more than it need have.
  std::map<Access, Sample> samples;

  LineProfile& operator+=(const LineProfile& other);
};

struct LaunchShape {
  Dim3 grid = {};
  Dim3 block = {};
  uint32_t shared_bytes = 0;  ///< Static and dynamic.

  auto operator<=>(const LaunchShape&) const = default;
};

struct Launches {
  uint64_t count = 0;
  Counts counts;
  /// The sectors that each launch has read, and those it has written, each counted once.
  uint64_t distinct_bytes = 0;

  Launches& operator+=(const Launches& other);
};

struct KernelProfile {
  std::string name;  ///< Demangled.
  SourceLine source;
  uint64_t local_bytes = 0;
  std::map<LaunchShape, Launches> launches;
  std::map<SourceLine, LineProfile> lines;

  Launches total() const;
};

/// Why a step could be left out.
enum class Needless : uint8_t {
  No,
  SameData,        ///< A copy whose two sides were equal already, through an earlier copy.
  NeverRead,       ///< A copy to the device that was overwritten or freed unread.
  NothingPending,  ///< A wait when the host had waited for all that work before.
  AlreadyOrdered,  ///< A wait before work that its stream would have kept in order anyway.
};

/// One call of the host's.
struct Step {
  enum class Kind : uint8_t { Launch, Copy, Fill, HostCall, StreamWait, HostWait };
  static constexpr size_t kNoKernel = SIZE_MAX;

  Kind kind = Kind::Launch;
  SourceLine source;
  events::StreamPoint point;  ///< A HostWait has none.
  Needless needless = Needless::No;
  /// It uses memory that the host can see, or runs the host's code.
  bool involves_host = false;

  size_t kernel = kNoKernel;  ///< An index into Recording::kernels.
  LaunchShape shape;

  uint64_t bytes = 0;
  events::MemoryKind from = events::MemoryKind::Device;
  events::MemoryKind to = events::MemoryKind::Device;

  std::vector<events::StreamPoint> awaited;
  /// The wait is part of another call, such as cudaMemcpy or cudaFree.
  bool is_implicit = false;

  /// "host-to-device" or the like.
  std::string_view direction() const;
  bool is_pageable() const;
};

/// One process's calls, in order.
struct Timeline {
  std::string program;
  std::vector<Step> steps;
  uint64_t omitted_steps = 0;
};

struct Recording {
  /// In the order of their first launches.
  std::vector<KernelProfile> kernels;
  std::vector<Timeline> timelines;

  /// Adds to the kernel of that name, and gives its index.
  size_t add(const KernelProfile& kernel);
  void add(Recording other);

  std::string write() const;
  /// Throws a UserError.
  static Recording read(std::string_view bytes);
};

}  // namespace heddle::profile
