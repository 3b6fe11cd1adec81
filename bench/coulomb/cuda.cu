#include "../harness/on_cuda.h"
#include "problem.h"

__constant__ Atom atoms[kAtoms];

__global__ void coulomb(float* potential, int side, float spacing, int atom_count) {
  const int column = blockIdx.x * blockDim.x + threadIdx.x;
  const int row = blockIdx.y * blockDim.y + threadIdx.y;
  const float x = spacing * column, y = spacing * row;
  float sum = 0;
  for (int i = 0; i < atom_count; ++i) {
    const Atom atom = atoms[i];
    const float dx = x - atom.x, dy = y - atom.y;
    sum += atom.charge * rsqrtf(dx * dx + dy * dy + atom.z * atom.z);
  }
  potential[row * side + column] = sum;
}

int main() {
  const Problem problem;
  const bench::Buffer<float> potential(kSide * kSide);
  bench::copy_to_symbol(atoms, problem.atoms);
  const dim3 grid(kSide / kBlockSide, kSide / kBlockSide), block(kBlockSide, kBlockSide);
  bench::measure_kernels([&] { coulomb<<<grid, block>>>(potential, kSide, kSpacing, kAtoms); });
  return bench::check(problem, potential.read());
}
