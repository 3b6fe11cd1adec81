#pragma once

namespace llvm {
class Module;
}  // namespace llvm

namespace heddle::cc {

/// Aligns each variable and local array as strictly as any access to it assumes. Programs read a
/// plain `float tile[N]` as float4s, and count on it to begin at a multiple of 16 bytes. A
/// parameter's place is fixed, so there the access assumes less.
///
/// Before: calls are inlined, so that accesses can be traced to their objects.
void align_objects(llvm::Module& module);

}  // namespace heddle::cc
