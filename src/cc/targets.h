// The compute capabilities that Heddle compiles for, and nvcc's ways of naming them.
#pragma once

#include <array>
#include <string>

#include "cc/options.h"

namespace heddle::cc {

/// Any other target is replaced by the highest of these below it, or else by the first.
inline constexpr std::array<unsigned, 6> kTargets = {75, 80, 86, 87, 89, 90};

/// The PTX ISA that `heddle cc` writes, as LLVM's feature. NVIDIA's drivers read it since 12.5.
inline constexpr const char* kPtxFeature = "+ptx85";

// The flags -arch, -gencode and -code. Each throws a UserError for a malformed value.
void add_architecture(Options& options, const std::string& name);
void add_code_specification(Options& options, const std::string& specification);
void check_code_names(Options& options, const std::string& names);

/// Replaces the requested targets by supported ones, with a warning.
void settle_targets(Options& options);

}  // namespace heddle::cc
