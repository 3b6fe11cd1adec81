#include <cstdlib>

#include "cli/commands.h"
#include "host/resources.h"
#include "host/vector_unit.h"
#include "support/cache_directory.h"
#include "support/environment.h"
#include "support/error.h"
#include "toolchain/devices.h"
#include "toolchain/installation.h"

namespace heddle::cli {
namespace {

namespace fs = std::filesystem;

void print_row(std::string_view label, std::string_view text) {
  fmt::print("{:<13}{}\n", label, text);
}

double mebibytes(uint64_t bytes) { return static_cast<double>(bytes) / (1 << 20); }

/// Returns whether there is one.
bool print_devices() {
  try {
    unsigned index = 0;
    for (const toolchain::Device& device : toolchain::list_devices()) {
      print_row(fmt::format("Device {}", index++),
                fmt::format("{}, compute capability {}.{}, {:.1f} GiB", device.name,
                            device.capability / 10, device.capability % 10,
                            mebibytes(device.memory_bytes) / 1024));
    }
    return true;
  } catch (const UserError& error) {
    print_row("Device", fmt::format("none: {}", error.what()));
    return false;
  }
}

void print_processor() {
  const host::VectorUnit& unit = host::selected_vector_unit();
  print_row("Vector unit", fmt::format("{}, {} bits", unit.name, unit.register_bytes * 8));
  std::optional<std::string> threads = environment_text("HEDDLE_THREADS");
  print_row("Cores", fmt::format("{}{}", host::usable_cores(),
                                 threads ? " (HEDDLE_THREADS=" + *threads + ")" : ""));
}

void print_cache() {
  CacheDirectory programs = open_cache_directory("programs");
  if (!programs.is_writable) {
    print_row("Cache",
              fmt::format("{} is not used: {}; set HEDDLE_CACHE_DIR", cache_root().string(),
                          programs.is_usable() ? "it is read-only" : programs.problem));
    return;
  }
  print_row("Cache", fmt::format("{}: {:.1f} MiB of programs, {:.1f} of kernels and {:.1f} of "
                                 "headers, at most {:.0f} MiB each",
                                 cache_root().string(), mebibytes(directory_bytes(programs.path)),
                                 mebibytes(directory_bytes(cache_root() / "kernels")),
                                 mebibytes(directory_bytes(cache_root() / "headers")),
                                 mebibytes(cache_limit_bytes())));
}

bool starts(const fs::path& program) try {
  return toolchain::output_of({program, "--version"}).has_value();
} catch (const UserError&) {
  return false;
}

void print_what_is_missing() {
  std::error_code ignored;
  const toolchain::Installation& heddle = toolchain::installation();
  if (!toolchain::find_on_path("g++"))
    print_row("Missing", "g++, which links programs: apt-get install g++");
  if (!starts(heddle.compiler()))
    print_row("Missing", "LLVM and Clang 22, which compile: apt-get install libclang-cpp22");
  if (!fs::exists(heddle.llvm() / "lib/clang/22/include/stddef.h", ignored))
    print_row("Missing", "Clang's headers: apt-get install libclang-common-22-dev");
  if (!fs::exists(heddle.llvm() / "lib/libomp.so", ignored))
    print_row("Missing", "LLVM's OpenMP runtime, for -fopenmp: apt-get install libomp-22-dev");
  if (!starts(heddle.symbolizer())) {
    // Heddle's own copy of it lacks only the library.
    print_row("Missing",
              fmt::format("llvm-symbolizer, for host lines in reports: apt-get install {}",
                          fs::exists(heddle.symbolizer(), ignored) ? "libcurl4" : "llvm-22"));
  }
  if (!toolchain::find_on_path("gdb"))
    print_row("Missing", "gdb, for heddle debug: apt-get install gdb");
  if (!fs::exists(heddle.cccl_headers() / "thrust", ignored)) {
    print_row("Missing", "CCCL (Thrust, CUB and libcu++): run scripts/install-cccl, then make");
  }
  for (const std::string& advice : toolchain::list_missing_libraries())
    print_row("Missing", advice);
}

}  // namespace

int info(const Arguments& arguments) {
  if (!arguments.empty())
    throw UserError("heddle info takes no arguments, but got '{}'", arguments.front());
  print_row("Heddle", fmt::format("{}, as CUDA {}.{}", HEDDLE_VERSION, toolchain::kCudaMajor,
                                  toolchain::kCudaMinor));
  print_row("Toolkit", toolchain::installation().toolkit().string());
  bool has_device = print_devices();
  print_processor();
  print_cache();
  print_what_is_missing();
  return has_device ? EXIT_SUCCESS : EXIT_FAILURE;
}

}  // namespace heddle::cli
