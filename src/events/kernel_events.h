// What an observer sees of a running kernel.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string_view>

#include "events/site.h"
#include "support/dim3.h"

namespace heddle::ptx {
struct Kernel;
struct Module;
}  // namespace heddle::ptx

namespace heddle::events {

/// One warp at one site. Compiled code fills it in, on its own stack.
struct WarpEvent {
  static constexpr unsigned kOperands = 3;

  std::array<std::array<uint64_t, kWarpSize>, kOperands> operands;
  std::array<uint32_t, kWarpSize> results;
  uint32_t site;   ///< An index into KernelCode::sites.
  uint32_t warp;   ///< Its first thread is the block's `32 * warp`th, counting x first.
  uint32_t lanes;  ///< Never empty. The other lanes' operands are arbitrary.
  /// Bit i: operand i is the same in all lanes, and only lane 0's place holds it.
  uint32_t uniform_operands;

  bool is_uniform(unsigned index) const { return (uniform_operands >> index & 1) != 0; }
  uint64_t operand(unsigned index, unsigned lane) const {
    return operands[index][is_uniform(index) ? 0 : lane];
  }
};

/// A kernel, as it was compiled for a launch.
struct KernelCode {
  /// Keeps what the rest refers to.
  std::shared_ptr<const void> owner;
  const ptx::Module* module = nullptr;
  const ptx::Kernel* kernel = nullptr;
  /// The container's section for that PTX, or nothing. See observe/source_map.h.
  std::string_view call_chains;
  /// Launches in other shapes may have other copies, with the same contents.
  std::span<const Site> sites;
};

struct GridInfo {
  KernelCode code;
  Dim3 grid_size;
  Dim3 block_size;
  uint32_t dynamic_shared_bytes = 0;
  /// Where the module's global and constant variables are.
  std::byte* module_data = nullptr;
  /// Its blocks may wait for each other, and must then start in ascending order.
  bool waits = false;
  bool is_cooperative = false;
};

/// Sees blocks one after another, each from beginning to end. It is called by one thread at a time,
/// so it needs no lock; but not always by the same thread. It must not throw.
class BlockObserver {
 public:
  virtual ~BlockObserver() = default;

  /// `shared` is the block's shared memory, at the address that generic pointers use.
  virtual void begin_block(const Dim3& /*index*/, std::span<std::byte> /*shared*/) {}

  /// False stops the launch as a deadlock.
  virtual bool on_event(WarpEvent& event) = 0;

  /// Not called for a block that a fault has stopped.
  virtual void end_block() {}

  /// The engine stops the launch because of this block, and says so on stderr.
  struct Fault {
    std::string_view summary;
    uint32_t ptx_line = 0;
    bool is_memory_fault = false;
    bool is_deadlock = false;
  };
  virtual void on_fault(const Fault& /*fault*/) {}
};

/// Lasts while a grid runs: it is destroyed after its BlockObservers, before later work starts.
class GridObserver {
 public:
  virtual ~GridObserver() = default;

  /// Once for each worker, and again for each further block that is resident while others wait.
  /// May be called by several threads at once.
  virtual std::unique_ptr<BlockObserver> observe_blocks() = 0;

  /// The linear index of the block that starts `turn`th. Must be a permutation.
  virtual uint64_t block_for_turn(uint64_t turn) const { return turn; }
};

}  // namespace heddle::events
