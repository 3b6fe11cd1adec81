#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "container/call_chains.h"
#include "events/kernel_events.h"

namespace heddle::observe {

/// Leads from the lines of a module's PTX to the user's source.
class SourceMap {
 public:
  /// Keeps the module alive.
  explicit SourceMap(const events::KernelCode& code);

  /// The inlined calls behind a line, innermost first; container::user_frame picks the user's.
  /// One frame for PTX that has only `.loc`, and none for PTX without.
  container::CallChain find(uint32_t ptx_line) const;

 private:
  std::shared_ptr<const void> owner_;
  const ptx::Module& module_;
  container::CallChainTable chains_;
};

}  // namespace heddle::observe
