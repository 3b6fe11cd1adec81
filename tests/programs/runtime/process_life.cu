// Calls before and after main, in a forked child, and exit with work in flight.
#include <nvtx3/nvToolsExt.h>
#include <sys/wait.h>
#include <unistd.h>

#include "expect.h"

__global__ void spin(volatile int* forever) {
  while (*forever) {
  }
}

struct Global {
  int* digits = nullptr;

  Global() { CHECK_CUDA(cudaMalloc(&digits, sizeof *digits)); }

  ~Global() {
    // NVIDIA's runtime may have shut down by now; Heddle's still works.
    int value = 0;
    append<<<1, 1, 0, cudaStreamPerThread>>>(digits, 2);
    cudaError_t error = cudaMemcpy(&value, digits, sizeof value, cudaMemcpyDeviceToHost);
    if (error != cudaErrorCudartUnloading && value != 12) _exit(EXIT_FAILURE);
  }
} global;

void test_fork() {
  pid_t child = fork();
  if (child == 0) {
    void* memory = nullptr;
    if (cudaMalloc(&memory, 4) == cudaErrorInitializationError) execlp("true", "true", nullptr);
    _exit(EXIT_FAILURE);
  }
  int status = -1;
  waitpid(child, &status, 0);
  EXPECT_EQ(status, 0);
}

int main() {
  nvtxRangePushA("main");
  EXPECT_OK(cudaMemset(global.digits, 0, sizeof(int)));
  append<<<1, 1, 0, cudaStreamPerThread>>>(global.digits, 1);
  test_fork();

  cudaStream_t stream;
  CHECK_CUDA(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  CHECK_KERNELS();
  spin<<<1, 1, 0, stream>>>(global.digits);
  nvtxRangePop();
  return expect::exit_status();
}
