#include "../harness/on_opencl.h"
#include "problem.h"

constexpr const char* kSource = R"(
enum { kMacroblock = 16, kRange = 32 };

kernel void sad(global const uchar* frame, global const uchar* previous, global ushort* sums,
                int width, int padded_width) {
  local uchar macroblock[kMacroblock][kMacroblock];
  const int dx = get_local_id(0), dy = get_local_id(1);
  const int left = get_group_id(0) * kMacroblock, top = get_group_id(1) * kMacroblock;
  if (dx < kMacroblock && dy < kMacroblock) {
    macroblock[dy][dx] = frame[(top + dy) * width + left + dx];
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  int sum = 0;
  for (int y = 0; y < kMacroblock; ++y) {
    for (int x = 0; x < kMacroblock; ++x) {
      sum += abs(macroblock[y][x] - previous[(top + dy + y) * padded_width + left + dx + x]);
    }
  }
  const int index = get_group_id(1) * get_num_groups(0) + get_group_id(0);
  sums[(index * kRange + dy) * kRange + dx] = sum;
})";

int main() {
  const Problem problem;
  const bench::Buffer<uint8_t> frame(problem.frame), previous(problem.previous);
  const bench::Buffer<uint16_t> sums(kSums);
  const bench::Kernel sad(kSource, "sad");
  const bench::Extent grid{kColumns, kRows}, block{kRange, kRange};
  bench::measure_kernels(
      [&] { sad.launch(grid, block, frame, previous, sums, kWidth, kPaddedWidth); });
  return bench::check(problem, sums.read());
}
