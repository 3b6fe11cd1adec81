#include "cc/prepare_device.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/IntrinsicsNVPTX.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/ReplaceConstant.h>
#include <llvm/Support/NVPTXAddrSpace.h>

#include <array>

#include "cc/texture_references.h"

namespace heddle::cc {
namespace {

using namespace llvm;

constexpr const char* kDebugFlag = "heddle.debug";

struct BuiltinVariable {
  const char* name;
  std::array<Intrinsic::ID, 3> registers;
};

constexpr BuiltinVariable kBuiltinVariables[] = {
    {"threadIdx",
     {Intrinsic::nvvm_read_ptx_sreg_tid_x, Intrinsic::nvvm_read_ptx_sreg_tid_y,
      Intrinsic::nvvm_read_ptx_sreg_tid_z}},
    {"blockIdx",
     {Intrinsic::nvvm_read_ptx_sreg_ctaid_x, Intrinsic::nvvm_read_ptx_sreg_ctaid_y,
      Intrinsic::nvvm_read_ptx_sreg_ctaid_z}},
    {"blockDim",
     {Intrinsic::nvvm_read_ptx_sreg_ntid_x, Intrinsic::nvvm_read_ptx_sreg_ntid_y,
      Intrinsic::nvvm_read_ptx_sreg_ntid_z}},
    {"gridDim",
     {Intrinsic::nvvm_read_ptx_sreg_nctaid_x, Intrinsic::nvvm_read_ptx_sreg_nctaid_y,
      Intrinsic::nvvm_read_ptx_sreg_nctaid_z}},
};

/// `threadIdx.x` and its kin, which are nearly all uses.
void replace_component_loads(Constant& address, const GlobalVariable& variable,
                             const BuiltinVariable& builtin) {
  APInt offset(64, 0);
  address.stripAndAccumulateConstantOffsets(variable.getDataLayout(), offset,
                                            /*AllowNonInbounds=*/true);
  bool is_component = offset.urem(4) == 0 && offset.ult(4 * builtin.registers.size());
  for (User* user : to_vector(address.users())) {
    if (auto* derived = dyn_cast<ConstantExpr>(user);
        derived && derived->getType()->isPointerTy()) {
      replace_component_loads(*derived, variable, builtin);
    } else if (auto* load = dyn_cast<LoadInst>(user);
               load && is_component && load->getType()->isIntegerTy(32)) {
      load->replaceAllUsesWith(
          IRBuilder<>(load).CreateIntrinsic(builtin.registers[offset.getZExtValue() / 4], {}));
      load->eraseFromParent();
    }
  }
}

Value* make_local_copy(Function& function, const BuiltinVariable& builtin) {
  IRBuilder<> builder(&function.getEntryBlock().front());
  Type* type = ArrayType::get(builder.getInt32Ty(), builtin.registers.size());
  Value* copy = builder.CreateAlloca(type, nullptr, builtin.name);
  for (auto [index, special_register] : enumerate(builtin.registers)) {
    builder.CreateStore(builder.CreateIntrinsic(special_register, {}),
                        builder.CreateConstInBoundsGEP2_32(type, copy, 0, index));
  }
  return copy;
}

/// The headers declare them as real variables of type uint3 and dim3, as nvcc does. A function
/// that takes the address of one gets a copy of its own.
void read_builtin_variables_from_registers(Module& module) {
  for (const BuiltinVariable& builtin : kBuiltinVariables) {
    GlobalVariable* variable = module.getGlobalVariable(builtin.name);
    if (variable == nullptr || !variable->isDeclaration()) continue;
    replace_component_loads(*variable, *variable, builtin);
    convertUsersOfConstantsToInstructions({variable});
    DenseMap<Function*, Value*> copies;
    for (User* user : to_vector(variable->users())) {
      auto* generic_address = dyn_cast<AddrSpaceCastInst>(user);
      if (generic_address == nullptr) continue;
      Value*& copy = copies[generic_address->getFunction()];
      if (copy == nullptr) copy = make_local_copy(*generic_address->getFunction(), builtin);
      generic_address->replaceAllUsesWith(copy);
      generic_address->eraseFromParent();
    }
  }
}

void mark_managed_variables(Module& module) {
  LLVMContext& context = module.getContext();
  for (GlobalVariable& variable : module.globals()) {
    if (variable.getSection() != kManagedSection) continue;
    variable.setSection("");
    if (variable.isDeclaration()) continue;
    Metadata* annotation[] = {ValueAsMetadata::get(&variable), MDString::get(context, "managed"),
                              ValueAsMetadata::get(ConstantInt::get(Type::getInt32Ty(context), 1))};
    module.getOrInsertNamedMetadata("nvvm.annotations")
        ->addOperand(MDNode::get(context, annotation));
  }
}

/// Programs declare it as chars or floats, and then read vectors from it.
void align_dynamic_shared_memory(Module& module) {
  for (GlobalVariable& variable : module.globals()) {
    if (variable.getAddressSpace() == NVPTXAS::ADDRESS_SPACE_SHARED && variable.isDeclaration()) {
      variable.setAlignment(std::max(variable.getAlign().valueOrOne(), Align(16)));
    }
  }
}

/// Clang leaves `%%` as it is in a statement without operands, and nvcc does not.
void unescape_basic_assembly(Module& module) {
  for (Function& function : module) {
    for (Instruction& instruction : instructions(function)) {
      auto* call = dyn_cast<CallInst>(&instruction);
      auto* assembly = call != nullptr ? dyn_cast<InlineAsm>(call->getCalledOperand()) : nullptr;
      if (assembly == nullptr || !assembly->getAsmString().contains("%%")) continue;
      call->setCalledOperand(InlineAsm::get(
          assembly->getFunctionType(), join(split(assembly->getAsmString(), "%%"), "%"),
          assembly->getConstraintString(), assembly->hasSideEffects()));
    }
  }
}

/// Tables of virtual functions refer to these.
void define_invalid_virtual_functions(Module& module) {
  for (const char* name : {"__cxa_pure_virtual", "__cxa_deleted_virtual"}) {
    Function* function = module.getFunction(name);
    if (function == nullptr || !function->isDeclaration()) continue;
    function->setLinkage(GlobalValue::LinkOnceODRLinkage);
    IRBuilder<> builder(BasicBlock::Create(module.getContext(), "", function));
    builder.CreateIntrinsic(Intrinsic::trap, {});
    builder.CreateUnreachable();
  }
}

/// Clang's own switch for this would reach doubles too.
void allow_approximations(Module& module, const DeviceOptions& options) {
  // LLVM's only approximate division is wrong for huge divisors, which only fast math permits.
  bool may_approximate_division = options.is_fast_math && !options.is_division_precise;
  for (Function& function : module) {
    for (Instruction& instruction : instructions(function)) {
      if (!instruction.getType()->isFloatTy()) continue;
      auto* intrinsic = dyn_cast<IntrinsicInst>(&instruction);
      bool is_root = intrinsic != nullptr && intrinsic->getIntrinsicID() == Intrinsic::sqrt;
      bool is_division = instruction.getOpcode() == Instruction::FDiv;
      if ((is_root && !options.is_root_precise) || (is_division && may_approximate_division)) {
        instruction.setHasApproxFunc(true);
      }
    }
  }
}

}  // namespace

void prepare_device_module(Module& module, const DeviceOptions& options) {
  read_builtin_variables_from_registers(module);
  mark_managed_variables(module);
  lower_texture_references(module);
  align_dynamic_shared_memory(module);
  unescape_basic_assembly(module);
  define_invalid_virtual_functions(module);
  allow_approximations(module, options);
  module.addModuleFlag(Module::Max, kDebugFlag, options.is_debug ? 1 : 0);
}

void expose_static_variables(Module& module) {
  for (GlobalVariable& variable : module.globals()) {
    StringRef name = variable.getName();
    size_t length = 0;
    bool is_at_file_scope =
        name.consume_front("_ZL") && !name.consumeInteger(10, length) && name.size() == length;
    if (!is_at_file_scope || variable.hasLocalLinkage() || module.getNamedValue(name) != nullptr)
      continue;
    variable.setName(name.str());
  }
}

bool is_debug_module(const Module& module) {
  auto* flag = mdconst::extract_or_null<ConstantInt>(module.getModuleFlag(kDebugFlag));
  return flag != nullptr && !flag->isZero();
}

}  // namespace heddle::cc
