#pragma once

#include "check/stream_order.h"

namespace heddle::check {

/// Runs all the checks on a grid.
std::unique_ptr<events::GridObserver> check_grid(const events::GridInfo& info,
                                                 std::shared_ptr<const Operation> operation);

/// A finding has explained why a launch was stopped, so the errors that follow are no news.
bool has_explained_fault();

}  // namespace heddle::check
