#include <cstdio>
__global__ void square(int* out) { out[threadIdx.x] = threadIdx.x * threadIdx.x; }
int main() {
  int squares[10], *on_device;
  cudaMalloc(&on_device, sizeof squares);
  square<<<1, 10>>>(on_device);
  if (cudaMemcpy(squares, on_device, sizeof squares, cudaMemcpyDeviceToHost)) return 1;
  for (int value : squares) printf("%d ", value);
  printf("\n");
}
