#include <gmock/gmock.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>

#include "engine/device.h"
#include "engine/kernel_fixture.h"

namespace heddle::engine {
namespace {

using testing::AllOf;
using testing::HasSubstr;

constexpr std::string_view kRecursiveSum = R"(
  .func (.reg .b32 %sum) sum(.reg .b32 %n) {
    .reg .b32 %less; .reg .pred %done;
    mov.u32 %sum, 0; setp.eq.u32 %done, %n, 0; @%done ret;
    .loc 1 30 0
    sub.u32 %less, %n, 1; call (%sum), sum, (%less); add.u32 %sum, %sum, %n;
    ret;
  })";

class KernelFaults : public KernelFixture {
 protected:
  /// Gives the message.
  std::string expect_fault(Fault fault, Kernel& kernel, const void* a, const void* b = nullptr) {
    testing::internal::CaptureStderr();
    EXPECT_EQ(run(kernel, 4, 64, a, b), fault);
    std::string message = testing::internal::GetCapturedStderr();
    EXPECT_EQ(std::ranges::count(message, '\n'), 1) << message;
    return message;
  }
};

TEST_F(KernelFaults, AHostPointerIsRefusedBeforeItIsWritten) {
  std::vector<uint32_t> host(256, 7);
  Kernel& kernel = load(".loc 1 12 0\n st.global.u32 [%mine], 0;");
  EXPECT_THAT(expect_fault(Fault::IllegalAddress, kernel, host.data()),
              AllOf(HasSubstr("test.cu:12: illegal address in kernel 'test', block ("),
                    HasSubstr("host pointer")));
  EXPECT_THAT(host, testing::Each(7));
}

TEST_F(KernelFaults, AHostPointerInDeviceMemoryIsRefused) {
  uint32_t host = 7;
  std::span<void*> pointers = zeros<void*>(256);
  std::ranges::fill(pointers, zeros(1).data());
  pointers[133] = &host;
  Kernel& kernel = load("mad.wide.u32 %d0, %g, 8, %a; ld.global.u64 %d0, [%d0]; st.u32 [%d0], 0;");
  EXPECT_THAT(
      expect_fault(Fault::IllegalAddress, kernel, static_cast<const void*>(pointers.data())),
      HasSubstr("block (2,0,0)"));
  EXPECT_EQ(host, 7);
}

TEST_F(KernelFaults, AWildIndexNamesItsLine) {
  Kernel& kernel = load(
      "st.global.u32 [%mine], 1;\n .loc 1 9 0\n"
      "st.global.u32 [%mine+2000000000], 0;");
  EXPECT_THAT(expect_fault(Fault::IllegalAddress, kernel, zeros(256).data()),
              AllOf(HasSubstr("test.cu:9:"), HasSubstr("outside every allocation")));
}

TEST_F(KernelFaults, FreedMemoryIsUnmapped) {
  std::byte* memory = allocate(16 << 20, 1);
  deallocate(memory);
  expect_fault(Fault::IllegalAddress, load("st.global.u32 [%mine], 0;"), memory + (8 << 20));
}

TEST_F(KernelFaults, AParameterMisalignsAnAccess) {
  Kernel& kernel = load("add.u64 %d0, %mine, %b; st.global.u32 [%d0], 1;");
  std::byte* bytes = zeros<std::byte>(2000).data();
  EXPECT_EQ(run(kernel, 4, 64, bytes + 1, reinterpret_cast<void*>(3)), std::nullopt);
  EXPECT_THAT(expect_fault(Fault::MisalignedAddress, kernel, bytes, reinterpret_cast<void*>(2)),
              HasSubstr("misaligned address"));
}

TEST_F(KernelFaults, SharedMemoryEnds) {
  Kernel& kernel = load(
      "mov.u32 %r0, shared; mad.lo.u32 %r0, %t, 4000, %r0; "
      "st.volatile.shared.u32 [%r0], 0;");
  EXPECT_THAT(expect_fault(Fault::IllegalAddress, kernel, nullptr),
              HasSubstr("bytes of shared memory"));
}

TEST_F(KernelFaults, ATrapDropsLaterKernelsButNotTasksOrOtherDomains) {
  Kernel& trap = load("setp.eq.u32 %p0, %g, 70;\n .loc 1 5 0\n @%p0 trap;");
  EXPECT_THAT(expect_fault(Fault::Trap, trap, nullptr),
              HasSubstr("test.cu:5: trap in kernel 'test', block (1,0,0)"));

  Kernel& adder = load("red.global.add.u32 [%a], 1;");
  uint32_t& count = zeros(1)[0];
  queue.run([&] { count += 10; });
  run(adder, 1, 1, &count);
  Queue other(std::make_shared<FaultDomain>());
  launch(other, adder, 1, 2, &count);
  other.mark().wait();
  EXPECT_EQ(count, 12);
}

TEST_F(KernelFaults, ATrapStopsBlocksThatWouldNeverEnd) {
  Kernel& kernel = load(R"(
    setp.eq.u32 %p0, %k, 3; @%p0 trap;
  again:
    ld.volatile.global.u32 %r0, [%a]; setp.eq.u32 %p0, %r0, 0; @%p0 bra again;)");
  expect_fault(Fault::Trap, kernel, zeros(1).data());
}

TEST_F(KernelFaults, ModestRecursionFits) {
  Kernel& kernel =
      load("bar.sync 0; call (%r0), sum, (%t); st.global.u32 [%mine], %r0;", kRecursiveSum);
  expect_results(kernel, 1, 500, [](uint32_t t) { return t * (t + 1) / 2; });
}

TEST_F(KernelFaults, EndlessRecursionOverflows) {
  Kernel& kernel = load("call (%r0), sum, (-1); st.global.u32 [%mine], %r0;", kRecursiveSum);
  EXPECT_THAT(expect_fault(Fault::StackOverflow, kernel, zeros(256).data()),
              HasSubstr("test.cu:30: stack overflow"));
}

TEST_F(KernelFaults, WarpsAtDifferentBarriersDeadlock) {
  Kernel& kernel = load("shr.u32 %r0, %t, 5; bar.sync %r0;");
  EXPECT_THAT(expect_fault(Fault::Deadlock, kernel, nullptr), HasSubstr("deadlock"));
}

/// Each of these runs in a fresh process.
class EngineProcess : public KernelFixture {
 protected:
  EngineProcess() { GTEST_FLAG_SET(death_test_style, "threadsafe"); }
};

TEST_F(EngineProcess, TheTimeLimitStopsAnEndlessLoop) {
  EXPECT_EXIT(
      {
        setenv("HEDDLE_KERNEL_TIMEOUT", "1", 1);
        std::exit(run(load("again: bra again;"), 8, 32, nullptr) == Fault::Timeout ? 0 : 1);
      },
      testing::ExitedWithCode(0), "time ran out in kernel 'test'");
}

TEST_F(EngineProcess, TheHostsOwnCrashReachesItsHandler) {
  EXPECT_EXIT(
      {
        std::signal(SIGSEGV, [](int) { _exit(42); });
        run(load(""), 1, 1, nullptr);
        *static_cast<volatile std::byte*>(allocate(1, 1) + (1 << 30)) = {};
      },
      testing::ExitedWithCode(42), "");
}

TEST_F(EngineProcess, ItExitsWithAKernelRunning) {
  EXPECT_EXIT(
      {
        launch(queue, load("again: bra again;"), 8, 32, nullptr);
        std::exit(3);
      },
      testing::ExitedWithCode(3), "");
}

TEST_F(EngineProcess, AMalformedSettingIsNamed) {
  EXPECT_EXIT(
      {
        setenv("HEDDLE_GANG_WIDTH", "12", 1);
        try {
          check_settings();
        } catch (const std::runtime_error& error) {
          std::fputs(error.what(), stderr);
        }
        std::exit(0);
      },
      testing::ExitedWithCode(0), "HEDDLE_GANG_WIDTH is '12'");
}

}  // namespace
}  // namespace heddle::engine
