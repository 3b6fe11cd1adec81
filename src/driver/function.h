#pragma once

#include "driver/object.h"
#include "engine/module.h"

namespace heddle::driver {

struct Function : ObjectWith<CUfunction> {
  CUmodule module = nullptr;
  std::shared_ptr<engine::Module> code;
  engine::Kernel* kernel = nullptr;

  int max_dynamic_shared_bytes = 0;
  int shared_carveout = -1;

  /// For cuLaunchGrid.
  struct NextLaunch {
    Dim3 block_size = {1, 1, 1};
    unsigned shared_bytes = 0;
    size_t parameter_bytes = 0;
    std::vector<std::byte> parameters;
  } next_launch;

  const engine::KernelInfo& info() const { return engine::kernel_info(*kernel); }
};

/// Checks the function's context.
Function& find_function(CUfunction handle);

/// How many such blocks fit on one of an H100's multiprocessors, registers aside.
int resident_blocks(const Function& function, size_t block_threads, size_t dynamic_shared_bytes);

}  // namespace heddle::driver
