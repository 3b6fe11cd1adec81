#include "problem.h"

namespace {

// A row of the grid at a time, so that an atom's distance in y and z is worked out once for it.
void coulomb(const std::vector<Atom>& atoms, float* potential) {
#pragma omp parallel for
  for (int row = 0; row < kSide; ++row) {
    float sums[kSide] = {};
    for (const Atom atom : atoms) {
      const float dy = kSpacing * row - atom.y;
      const float across = dy * dy + atom.z * atom.z;
#pragma omp simd
      for (int column = 0; column < kSide; ++column) {
        const float dx = kSpacing * column - atom.x;
        sums[column] += atom.charge / std::sqrt(dx * dx + across);
      }
    }
    std::copy_n(sums, kSide, potential + row * kSide);
  }
}

}  // namespace

int main() {
  const Problem problem;
  std::vector<float> potential(kSide * kSide);
  bench::measure([&] { coulomb(problem.atoms, potential.data()); });
  return bench::check(problem, potential);
}
