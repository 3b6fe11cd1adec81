// The calls of cuBLAS, cuFFT and cuRAND. See cases.h.

#include <cublas_v2.h>
#include <cufft.h>
#include <curand.h>

#include <vector>

#include "cases.h"

constexpr int kSide = 32;
constexpr int kCount = kSide * kSide;
constexpr float kOne = 1;
constexpr float kZero = 0;

struct Blas {
  Blas() { cublasCreate(&handle); }
  explicit Blas(cudaStream_t stream) : Blas() { cublasSetStream(handle, stream); }
  ~Blas() { cublasDestroy(handle); }
  operator cublasHandle_t() const { return handle; }

  /// Of the first `rows` rows.
  void multiply(const float* a, const float* b, float* c, float beta, int rows = kSide) const {
    cublasSgemm(handle,  // rows_overlap: stream-race
                CUBLAS_OP_N, CUBLAS_OP_N, rows, kSide, kSide, &kOne, a, kSide, b, kSide, &beta, c,
                kSide);
  }

  cublasHandle_t handle = nullptr;
};

struct Fft {
  explicit Fft(cudaStream_t stream = nullptr) {
    cufftPlan2d(&plan, kSide, kSide, CUFFT_R2C);
    cufftSetStream(plan, stream);
  }
  ~Fft() { cufftDestroy(plan); }

  cufftHandle plan = 0;
};

__global__ void fill(float* x) {
  x[TID] = 1;  // blas_in_default_stream: stream-race, fft_in_default_stream: stream-race
}

CASE(blas_in_default_stream) {
  Stream stream(cudaStreamNonBlocking);
  Array<float> x(kCount);
  Blas blas;
  cudaDeviceSynchronize();
  fill<<<kSide, kSide, 0, stream>>>(x);
  cublasSscal(blas, kCount, &kOne, x, 1);  // blas_in_default_stream: stream-race
}

CASE(blas_in_own_stream) {
  Stream stream(cudaStreamNonBlocking);
  Array<float> x(kCount);
  Blas blas(stream);
  cudaDeviceSynchronize();
  fill<<<kSide, kSide, 0, stream>>>(x);
  cublasSscal(blas, kCount, &kOne, x, 1);
}

CASE(fft_in_default_stream) {
  Stream stream(cudaStreamNonBlocking);
  Array<float> x(kCount);
  Array<cufftComplex> spectrum(kCount);
  Fft fft;
  cudaDeviceSynchronize();
  cufftExecR2C(fft.plan, x, spectrum);  // fft_in_default_stream: stream-race
  fill<<<kSide, kSide, 0, stream>>>(x);
}

void multiply_halves(int second_row) {
  Stream first;
  Stream second;
  Array<float> a(kCount);
  Array<float> c(kCount);
  Blas(first).multiply(a, a, c, 0, kSide / 2);
  Blas(second).multiply(a + second_row, a, c + second_row, 0, kSide / 2);
}

CASE(rows_shared_out) { multiply_halves(kSide / 2); }

CASE(rows_overlap) { multiply_halves(kSide / 2 - 1); }

CASE(interleaved_vectors) {
  Stream even;
  Stream odd;
  Array<float> x(kCount);
  cublasSscal(Blas(even), kCount / 2, &kOne, x, 2);
  cublasSscal(Blas(odd), kCount / 2, &kOne, x + 1, 2);
}

void read_managed_result(bool waits) {
  float* x = nullptr;
  cudaMallocManaged(&x, kCount * sizeof(float));
  std::memset(x, 0, kCount * sizeof(float));
  Blas blas;
  cublasSscal(blas, kCount, &kOne, x, 1);
  if (waits) cudaDeviceSynchronize();
  std::printf("%g\n", x[1]);  // result_read_early: stream-race
  cudaFree(x);
}

CASE(result_read_early) { read_managed_result(false); }
CASE(result_awaited) { read_managed_result(true); }

CASE(added_to_nothing) {
  Array<float> a(kCount);
  Fresh<float> c(kCount);
  cublasSaxpy(Blas(), kCount, &kOne, a, 1, c, 1);  // added_to_nothing: uninitialized
}

CASE(product_replaces_nothing) {
  Array<float> a(kCount);
  Fresh<float> c(kCount);
  Blas blas;
  blas.multiply(a, a, c, kZero, kSide / 2);
  blas.multiply(c, a, c + kSide / 2, kZero, kSide / 2);
}

CASE(fft_of_half_a_signal) {
  Fresh<float> x(kCount);
  Array<cufftComplex> spectrum(kCount);
  fill<<<kSide / 2, kSide>>>(x);
  cufftExecR2C(Fft().plan, x, spectrum);  // fft_of_half_a_signal: uninitialized
}

CASE(vector_too_long) {
  Array<float> x(kCount);
  cublasSscal(Blas(), kCount, &kOne, x, 2);  // vector_too_long: out-of-bounds
}

CASE(vector_on_host) {
  std::vector<float> x(kCount);
  cublasSscal(Blas(), kCount, &kOne, x.data(), 1);  // vector_on_host: host-pointer
}

CASE(vector_freed) {
  float* x = Array<float>(kCount);
  cublasSscal(Blas(), kCount, &kOne, x, 1);  // vector_freed: use-after-free
}

CASE(status_dropped) {
  Array<float> a(kCount);
  Blas blas;
  cublasSger(blas, 8, 8, &kOne, a, 1, a, 1, a, 4);  // status_dropped: api-error
}

CASE(status_tested) {
  Array<float> a(kCount);
  if (cublasSger(Blas(), 8, 8, &kOne, a, 1, a, 1, a, 4) == CUBLAS_STATUS_SUCCESS) std::abort();
}

CASE(random_in_default_stream) {
  Stream stream(cudaStreamNonBlocking);
  Fresh<float> x(kCount);
  Pinned host(kCount);
  curandGenerator_t generator = nullptr;
  curandCreateGenerator(&generator, CURAND_RNG_PSEUDO_PHILOX4_32_10);
  curandGenerateUniform(generator, x, kCount);  // random_in_default_stream: stream-race
  cudaMemcpyAsync(host.data, x, kCount, cudaMemcpyDefault, stream);
  cudaDeviceSynchronize();
  curandDestroyGenerator(generator);
}
