#include "cc/prepare_host.h"

#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/ReplaceConstant.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

#include "cc/prepare_device.h"
#include "support/error.h"
#include "toolchain/installation.h"

namespace heddle::cc {
namespace {

using namespace llvm;

constexpr StringRef kLinkedBinaryPrefix = "__cudaRegisterLinkedBinary";

/// The earliest that is not reserved for the system.
constexpr unsigned kRegistrationPriority = 101;

void attach_container(GlobalVariable& wrapper, std::string_view bytes, const char* section) {
  auto* stand_in = cast<GlobalVariable>(wrapper.getInitializer()->getOperand(2));
  stand_in->replaceAllUsesWith(define_container(*wrapper.getParent(), bytes, section));
  stand_in->eraseFromParent();
  // Clang's section is where NVIDIA's tools would look for their own format.
  wrapper.setSection("");
}

/// Clang derives these names from the source's name, which two units of a program may share.
void rename_registration(Module& module, std::string_view unit_id) {
  for (GlobalAlias& alias : make_early_inc_range(module.aliases())) {
    if (alias.getName().starts_with("__fatbinwrap")) alias.eraseFromParent();
  }
  auto function = find_if(
      module, [](const Function& each) { return each.getName().starts_with(kLinkedBinaryPrefix); });
  require(function != module.end(), "Clang registers a relocatable unit");
  function->setName(registration_function(unit_id));
  // So that a shared library without its device link fails when it is built, not when it is loaded.
  function->setVisibility(GlobalValue::HiddenVisibility);
}

void register_first(Module& module) {
  Function* registration = module.getFunction("__cuda_module_ctor");
  transformGlobalCtors(module, [&](Constant* entry) {
    if (entry->getOperand(1) != registration) return entry;
    Constant* priority = ConstantInt::get(entry->getOperand(0)->getType(), kRegistrationPriority);
    return ConstantStruct::get(cast<StructType>(entry->getType()),
                               {priority, registration, entry->getAggregateElement(2)});
  });
}

/// The runtime looks here for the CPU device, in a program that another compiler has linked.
void record_library_folder(Module& module) {
  Constant* text = ConstantDataArray::getString(module.getContext(),
                                                toolchain::installation().libraries().native());
  auto* folder = new GlobalVariable(module, text->getType(), /*isConstant=*/true,
                                    GlobalValue::WeakAnyLinkage, text, "__heddle_library_folder");
  folder->setVisibility(GlobalValue::HiddenVisibility);
}

/// The list is meant to draw members out of device libraries, and the device link takes them all.
void drop_list_of_used_externals(Module& module) {
  GlobalVariable* list = module.getNamedGlobal("__clang_gpu_used_external");
  if (list == nullptr) return;
  removeFromUsedLists(module, [&](Constant* used) { return used == list; });
  list->eraseFromParent();
}

CallInst* find_registration(GlobalVariable& variable) {
  for (User* user : variable.users()) {
    auto* call = dyn_cast<CallInst>(user);
    if (call != nullptr && call->getCalledOperand()->getName() == "__cudaRegisterVar") return call;
  }
  return nullptr;
}

/// Registers a pointer in place of the variable, and defines
///
///   accessor() { if (!pointer) __cudaInitModule(handle); return pointer; }
void define_accessor(Function& accessor, CallInst& registration) {
  Module& module = *accessor.getParent();
  IRBuilder<> builder(&registration);
  PointerType* pointer_type = builder.getPtrTy();
  auto make_slot = [&](const char* name) {
    return new GlobalVariable(module, pointer_type, /*isConstant=*/false,
                              GlobalValue::InternalLinkage, ConstantPointerNull::get(pointer_type),
                              name);
  };
  GlobalVariable* pointer = make_slot("managed.pointer");
  GlobalVariable* handle = make_slot("managed.handle");
  builder.CreateStore(registration.getArgOperand(0), handle);
  registration.setArgOperand(1, pointer);
  registration.setCalledFunction(
      module.getOrInsertFunction("__cudaRegisterManagedVar", registration.getFunctionType()));

  auto* entry = BasicBlock::Create(module.getContext(), "entry", &accessor);
  auto* load_module = BasicBlock::Create(module.getContext(), "load_module", &accessor);
  auto* done = BasicBlock::Create(module.getContext(), "done", &accessor);
  builder.SetInsertPoint(entry);
  builder.CreateCondBr(builder.CreateIsNull(builder.CreateLoad(pointer_type, pointer)), load_module,
                       done);
  builder.SetInsertPoint(load_module);
  builder.CreateCall(
      module.getOrInsertFunction("__cudaInitModule", builder.getInt8Ty(), pointer_type),
      builder.CreateLoad(pointer_type, handle));
  builder.CreateBr(done);
  builder.SetInsertPoint(done);
  builder.CreateRet(builder.CreateLoad(pointer_type, pointer));
}

void redirect_managed_variable(GlobalVariable& variable) {
  Module& module = *variable.getParent();
  Function* accessor =
      Function::Create(FunctionType::get(variable.getType(), /*isVarArg=*/false),
                       GlobalValue::ExternalLinkage, variable.getName() + ".address", module);
  accessor->setDoesNotThrow();
  if (CallInst* registration = find_registration(variable)) {
    accessor->setLinkage(variable.getLinkage());
    define_accessor(*accessor, *registration);
  }

  removeFromUsedLists(module, [&](Constant* used) { return used == &variable; });
  convertUsersOfConstantsToInstructions({&variable});
  variable.removeDeadConstantUsers();
  while (!variable.use_empty()) {
    Use& use = *variable.use_begin();
    auto* user = dyn_cast<Instruction>(use.getUser());
    if (user == nullptr) {
      throw UserError(
          "{}: the address of __managed__ variable '{}' is not a constant; assign it "
          "instead of listing it in an initializer",
          module.getSourceFileName(), demangle(variable.getName()));
    }
    auto* phi = dyn_cast<PHINode>(user);
    BasicBlock* source = phi != nullptr ? phi->getIncomingBlock(use) : nullptr;
    IRBuilder<> builder(phi != nullptr ? source->getTerminator() : user);
    Value* address = builder.CreateCall(accessor);
    if (phi != nullptr) {
      phi->setIncomingValueForBlock(source, address);
    } else {
      use.set(address);
    }
  }
  variable.eraseFromParent();
}

/// A call that became a jump would take its caller off the stack, and `heddle check` would name
/// the wrong line.
void keep_callers_on_stack(Module& module) {
  for (Function& function : module) {
    StringRef name = function.getName();
    bool is_api = function.isDeclaration() && name.starts_with("cu");
    if (!is_api && !name.contains("__device_stub__")) continue;
    for (User* user : function.users()) {
      auto* call = dyn_cast<CallInst>(user);
      if (call != nullptr && call->getCalledFunction() == &function && !call->isMustTailCall())
        call->setTailCallKind(CallInst::TCK_NoTail);
    }
  }
}

}  // namespace

std::string registration_function(std::string_view unit_id) {
  return fmt::format("{}_{}", kLinkedBinaryPrefix.str(), unit_id);
}

GlobalVariable* define_container(Module& module, std::string_view bytes, const char* section) {
  Constant* data = ConstantDataArray::getString(module.getContext(), bytes, /*AddNull=*/false);
  auto* container = new GlobalVariable(module, data->getType(), /*isConstant=*/true,
                                       GlobalValue::PrivateLinkage, data, "container");
  container->setSection(section);
  container->setAlignment(Align(8));
  return container;
}

void prepare_host_module(Module& module, std::string_view container, std::string_view unit_id,
                         bool is_relocatable) {
  // Clang registers nothing for a source without kernels and variables.
  if (GlobalVariable* wrapper = module.getNamedGlobal("__cuda_fatbin_wrapper")) {
    attach_container(*wrapper, container, is_relocatable ? kRelocatableSection : kLinkedSection);
    if (is_relocatable) rename_registration(module, unit_id);
    register_first(module);
  }
  record_library_folder(module);
  keep_callers_on_stack(module);
  drop_list_of_used_externals(module);
  for (GlobalVariable& variable : make_early_inc_range(module.globals())) {
    if (variable.getSection() == kManagedSection) redirect_managed_variable(variable);
  }
}

}  // namespace heddle::cc
