#include "cc/targets.h"

#include <llvm/ADT/StringRef.h>

#include <algorithm>

#include "cc/flags.h"
#include "support/error.h"
#include "toolchain/devices.h"

namespace heddle::cc {
namespace {

/// The number in sm_86, compute_90a or lto_80.
unsigned parse_capability(const std::string& name) {
  llvm::StringRef rest = name;
  unsigned capability = 0;
  if ((rest.consume_front("sm_") || rest.consume_front("compute_") || rest.consume_front("lto_")) &&
      !rest.consumeInteger(10, capability) && capability >= 10 && capability < 1000 &&
      (rest.empty() || rest == "a" || rest == "f")) {
    return capability;
  }
  throw UserError("'{}' is not an architecture such as sm_80 or compute_80", name);
}

unsigned nearest_target(unsigned capability) {
  const auto* above = std::ranges::upper_bound(kTargets, capability);
  return above == kTargets.begin() ? kTargets.front() : *(above - 1);
}

}  // namespace

void add_architecture(Options& options, const std::string& name) {
  std::set<unsigned>& targets = options.device.targets;
  if (name == "all") {
    targets.insert(kTargets.begin(), kTargets.end());
  } else if (name == "all-major") {
    targets.insert({75, 80, 90});
  } else if (name == "native") {
    for (const toolchain::Device& device : toolchain::list_devices()) {
      targets.insert(nearest_target(device.capability));
    }
  } else {
    targets.insert(parse_capability(name));
  }
}

void add_code_specification(Options& options, const std::string& specification) {
  bool has_architecture = false;
  for (const std::string& item : split_words(specification, ",[] ")) {
    llvm::StringRef value = item;
    if (value.consume_front("arch=")) {
      options.device.targets.insert(parse_capability(value.str()));
      has_architecture = true;
    } else if (!value.consume_front("code=") || !value.empty()) {
      check_code_names(options, value.str());
    }
  }
  if (!has_architecture) throw UserError("expected arch=compute_NN,code=sm_NN");
}

void check_code_names(Options& /*options*/, const std::string& names) {
  for (const std::string& name : split_words(names, ",[] ")) parse_capability(name);
}

void settle_targets(Options& options) {
  std::set<unsigned> settled;
  for (unsigned requested : options.device.targets) {
    unsigned target = nearest_target(requested);
    settled.insert(target);
    if (target != requested && options.warns_of_targets) {
      options.warnings.push_back(
          fmt::format("compiling for compute_{} in place of compute_{}", target, requested));
    }
  }
  if (settled.empty()) settled.insert(kTargets.front());
  options.device.targets = std::move(settled);
}

}  // namespace heddle::cc
