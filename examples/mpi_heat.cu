// Heat spreading over a plate. Each MPI rank holds a strip of it on its device, and swaps the
// strip's edges with its neighbors after every step.
//
//   heddle cc -ccbin mpicxx examples/mpi_heat.cu -o heat
//   mpirun -n 4 ./heat
#include <mpi.h>

#include <algorithm>

#include "common.h"

constexpr int kWidth = 512, kHeight = 384, kSteps = 100, kBlock = 128;

float initial_heat(int row, int column) { return (row / 24 + column / 24) % 3 == 0 ? 100 : 0; }

/// Beyond the plate it is always cold.
__host__ __device__ float next_heat(const float* cell, int column) {
  const float left = column > 0 ? cell[-1] : 0, right = column < kWidth - 1 ? cell[1] : 0;
  return 0.25f * (left + right + cell[-kWidth] + cell[kWidth]);
}

__global__ void spread(const float* now, float* next) {
  const int column = blockIdx.x * blockDim.x + threadIdx.x;
  const int cell = (blockIdx.y + 1) * kWidth + column;
  next[cell] = next_heat(now + cell, column);
}

/// These rows of the plate, between two more for the neighbors' edges.
std::vector<float> make_strip(int first_row, int rows) {
  std::vector<float> strip((rows + 2) * kWidth);
  for (int i = 0; i < rows * kWidth; ++i) {
    strip[kWidth + i] = initial_heat(first_row + i / kWidth, i % kWidth);
  }
  return strip;
}

std::vector<float> solve_whole_plate() {
  std::vector<float> now = make_strip(0, kHeight), next = now;
  for (int step = 0; step < kSteps; ++step) {
    for (int i = kWidth; i < (kHeight + 1) * kWidth; ++i) next[i] = next_heat(&now[i], i % kWidth);
    now.swap(next);
  }
  return now;
}

/// Sends one row on the device and receives another, by way of the host.
void pass_row(const float* edge, int receiver, float* border, int sender) {
  std::vector<float> row = to_host(edge, kWidth);
  MPI_Sendrecv_replace(row.data(), kWidth, MPI_FLOAT, receiver, 0, sender, 0, MPI_COMM_WORLD,
                       MPI_STATUS_IGNORE);
  if (sender == MPI_PROC_NULL) return;
  check(cudaMemcpy(border, row.data(), kWidth * sizeof(float), cudaMemcpyHostToDevice));
}

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank = 0, ranks = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  const int above = rank > 0 ? rank - 1 : MPI_PROC_NULL;
  const int below = rank < ranks - 1 ? rank + 1 : MPI_PROC_NULL;
  const int first_row = kHeight * rank / ranks, rows = kHeight * (rank + 1) / ranks - first_row;

  const std::vector<float> start = make_strip(first_row, rows);
  float *now = to_device(start), *next = to_device(start);
  for (int step = 0; step < kSteps; ++step) {
    pass_row(now + kWidth, above, now + (rows + 1) * kWidth, below);
    pass_row(now + rows * kWidth, below, now, above);
    spread<<<dim3(kWidth / kBlock, rows), kBlock>>>(now, next);
    check(cudaGetLastError());
    std::swap(now, next);
  }

  const std::vector<float> strip = to_host(now + kWidth, rows * kWidth);
  const std::vector<float> plate = solve_whole_plate();
  int agrees = std::equal(strip.begin(), strip.end(), &plate[(first_row + 1) * kWidth]);
  MPI_Allreduce(MPI_IN_PLACE, &agrees, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
  if (rank == 0) printf("the strips of %d of %d ranks agree with plain C++\n", agrees, ranks);
  MPI_Finalize();
  return agrees == ranks ? 0 : 1;
}
