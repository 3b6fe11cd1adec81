#include "../harness/on_opencl.h"
#include "problem.h"

constexpr const char* kSource = R"(
typedef struct { float x, y, z, charge; } Atom;

kernel void coulomb(global float* potential, int side, float spacing, int atom_count,
                    constant Atom* atoms) {
  const int column = get_global_id(0), row = get_global_id(1);
  const float x = spacing * column, y = spacing * row;
  float sum = 0;
  for (int i = 0; i < atom_count; ++i) {
    const Atom atom = atoms[i];
    const float dx = x - atom.x, dy = y - atom.y;
    sum += atom.charge * rsqrt(dx * dx + dy * dy + atom.z * atom.z);
  }
  potential[row * side + column] = sum;
})";

int main() {
  const Problem problem;
  const bench::Buffer<float> potential(kSide * kSide);
  const bench::Buffer<Atom> atoms(problem.atoms);
  const bench::Kernel coulomb(kSource, "coulomb");
  const bench::Extent grid{kSide / kBlockSide, kSide / kBlockSide}, block{kBlockSide, kBlockSide};
  bench::measure_kernels(
      [&] { coulomb.launch(grid, block, potential, kSide, kSpacing, kAtoms, atoms); });
  return bench::check(problem, potential.read());
}
