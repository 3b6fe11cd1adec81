#include <gmock/gmock.h>

#include <atomic>
#include <bit>
#include <cmath>
#include <limits>

#include "engine/device.h"
#include "engine/kernel_fixture.h"
#include "engine/loaded_module.h"
#include "support/error.h"

namespace heddle::engine {
namespace {

using KernelResults = KernelFixture;
using KernelProgress = KernelFixture;

TEST_F(KernelResults, EachThreadOfAGridRunsOnce) {
  Kernel& kernel = load(R"(
    mov.u32 %r0, %ctaid.z; mov.u32 %r1, %ctaid.y; mad.lo.u32 %r0, %r0, 5, %r1;
    mad.lo.u32 %r0, %r0, 7, %k;
    mov.u32 %r1, %tid.z; mad.lo.u32 %r0, %r0, 2, %r1;
    mov.u32 %r1, %tid.y; mad.lo.u32 %r0, %r0, 3, %r1;
    mad.lo.u32 %r0, %r0, 11, %t;
    mad.wide.u32 %d0, %r0, 4, %a;
    red.global.add.u32 [%d0], 1;)");
  std::span<uint32_t> counts = zeros(7 * 5 * 3 * 11 * 3 * 2);
  std::array<const void*, 2> arguments = {counts.data()};
  queue.launch(kernel, {.grid_size = {7, 5, 3},
                        .block_size = {11, 3, 2},
                        .parameters = std::as_bytes(std::span(arguments))});
  queue.mark().wait();
  EXPECT_EQ(std::ranges::count(counts, 1), std::ssize(counts));
}

TEST_F(KernelResults, ABarrierIgnoresThreadsThatHaveExited) {
  Kernel& kernel = load(R"(
    setp.ge.u32 %p0, %t, 40; @%p0 ret;
    mov.u32 %r0, shared; mad.lo.u32 %r1, %t, 4, %r0; st.shared.u32 [%r1], %g;
    bar.red.popc.u32 %r2, 0, !%p0;
    mad.lo.s32 %r1, %t, -4, %r0; ld.shared.u32 %r1, [%r1+156];
    mad.lo.u32 %r1, %r2, 1000, %r1;
    st.global.u32 [%mine], %r1;)");
  expect_results(kernel, 3, 100, [](uint32_t g) {
    return g % 100 < 40 ? 40'000 + g / 100 * 100 + 39 - g % 100 : 0;
  });
}

TEST_F(KernelResults, NamedBarriersJoinAProducerAndAConsumer) {
  Kernel& kernel = load(R"(
    and.b32 %r1, %t, 31; mov.u32 %r0, shared; mad.lo.u32 %r1, %r1, 4, %r0;
    setp.ge.u32 %p0, %t, 64; @%p0 bra produce;
    setp.ge.u32 %p0, %t, 32; @%p0 ret;
    bar.sync 1, 64;
    ld.shared.u32 %r2, [%r1]; st.global.u32 [%mine], %r2;
    ret;
  produce:
    st.shared.u32 [%r1], %t;
    bar.arrive 1, 64;)");
  expect_results(kernel, 1, 96, [](uint32_t t) { return t < 32 ? t + 64 : 0; });
}

TEST_F(KernelResults, AShuffleIsMetAtTwoPlaces) {
  Kernel& kernel = load(R"(
    and.b32 %r0, %t, 1; setp.eq.u32 %p0, %r0, 0; @%p0 bra even;
    add.u32 %r1, %t, 100; shfl.sync.bfly.b32 %r1, %r1, 1, 31, -1; st.global.u32 [%mine], %r1;
    ret;
  even:
    shfl.sync.bfly.b32 %r2, %t, 3, 31, -1; red.global.add.u32 [%mine], %r2;)");
  expect_results(kernel, 1, 64, [](uint32_t t) { return t % 2 == 1 ? t ^ 1 : (t ^ 3) + 100; });
}

TEST_F(KernelResults, VotesMatchesAndReductionsSpanAPartialWarp) {
  Kernel& kernel = load(R"(
    and.b32 %r0, %t, 1; setp.eq.u32 %p0, %r0, 1;
    vote.sync.ballot.b32 %r1, %p0, -1;
    match.any.sync.b32 %r2, %r0, -1;
    redux.sync.add.u32 %r3, %t, -1;
    xor.b32 %r1, %r1, %r2; add.u32 %r1, %r1, %r3; st.global.u32 [%mine], %r1;)");
  expect_results(kernel, 1, 36, [](uint32_t t) {
    uint32_t lanes = t < 32 ? ~0U : 0xf;
    return (t % 2 == 1 ? 0 : lanes) + (t < 32 ? 496 : 134);
  });
}

TEST_F(KernelResults, LanesReconvergeAfterALoop) {
  Kernel& kernel = load(R"(
    mov.u32 %r0, 0;
  again:
    activemask.b32 %r1;
    add.u32 %r0, %r0, 1; setp.le.u32 %p0, %r0, %t; @%p0 bra again;
    activemask.b32 %r2;
    xor.b32 %r1, %r1, %r2; st.global.u32 [%mine], %r1;)");
  expect_results(kernel, 1, 32, [](uint32_t t) { return (1U << t) - 1; });
}

TEST_F(KernelResults, VolatileAccessesRunInLockStep) {
  Kernel& kernel = load(R"(
    mov.u32 %r0, shared; mad.lo.u32 %r1, %t, 4, %r0; st.shared.u32 [%r1], %t;
    bar.sync 0;
    setp.ge.u32 %p0, %t, 32; @%p0 ret;
    mov.u32 %r2, 32;
  again:
    mad.lo.u32 %r3, %r2, 4, %r1;
    ld.volatile.shared.u32 %r4, [%r1]; ld.volatile.shared.u32 %r5, [%r3];
    add.u32 %r4, %r4, %r5; st.volatile.shared.u32 [%r1], %r4;
    shr.u32 %r2, %r2, 1; setp.ne.u32 %p0, %r2, 0; @%p0 bra again;
    ld.volatile.shared.u32 %r4, [%r0]; st.global.u32 [%mine], %r4;)");
  expect_results(kernel, 1, 64, [](uint32_t t) { return t < 32 ? 63U * 32 : 0; });
}

TEST_F(KernelResults, LocalArraysBelongToOneThread) {
  Kernel& kernel = load(R"(
    .local .align 4 .b32 table[8];
    mov.u64 %d0, table; mov.u64 %d1, %d0; mov.u32 %r0, 0;
  again:
    mul.lo.u32 %r1, %r0, %t; st.local.u32 [%d1], %r1;
    add.u64 %d1, %d1, 4; add.u32 %r0, %r0, 1; setp.lt.u32 %p0, %r0, 8; @%p0 bra again;
    bar.sync 0;
    and.b32 %r0, %t, 7; mad.wide.u32 %d1, %r0, 4, %d0;
    ld.local.u32 %r1, [%d1]; st.global.u32 [%mine], %r1;)");
  expect_results(kernel, 1, 70, [](uint32_t t) { return t % 8 * t; });
}

TEST_F(KernelResults, MallocGivesEachThreadItsOwnMemory) {
  Kernel& kernel = load(R"(
    call (%d0), malloc, (100);
    st.u32 [%d0+96], %g;
    bar.sync 0;
    ld.u32 %r0, [%d0+96]; st.global.u32 [%mine], %r0;
    call free, (%d0);)",
                        R"(.extern .func (.param .b64 p) malloc(.param .b64 n);
                           .extern .func free(.param .b64 p);)");
  expect_results(kernel, 4, 64, [](uint32_t g) { return g; });
  EXPECT_FALSE(set_limit(Limit::HeapBytes, 1 << 20));
  reset_device();
  EXPECT_TRUE(set_limit(Limit::HeapBytes, 1 << 20));
}

TEST_F(KernelResults, ReciprocalRootKeepsItsBoundAndItsSpecialCases) {
  Kernel& kernel = load(
      "ld.global.f32 %f0, [%mine]; rsqrt.approx.ftz.f32 %f0, %f0; "
      "st.global.f32 [%mine], %f0;");
  constexpr float kInfinity = std::numeric_limits<float>::infinity();
  std::vector<float> inputs = {0.0F, -0.0F, 1e-40F, kInfinity, -1.0F, NAN};
  size_t special = inputs.size();
  for (uint32_t bits = 0x00800000; inputs.size() < 65536; bits += 32003) {
    inputs.push_back(std::bit_cast<float>(bits));
  }
  std::span<float> values = zeros<float>(inputs.size());
  std::ranges::copy(inputs, values.begin());
  ASSERT_EQ(run(kernel, 256, 256, values.data()), std::nullopt);

  EXPECT_THAT(std::vector(values.begin(), values.begin() + special),
              testing::ElementsAre(kInfinity, -kInfinity, kInfinity, 0.0F, testing::IsNan(),
                                   testing::IsNan()));
  for (size_t i = special; i < inputs.size(); ++i) {
    ASSERT_LE(std::abs(values[i] * std::sqrt(double{inputs[i]}) - 1), std::exp2(-22.9))
        << inputs[i];
  }
}

TEST_F(KernelResults, RegisteredHostMemoryIsReachable) {
  Kernel& kernel = load("st.global.u32 [%mine], %g;");
  std::vector<uint32_t> host(100);
  ASSERT_TRUE(register_host_memory(host.data(), 400, 1));
  EXPECT_EQ(run(kernel, 2, 50, host.data()), std::nullopt);
  EXPECT_EQ(host.back(), 99);
  ASSERT_TRUE(unregister_host_memory(host.data()));
}

TEST_F(KernelResults, ManyBlockSizesShareOneVariant) {
  Kernel& kernel = load("st.global.u32 [%mine], %g;");
  for (uint32_t threads = 1; threads <= 40; ++threads) {
    expect_results(kernel, 2, threads, [](uint32_t g) { return g; });
  }
  EXPECT_EQ(&kernel.executable_for({.block_size = {500, 1, 1}}),
            &kernel.executable_for({.block_size = {600, 1, 1}}));
}

TEST_F(KernelResults, UnsupportedPtxIsRefusedAtLaunch) {
  Kernel& kernel = load("add.nonsense.u32 %r0, %t, 1;");
  EXPECT_THAT([&] { run(kernel, 1, 1, nullptr); },
              testing::ThrowsMessage<UserError>(testing::HasSubstr("add.nonsense.u32")));
}

TEST_F(KernelProgress, LanesTakeALockInTurn) {
  Kernel& kernel = load(R"(
  again:
    atom.global.cas.b32 %r0, [%a], 0, 1; setp.ne.u32 %p0, %r0, 0; @%p0 bra again;
    ld.volatile.global.u32 %r1, [%a+4]; add.u32 %r1, %r1, 1; st.volatile.global.u32 [%a+4], %r1;
    atom.global.exch.b32 %r0, [%a], 0;)");
  std::span<uint32_t> words = zeros(2);
  ASSERT_EQ(run(kernel, 4, 64, words.data()), std::nullopt);
  EXPECT_EQ(words[1], 256);
}

TEST_F(KernelProgress, EachThreadWaitsForTheNextAcrossWarpsAndBlocks) {
  Kernel& kernel = load(R"(
  again:
    ld.volatile.global.u32 %r0, [%mine+4]; setp.eq.u32 %p0, %r0, 0; @%p0 bra again;
    add.u32 %r0, %r0, 1; st.volatile.global.u32 [%mine], %r0;)");
  std::span<uint32_t> words = zeros(12 * 40 + 1);
  words.back() = 1;
  ASSERT_EQ(run(kernel, 12, 40, words.data()), std::nullopt);
  EXPECT_EQ(words[0], words.size());
}

TEST_F(KernelProgress, AKernelWaitsForTheHostAndForOtherQueues) {
  Kernel& waiter = load(R"(
  again:
    ld.volatile.global.u32 %r0, [%a]; setp.lt.u32 %p0, %r0, 3; @%p0 bra again;)");
  Kernel& adder = load("red.global.add.u32 [%a], 1;");
  uint32_t& count = zeros(1)[0];
  launch(queue, waiter, 100, 32, &count);

  Queue other(domain);
  launch(other, adder, 1, 1, &count);
  other.run([&] { ++std::atomic_ref(count); });
  other.mark().wait();
  EXPECT_FALSE(queue.mark().is_reached());
  ++std::atomic_ref(count);
  queue.mark().wait();
}

TEST_F(KernelProgress, AllBlocksOfACooperativeLaunchAreResident) {
  Kernel& kernel = load(R"(
    red.global.add.u32 [%a], 1;
  again:
    ld.acquire.gpu.global.u32 %r0, [%a]; setp.lt.u32 %p0, %r0, 600; @%p0 bra again;)");
  std::array<const void*, 2> arguments = {zeros(1).data()};
  queue.launch(kernel, {.grid_size = {300, 1, 1},
                        .block_size = {2, 1, 1},
                        .parameters = std::as_bytes(std::span(arguments)),
                        .cooperative = true});
  queue.mark().wait();
  EXPECT_EQ(*static_cast<const uint32_t*>(arguments[0]), 600);
}

}  // namespace
}  // namespace heddle::engine
