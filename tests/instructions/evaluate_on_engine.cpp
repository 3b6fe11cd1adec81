#include <cstring>

#include "engine/memory.h"
#include "engine/queue.h"
#include "instructions/evaluate.h"
#include "instructions/operands.h"

namespace heddle::test {

Words evaluate_on_engine(const Case& test) {
  const Words& input = input_of(test);
  Words output(test.output_words);
  std::byte* buffers[] = {engine::allocate(8 * input.size(), 1),
                          engine::allocate(8 * output.size(), 1)};
  std::memcpy(buffers[0], input.data(), 8 * input.size());
  std::memset(buffers[1], 0, 8 * output.size());

  auto module = engine::Module::load(test.ptx);
  engine::Queue queue(std::make_shared<engine::FaultDomain>());
  queue.launch(*module->find_kernel("test"), {.grid_size = {test.blocks, 1, 1},
                                              .block_size = {kWarpSize, 1, 1},
                                              .parameters = std::as_bytes(std::span(buffers))});
  queue.mark().wait();

  std::memcpy(output.data(), buffers[1], 8 * output.size());
  for (std::byte* buffer : buffers) engine::deallocate(buffer);
  return output;
}

}  // namespace heddle::test
