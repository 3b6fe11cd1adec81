// Launches with one thread for each item.
#pragma once

#include "common/launch.cuh"

namespace md {

using app::divide_up;
using app::thread_index;

constexpr int kBlockThreads = 128;

template <class... Parameters, class... Arguments>
void launch_over(int items, void (*kernel)(Parameters...), const Arguments&... arguments) {
  if (items == 0) return;
  app::launch(kernel, divide_up(items, kBlockThreads), kBlockThreads, arguments...);
}

}  // namespace md
