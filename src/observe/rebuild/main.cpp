// heddle-rebuild FLAVOR INPUT OUTPUT: lowers a container's unoptimised bitcode to other PTX.

#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/IR/LLVMContext.h>
#include <llvm/IR/Module.h>

#include <span>

#include "cc/diagnostics.h"
#include "cc/machine.h"
#include "container/compression.h"
#include "container/container.h"
#include "observe/rebuild.h"
#include "observe/rebuild/lower_for_checking.h"
#include "observe/rebuild/lower_for_debugging.h"
#include "observe/rebuild/lower_for_profiling.h"
#include "support/error.h"
#include "support/log.h"
#include "toolchain/files.h"

namespace heddle::observe {
namespace {

using container::Kind;

struct Flavor {
  std::string_view name;
  cc::LoweredModule (*lower)(llvm::Module& module, unsigned target);
  std::span<const char* const> llvm_options;
};

/// A load must not move into the branch that alone uses it.
constexpr const char* kCheckingOptions[] = {"-disable-machine-sink"};

constexpr Flavor kFlavors[] = {
    {"check", lower_for_checking, kCheckingOptions},
    {"debug", lower_for_debugging, kCheckingOptions},
    {"profile", lower_for_profiling, kProfilingOptions},
};

std::string rebuild(const Flavor& flavor, std::string_view bytes) {
  auto section = container::Container(bytes).find(Kind::Bitcode, kHighestTarget);
  if (!section) throw UserError("the container has no bitcode");
  std::string bitcode = container::decompress(section->bytes);
  llvm::LLVMContext context;
  auto module = llvm::parseBitcodeFile(llvm::MemoryBufferRef(bitcode, "bitcode"), context);
  if (!module) throw UserError("cannot read the bitcode: {}", toString(module.takeError()));

  cc::initialize_llvm({flavor.llvm_options.begin(), flavor.llvm_options.end()});
  cc::LoweredModule lowered = flavor.lower(**module, section->target);
  return container::write_container({{Kind::Ptx, section->target, lowered.ptx},
                                     {Kind::CallChains, section->target, lowered.call_chains}});
}

void run(std::span<char*> words) {
  if (words.size() != 3) throw UserError("usage: heddle-rebuild FLAVOR INPUT OUTPUT");
  const Flavor* flavor = std::ranges::find(kFlavors, std::string_view(words[0]), &Flavor::name);
  if (flavor == std::end(kFlavors)) throw UserError("unknown flavor '{}'", words[0]);
  std::optional<std::string> input = toolchain::read_file(words[1]);
  if (!input) throw UserError("cannot read '{}'", words[1]);
  toolchain::write_file(words[2], rebuild(*flavor, *input));
}

}  // namespace
}  // namespace heddle::observe

int main(int argc, char** argv) {
  try {
    heddle::observe::run({argv + 1, argv + argc});
    return EXIT_SUCCESS;
  } catch (const heddle::cc::StepFailed&) {
    return EXIT_FAILURE;
  } catch (const std::exception& error) {
    heddle::report_error(error.what());
    return EXIT_FAILURE;
  }
}
