#pragma once

#include <fmt/core.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <span>
#include <vector>

#include "engine/memory.h"
#include "engine/queue.h"

namespace heddle::engine {

/// Runs kernels that are written as PTX bodies. A body starts with %a and %b holding the two
/// arguments, %t the thread's index, %k the block's, %g the global index, and %mine = %a + 4 %g.
/// It may use %r0-9, %d0-9, %f0-9 and %p0-9, and 64 words of `shared`.
class KernelFixture : public testing::Test {
 protected:
  ~KernelFixture() override {
    queue.mark().wait();
    for (const void* allocation : allocations_) deallocate(allocation);
  }

  Kernel& load(std::string_view body, std::string_view declarations = "") {
    modules_.push_back(Module::load(fmt::format(R"(
      .version 8.5
      .target sm_90
      .address_size 64
      .file 1 "test.cu"
      {}
      .visible .entry test(.param .u64 a, .param .u64 b) {{
        .reg .b32 %t, %k, %g, %r<10>;
        .reg .b64 %a, %b, %mine, %d<10>;
        .reg .f32 %f<10>;
        .reg .pred %p<10>;
        .shared .align 4 .b32 shared[64];
        .loc 1 1 0
        ld.param.u64 %a, [a];
        ld.param.u64 %b, [b];
        mov.u32 %t, %tid.x;
        mov.u32 %k, %ctaid.x;
        mov.u32 %g, %ntid.x;
        mad.lo.u32 %g, %g, %k, %t;
        mad.wide.u32 %mine, %g, 4, %a;
        {}
        ret;
      }})",
                                                declarations, body)));
    return *modules_.back()->find_kernel("test");
  }

  template <class T = uint32_t>
  std::span<T> zeros(size_t count) {
    std::span<T> values(reinterpret_cast<T*>(allocate(count * sizeof(T), 1)), count);
    allocations_.push_back(static_cast<void*>(values.data()));
    std::ranges::fill(values, T{});
    return values;
  }

  static void launch(Queue& target, Kernel& kernel, uint32_t blocks, uint32_t threads,
                     const void* a, const void* b = nullptr) {
    std::array arguments = {a, b};
    target.launch(kernel, {.grid_size = {blocks, 1, 1},
                           .block_size = {threads, 1, 1},
                           .parameters = std::as_bytes(std::span(arguments))});
  }

  /// Gives the fault, if there is one.
  std::optional<Fault> run(Kernel& kernel, uint32_t blocks, uint32_t threads, const void* a,
                           const void* b = nullptr) {
    launch(queue, kernel, blocks, threads, a, b);
    queue.mark().wait();
    return domain->fault();
  }

  /// Expects `expected(%g)` in each thread's word.
  template <class Expected>
  void expect_results(Kernel& kernel, uint32_t blocks, uint32_t threads, Expected expected) {
    std::span<uint32_t> words = zeros(blocks * threads);
    ASSERT_EQ(run(kernel, blocks, threads, words.data()), std::nullopt);
    for (uint32_t i = 0; i < words.size(); ++i) ASSERT_EQ(words[i], expected(i)) << "thread " << i;
  }

  std::shared_ptr<FaultDomain> domain = std::make_shared<FaultDomain>();
  Queue queue{domain};

 private:
  std::vector<std::shared_ptr<Module>> modules_;
  std::vector<const void*> allocations_;
};

}  // namespace heddle::engine
