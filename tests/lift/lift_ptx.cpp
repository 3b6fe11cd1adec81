// lift-ptx FILE [PASSES]: prints the thread IR of each kernel, after LLVM's passes, for FileCheck.
#include <llvm/IR/Module.h>
#include <llvm/IR/Verifier.h>

#include <fstream>
#include <sstream>

#include "ir/pass_runner.h"
#include "lift/lift.h"
#include "ptx/parse.h"
#include "support/error.h"

int main(int argc, char** argv) try {
  std::ifstream file(argc > 1 ? argv[1] : "");
  if (!file) throw heddle::UserError("usage: lift-ptx FILE [PASSES]");
  std::stringstream text;
  text << file.rdbuf();
  heddle::ptx::Module source = heddle::ptx::parse(text.view());
  for (const heddle::ptx::Kernel& kernel : source.kernels) {
    llvm::LLVMContext context;
    auto module = heddle::lift::lift_kernel(source, kernel.name, context);
    heddle::require(!llvm::verifyModule(*module, &llvm::errs()), "the lifter's IR must be valid");
    if (argc > 2) heddle::ir::PassRunner(*module).run_llvm(argv[2]);
    llvm::outs() << *module;
  }
} catch (const std::exception& error) {
  llvm::errs() << error.what() << '\n';
  return 1;
}
