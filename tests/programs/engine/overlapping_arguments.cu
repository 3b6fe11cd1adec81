// The engine compiles for arguments that do not overlap, and must notice when they do.
#include "check.h"

constexpr int kCount = 64;

__global__ void add_up(const int* terms, int first, int count, int* total) {
  for (int i = first; i < first + count; ++i) *total += terms[i];
}

int main() {
  DeviceArray<int> other(kCount), ones(std::vector<int>(kCount, 1));
  int* start = ones.data();
  add_up<<<1, 1>>>(start, 0, 8, other.data());
  CHECK_EQ(other.to_host()[0], 8);

  // In each of these, the total is also the first or the last term.
  add_up<<<1, 1>>>(start, 0, 8, start);
  CHECK_EQ(ones.to_host()[0], 1 + 8);
  add_up<<<1, 1>>>(start, 1, 8, start + 8);
  CHECK_EQ(ones.to_host()[8], 2 * (1 + 7));
  add_up<<<1, 1>>>(other.data() + kCount, -kCount, kCount, other.data());
  CHECK_EQ(other.to_host()[0], 2 * 8);
}
