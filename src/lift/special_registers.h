#pragma once

#include "lift/expr.h"
#include "ptx/module.h"

namespace heddle::lift {

/// `name` is such as `%tid.x`. Throws a UserError if it is not supported.
Expr read_special_register(std::string_view name, const ptx::Kernel& kernel);

/// The thread's number within its block.
Expr linear_thread_index();

}  // namespace heddle::lift
