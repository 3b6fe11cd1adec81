#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include "engine/compiler/ir_helpers.h"
#include "engine/compiler/passes.h"

namespace heddle::engine {
namespace {

using namespace llvm;

/// A pointer argument through which the function only reads, or only writes, one scalar.
struct Channel {
  unsigned index;
  Type* type;
};

template <class Access>
Type* sole_access_type(Argument& argument) {
  auto matches = [&](User* user) {
    return isa<Access>(user) && getLoadStorePointerOperand(user) == &argument &&
           getLoadStoreType(user) == getLoadStoreType(argument.user_back());
  };
  return !argument.use_empty() && all_of(argument.users(), matches)
             ? getLoadStoreType(argument.user_back())
             : nullptr;
}

class Wrapper {
 public:
  explicit Wrapper(Function& callee) : callee_(callee) {}

  bool find_channels() {
    for (Argument& argument : drop_begin(callee_.args())) {
      if (Type* type = sole_access_type<LoadInst>(argument)) {
        inputs_.push_back({argument.getArgNo(), type});
      } else if (Type* type = sole_access_type<StoreInst>(argument)) {
        outputs_.push_back({argument.getArgNo(), type});
      } else {
        return false;
      }
    }
    return outputs_.size() == 1;
  }

  /// Moves the callee's body into a function of values.
  Function& create() {
    SmallVector<Type*> parameters = {callee_.getArg(0)->getType()};
    for (const Channel& input : inputs_) parameters.push_back(input.type);
    Function& wrapper = *Function::Create(FunctionType::get(outputs_[0].type, parameters, false),
                                          Function::InternalLinkage, "", callee_.getParent());
    wrapper.takeName(&callee_);
    wrapper.setSubprogram(callee_.getSubprogram());
    wrapper.splice(wrapper.end(), &callee_);
    wrapper.setDoesNotAccessMemory();
    wrapper.setDoesNotThrow();
    wrapper.setWillReturn();
    wrapper.addFnAttr(Attribute::Cold);

    IRBuilder<> builder(&wrapper.getEntryBlock(), wrapper.getEntryBlock().begin());
    auto replace = [&](const Channel& channel) {
      Value* variable = builder.CreateAlloca(channel.type);
      callee_.getArg(channel.index)->replaceAllUsesWith(variable);
      return variable;
    };
    callee_.getArg(0)->replaceAllUsesWith(wrapper.getArg(0));
    Value* result = replace(outputs_[0]);
    for (auto [i, input] : enumerate(inputs_))
      builder.CreateStore(wrapper.getArg(1 + i), replace(input));
    for (ReturnInst* exit : instructions_of<ReturnInst>(wrapper)) {
      builder.SetInsertPoint(exit);
      builder.CreateRet(builder.CreateLoad(outputs_[0].type, result));
      exit->eraseFromParent();
    }
    return wrapper;
  }

  void redirect(CallInst& call, Function& wrapper) const {
    IRBuilder<> builder(&call);
    SmallVector<Value*> arguments = {call.getArgOperand(0)};
    for (const Channel& input : inputs_) {
      arguments.push_back(
          builder.CreateAlignedLoad(input.type, call.getArgOperand(input.index), Align()));
    }
    builder.CreateAlignedStore(builder.CreateCall(&wrapper, arguments),
                               call.getArgOperand(outputs_[0].index), Align());
    // The result says whether the thread has exited.
    call.replaceAllUsesWith(builder.getFalse());
    call.eraseFromParent();
  }

 private:
  Function& callee_;
  SmallVector<Channel> inputs_;
  SmallVector<Channel> outputs_;
};

}  // namespace

Function* call_by_value(Function& function) {
  Wrapper wrapper(function);
  if (!wrapper.find_channels()) return nullptr;
  Function& replacement = wrapper.create();
  for (User* call : make_early_inc_range(function.users())) {
    wrapper.redirect(*cast<CallInst>(call), replacement);
  }
  return &replacement;
}

}  // namespace heddle::engine
