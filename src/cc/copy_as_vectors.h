// Programs use float4 and other types that are aligned to 16 bytes to move that much in one access.
// These two passes see to it that an assignment of such a type does.
#pragma once

namespace llvm {
class MemCpyInst;
class Module;
class StructType;
}  // namespace llvm

namespace heddle::cc {

/// Replaces a copy of a whole local variable, whose fields all have one size, with one store.
void store_as_vector(llvm::MemCpyInst& copy, llvm::StructType& type);

/// Before optimization: a copy of a local variable to memory becomes a store of one vector. Field
/// by field, LLVM would drop the stores that change nothing, and the rest would need two accesses.
void store_locals_as_vectors(llvm::Module& module);

/// After optimization: so does each small copy that remains. LLVM would move 8 bytes at a time.
/// A large copy or fill goes by pieces as wide as its alignment, where LLVM would go by bytes.
void copy_as_vectors(llvm::Module& module);

}  // namespace heddle::cc
