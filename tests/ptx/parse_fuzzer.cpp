// Any text must give a module or a UserError:
//
//   ninja -C build ptx-fuzzer && build/tests/ptx/ptx-fuzzer CORPUS tests/lift -max_total_time=600
#include <vector>

#include "ptx/parse.h"
#include "support/error.h"

extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) try {
  constexpr size_t kLargestTriedSegment = 1 << 20;
  heddle::ptx::Module module = heddle::ptx::parse({data, size});
  if (module.data_size <= kLargestTriedSegment)
    module.initialize_data(std::vector<std::byte>(module.data_size).data());
  for (const heddle::ptx::Function& function : module.functions) {
    for (const heddle::ptx::Instruction& instruction : function.instructions) {
      module.quote(instruction);
      module.source_location(instruction.line);
    }
  }
  return 0;
} catch (const heddle::UserError&) {
  return 0;
}
