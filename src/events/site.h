// The places in a kernel's code that send events. Needs no LLVM.
#pragma once

#include <cstdint>

namespace heddle::events {

/// Which events a kernel is compiled to send.
enum class Probes : uint8_t {
  None,
  /// Load, Store, Atomic, Fence, Barrier, the warp operations, and BasicBlock.
  Counting,
  /// Every kind but BasicBlock.
  Checking,
};

/// With the operands of its events. An event comes just before its instruction, unless noted.
enum class SiteKind : uint8_t {
  // (address, anchor, bits). Under Probes::Checking, the anchor is a pointer into the object that
  // the address was computed from, and the bits are a digest of what a Store writes.
  Load,
  Store,
  Atomic,

  Fence,
  Barrier,        ///< (number, threads or 0 for all)
  WarpSync,       ///< (members)
  WarpOperation,  ///< (members): a shuffle, a vote, a match or a reduction.
  BasicBlock,     ///< The first instruction after a label or a branch.

  AfterBarrier,  ///< (number, threads or 0 for all)
  /// (address), after an access whose result may be another thread's signal. Its site is the one
  /// after the access's.
  AfterPoll,
  /// (address, or 0 in local memory), after a Load that found kPoison. A lane's result is its
  /// taint.
  PoisonLoaded,
  UndefinedUse,  ///< (taint)
  LocalOverrun,  ///< (offset, the array's size): the access itself goes to a spare element.
  InnerOverrun,  ///< (index, length) in a row, or in an array that is a member of a struct.
  Return,        ///< (whether it surely ends the kernel), at a `return` statement.
  AssertFailed,
  AfterMalloc,   ///< (address, size)
  Free,          ///< (address)
  CommitCopies,  ///< The thread's cp.async copies so far become a group.
  AwaitCopies,   ///< (how many of the latest groups may stay unfinished)
};

/// A Generic address may lie in the block's shared memory, in local memory or in global memory.
/// A Shared one is a 32-bit offset. Accesses known to be local or of parameters send no events.
enum class Space : uint8_t { Generic, Global, Shared, Constant };

/// A volatile access is Relaxed, with System scope.
enum class Order : uint8_t { Plain, Relaxed, Acquire, Release, AcquireRelease };

enum class Scope : uint8_t { Block, Device, System };

struct Site {
  SiteKind kind = SiteKind::Load;
  Space space = Space::Generic;
  Order order = Order::Plain;
  Scope scope = Scope::System;
  /// Of one lane's access, in bytes: 16 for `ld.v4.f32`.
  uint8_t size = 0;
  /// A part of a texture or surface instruction, which may make several accesses.
  bool is_image = false;
  /// Of a Store: it is a cp.async, which a GPU finishes later.
  bool is_async = false;
  /// Of a Load or a Store: it is Relaxed only because it is volatile.
  bool is_volatile = false;
  /// Of a Load: its value is computed with or passed on, but never compared, as a flag's is.
  /// Of a Store: its value is loaded by a thread's or block's index; its address is not loaded.
  bool is_data = false;
  /// Of a Store: its value depends on the thread's index.
  bool is_per_thread = false;
  /// Of an Atomic: what it writes depends on what was there.
  bool combines = false;
  /// Of an AfterPoll: its loop goes on for as long as memory stays the same.
  bool is_wait = false;
  /// Of a Barrier: all threads must reach this very instruction.
  bool is_aligned = false;
  uint32_t ptx_line = 0;
};

/// A value's taint is 0 if it is defined. Otherwise it names the PoisonLoaded or WarpOperation site
/// at which it became undefined, and its lowest bit says whether it has been computed with since.
constexpr uint32_t taint_from(uint32_t site) { return 2 * site + 2; }
constexpr uint32_t origin_of(uint32_t taint) { return taint / 2 - 1; }

/// What a checker fills new memory with, so that a kernel can tell it from data in one comparison.
/// As a float it is tiny, so programs that count on zeros mostly carry on.
inline constexpr uint32_t kPoison = 0x0bd3a7c5;

}  // namespace heddle::events
