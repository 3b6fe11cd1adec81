// A gang's loads, stores and atomics. An inactive lane neither writes nor faults.
#pragma once

#include "simd/gang_emitter.h"

namespace heddle::simd {

/// Metadata on a store to private memory whose inactive lanes' elements are dead.
inline constexpr llvm::StringLiteral kMayStoreAllLanes = "heddle.may_store_all_lanes";

llvm::Value* widen_load(GangEmitter& gang, llvm::LoadInst& load);
void widen_store(GangEmitter& gang, llvm::StoreInst& store);
void widen_address_check(GangEmitter& gang, llvm::CallInst& check);

/// Returns null if nothing uses the result.
llvm::Value* widen_atomic_update(GangEmitter& gang, llvm::AtomicRMWInst& update);

}  // namespace heddle::simd
