#include "instructions/evaluate.h"

#include <llvm/ExecutionEngine/Orc/AbsoluteSymbols.h>
#include <llvm/ExecutionEngine/Orc/LLJIT.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/Verifier.h>
#include <llvm/Linker/Linker.h>
#include <llvm/Support/TargetSelect.h>

#include <array>
#include <cmath>

#include "instructions/operands.h"
#include "lift/lift.h"
#include "ptx/parse.h"
#include "support/error.h"

namespace heddle::test {
namespace {

/// Lanes run one after another, and a shuffle gives what its source last offered. So a value that
/// passes through n shuffles is right from run n + 1 on.
constexpr unsigned kMatrixRuns = 5;

struct Warp {
  std::array<const void*, 2> parameters;
  uint32_t block = 0;
  uint32_t lane = 0;
  size_t next_shuffle = 0;
  std::vector<std::array<uint32_t, kWarpSize>> offers;
} warp;

uint32_t shuffle(uint32_t /*members*/, uint32_t value, uint32_t source) {
  if (warp.offers.size() == warp.next_shuffle) warp.offers.emplace_back();
  auto& offers = warp.offers[warp.next_shuffle++];
  offers[warp.lane] = value;
  return offers.at(source);
}

float flush(float x) { return std::fpclassify(x) == FP_SUBNORMAL ? std::copysign(0.0F, x) : x; }

std::unique_ptr<llvm::orc::LLJIT> make_jit() {
  llvm::InitializeNativeTarget();
  llvm::InitializeNativeTargetAsmPrinter();
  auto machine = llvm::cantFail(llvm::orc::JITTargetMachineBuilder::detectHost());
  machine.setCodeGenOptLevel(llvm::CodeGenOptLevel::None);
  auto jit = llvm::cantFail(llvm::orc::LLJITBuilder().setJITTargetMachineBuilder(machine).create());
  llvm::orc::SymbolMap symbols;
  auto define = [&](const char* name, auto* function) {
    symbols[jit->mangleAndIntern(name)] = {llvm::orc::ExecutorAddr::fromPtr(function),
                                           llvm::JITSymbolFlags::Exported};
  };
  define("heddle.parameters", +[] { return warp.parameters.data(); });
  define("heddle.block_index", +[](uint32_t) { return warp.block; });
  define("heddle.thread_index", +[](uint32_t) { return warp.lane; });
  define("heddle.lane_index", +[] { return warp.lane; });
  define("heddle.warp_sync", +[](uint32_t) {});
  define("heddle.shuffle", shuffle);
  define("heddle.flush_subnormal", flush);
  define(
      "heddle.reciprocal_root",
      +[](float x) { return static_cast<float>(1 / std::sqrt(double{x})); });
  llvm::cantFail(jit->getMainJITDylib().define(llvm::orc::absoluteSymbols(std::move(symbols))));
  return jit;
}

Words run(const Case& test, void (*kernel)(void*)) {
  Words output(test.output_words);
  warp.parameters = {input_of(test).data(), output.data()};
  for (warp.block = 0; warp.block < test.blocks; ++warp.block) {
    for (unsigned turn = 0; turn < (test.is_matrix ? kMatrixRuns : 1) * kWarpSize; ++turn) {
      warp.lane = turn % kWarpSize;
      warp.next_shuffle = 0;
      kernel(nullptr);
    }
  }
  return output;
}

}  // namespace

std::vector<Words> evaluate_unoptimized(std::span<const Case> cases) {
  auto jit = make_jit();
  auto context = std::make_unique<llvm::LLVMContext>();
  auto all = std::make_unique<llvm::Module>("cases", *context);
  all->setDataLayout(jit->getDataLayout());
  auto linker = std::make_unique<llvm::Linker>(*all);
  for (size_t i = 0; i < cases.size(); ++i) {
    auto module = lift::lift_kernel(ptx::parse(cases[i].ptx), "test", *context);
    require(!llvm::verifyModule(*module, &llvm::errs()), "the lifter's IR must be valid");
    llvm::StripDebugInfo(*module);
    module->setDataLayout(jit->getDataLayout());
    module->getFunction("test")->setName(fmt::format("test{}", i));
    require(!linker->linkInModule(std::move(module)), "the cases must link");
  }
  // The linker tracks metadata in the context, which the JIT destroys once it has compiled.
  linker.reset();
  llvm::cantFail(jit->addIRModule({std::move(all), std::move(context)}));

  std::vector<Words> outputs;
  for (const Case& test : cases) {
    auto address = llvm::cantFail(jit->lookup(fmt::format("test{}", outputs.size())));
    outputs.push_back(run(test, address.toPtr<void (*)(void*)>()));
  }
  return outputs;
}

}  // namespace heddle::test
