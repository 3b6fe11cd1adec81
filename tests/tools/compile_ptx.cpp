// Compiles the kernels of a PTX file for this CPU without running them, and prints each one's path,
// compile time and size. With HEDDLE_DUMP it shows a pass's output with no program around it.
//
//   compile-ptx FILE.ptx X Y Z [PART_OF_A_KERNEL'S_NAME]

#include <chrono>
#include <fstream>
#include <sstream>

#include "engine/compiler_library.h"
#include "ptx/parse.h"
#include "support/environment.h"
#include "support/error.h"
#include "support/log.h"

namespace heddle {
namespace {

void compile(const ptx::Module& module, std::string_view kernel, const Dim3& block_size) {
  engine::CompileRequest request = {
      .source = &module,
      .kernel = kernel,
      .facts = {.block_size = block_size,
                .arena_parameters = ~uint64_t{0},
                .unshared_parameters = ~uint64_t{0},
                .parameter_alignment = 16,
                .only_arena_memory = true,
                .only_small_allocations = true},
      .vector_unit = &host::selected_vector_unit(),
      .gang_width =
          static_cast<unsigned>(environment_number("HEDDLE_GANG_WIDTH", 8, 32).value_or(0))};
  auto start = std::chrono::steady_clock::now();
  engine::CompiledKernel result = engine::run_compiler(request);
  std::chrono::duration<double, std::milli> time = std::chrono::steady_clock::now() - start;
  fmt::print("{:7.1f} ms {:7} bytes  {}: {}\n", time.count(), result.image.bytes.size(), kernel,
             result.gang_width != 0 ? fmt::format("width {}", result.gang_width) : result.refusal);
  std::fflush(stdout);
}

void run(const std::vector<std::string>& arguments) {
  if (arguments.size() < 4) throw UserError("usage: compile-ptx FILE.ptx X Y Z [NAME]");
  std::ifstream file(arguments[0]);
  if (!file) throw UserError("cannot read {}", arguments[0]);
  std::stringstream text;
  text << file.rdbuf();
  ptx::Module module = ptx::parse(text.view());

  Dim3 block_size = {};
  for (size_t axis = 0; axis < 3; ++axis) block_size[axis] = std::stoul(arguments[1 + axis]);
  for (const ptx::Kernel& kernel : module.kernels) {
    if (arguments.size() == 4 || kernel.name.find(arguments[4]) != std::string_view::npos) {
      compile(module, kernel.name, block_size);
    }
  }
}

}  // namespace
}  // namespace heddle

int main(int argc, char** argv) {
  try {
    heddle::run({argv + 1, argv + argc});
  } catch (const std::exception& error) {
    heddle::report_error(error.what());
    return 1;
  }
}
