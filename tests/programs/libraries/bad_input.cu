// nvcc: -lcublas -lcufft -lcurand -lnvrtc -lnvJitLink -std=c++20
// Bad sizes, layouts, modes and handles give the documented status, and write nothing. NVIDIA's
// libraries let some of them pass, so this is for the CPU.
#include <cublas_v2.h>
#include <cufft.h>
#include <curand.h>
#include <nvJitLink.h>
#include <nvrtc.h>

#include <climits>
#include <tuple>

#include "device_kind.h"

namespace {

/// Calls a function once for each of its arguments, with that one spoiled and the others sound.
struct Spoiler {
  struct Size {
    int sound;
    int spoiled = -1;
  };

  template <class Function, class... Arguments>
  void operator()(Function* function, Arguments... arguments) const {
    for (size_t victim = 0; victim < sizeof...(arguments); ++victim) {
      size_t index = 0;
      bool is_spoiled = false;
      // Braces evaluate in order.
      std::tuple values{choose(arguments, index++ == victim, is_spoiled)...};
      if (!is_spoiled) continue;
      int status = std::apply(function, values);
      if (status == expected) continue;
      check::fail(__FILE__, line,
                  "argument " + std::to_string(victim + 1) + " gives " + std::to_string(status));
    }
  }

  template <class T>
  static auto choose(T argument, bool spoils, bool& is_spoiled) {
    if constexpr (std::is_same_v<T, Size>) {
      is_spoiled |= spoils;
      return spoils ? argument.spoiled : argument.sound;
    } else if constexpr (std::is_same_v<T, cublasOperation_t> ||
                         std::is_same_v<T, cublasFillMode_t> ||
                         std::is_same_v<T, cublasSideMode_t> ||
                         std::is_same_v<T, cublasDiagType_t>) {
      is_spoiled |= spoils;
      return spoils ? static_cast<T>(std::is_same_v<T, cublasOperation_t> ? 3 : 2) : argument;
    } else {
      return argument;
    }
  }

  int expected;
  int line;
};

#define SPOIL(status, ...) Spoiler{status, __LINE__}(__VA_ARGS__)
#define SPOIL_BLAS(name, ...)                                    \
  SPOIL(CUBLAS_STATUS_INVALID_VALUE, name, handle, __VA_ARGS__); \
  SPOIL(CUBLAS_STATUS_NOT_INITIALIZED, name, destroyed, __VA_ARGS__)

constexpr Spoiler::Size kSize = {4}, kWidth = {1}, kLeading = {4, 1}, kStep = {1, 0};

void test_blas(float* a) {
  cublasHandle_t handle, destroyed;
  CHECK_CUDA(cublasCreate(&destroyed));
  CHECK_CUDA(cublasDestroy(destroyed));
  CHECK_CUDA(cublasCreate(&handle));
  auto op = CUBLAS_OP_N;
  auto fill = CUBLAS_FILL_MODE_LOWER;
  auto side = CUBLAS_SIDE_LEFT;
  auto unit = CUBLAS_DIAG_UNIT;
  const float value = 2, *two = &value;
  DeviceArray<float*> members(std::vector<float*>(4, a));
  float** list = members.data();
  int* numbers = reinterpret_cast<int*>(a);

  SPOIL_BLAS(cublasSgemv, op, kSize, kSize, two, a, kLeading, a, kStep, two, a, kStep);
  SPOIL_BLAS(cublasSgbmv, op, kSize, kSize, kWidth, kWidth, two, a, kLeading, a, kStep, two, a,
             kStep);
  SPOIL_BLAS(cublasSsymv, fill, kSize, two, a, kLeading, a, kStep, two, a, kStep);
  SPOIL_BLAS(cublasSsbmv, fill, kSize, kWidth, two, a, kLeading, a, kStep, two, a, kStep);
  SPOIL_BLAS(cublasSspmv, fill, kSize, two, a, a, kStep, two, a, kStep);
  SPOIL_BLAS(cublasStrsv, fill, op, unit, kSize, a, kLeading, a, kStep);
  SPOIL_BLAS(cublasStbmv, fill, op, unit, kSize, kWidth, a, kLeading, a, kStep);
  SPOIL_BLAS(cublasStpsv, fill, op, unit, kSize, a, a, kStep);
  SPOIL_BLAS(cublasSger, kSize, kSize, two, a, kStep, a, kStep, a, kLeading);
  SPOIL_BLAS(cublasSsyr, fill, kSize, two, a, kStep, a, kLeading);
  SPOIL_BLAS(cublasSsyr2, fill, kSize, two, a, kStep, a, kStep, a, kLeading);
  SPOIL_BLAS(cublasSspr, fill, kSize, two, a, kStep, a);
  SPOIL_BLAS(cublasSspr2, fill, kSize, two, a, kStep, a, kStep, a);

  SPOIL_BLAS(cublasSgemm, op, op, kSize, kSize, kSize, two, a, kLeading, a, kLeading, two, a,
             kLeading);
  SPOIL_BLAS(cublasSsymm, side, fill, kSize, kSize, two, a, kLeading, a, kLeading, two, a,
             kLeading);
  SPOIL_BLAS(cublasSsyrk, fill, op, kSize, kSize, two, a, kLeading, two, a, kLeading);
  SPOIL_BLAS(cublasSsyr2k, fill, op, kSize, kSize, two, a, kLeading, a, kLeading, two, a, kLeading);
  SPOIL_BLAS(cublasStrmm, side, fill, op, unit, kSize, kSize, two, a, kLeading, a, kLeading, a + 16,
             kLeading);
  SPOIL_BLAS(cublasStrsm, side, fill, op, unit, kSize, kSize, two, a, kLeading, a, kLeading);
  SPOIL_BLAS(cublasSgeam, op, op, kSize, kSize, two, a, kLeading, two, a, kLeading, a + 16,
             kLeading);
  SPOIL_BLAS(cublasSdgmm, side, kSize, kSize, a, kLeading, a, 1, a + 16, kLeading);
  SPOIL_BLAS(cublasSgemmBatched, op, op, kSize, kSize, kSize, two, list, kLeading, list, kLeading,
             two, list, kLeading, kSize);
  SPOIL_BLAS(cublasSgemmStridedBatched, op, op, kSize, kSize, kSize, two, a, kLeading, 0, a,
             kLeading, 0, two, a, kLeading, 16, kSize);
  SPOIL_BLAS(cublasSgetrfBatched, kSize, list, kLeading, numbers, numbers, kSize);

  CHECK_EQ(cublasSaxpy(destroyed, 4, two, a, 1, a, 1), CUBLAS_STATUS_NOT_INITIALIZED);
  CHECK_EQ(cublasSaxpy(handle, INT_MAX, two, a, 2, a, 1), CUBLAS_STATUS_EXECUTION_FAILED);
  CHECK_EQ(cublasGemmEx(handle, op, op, 4, 4, 4, two, a, CUDA_R_64F, 4, a, CUDA_R_16F, 4, two, a,
                        CUDA_R_32F, 4, CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT),
           CUBLAS_STATUS_NOT_SUPPORTED);
  CHECK_EQ(cublasSetVector(4, 4, two, 0, a, 1), CUBLAS_STATUS_INVALID_VALUE);
  CHECK_EQ(cublasSetMatrix(-1, 1, 4, two, 1, a, 1), CUBLAS_STATUS_INVALID_VALUE);
  CHECK_EQ(cublasDestroy(destroyed), CUBLAS_STATUS_NOT_INITIALIZED);
  CHECK_CUDA(cublasDestroy(handle));
}

void test_fft(float* reals) {
  auto* data = reinterpret_cast<cufftComplex*>(reals);
  cufftHandle plan = 0;
  int sizes[] = {4, 4}, narrow[] = {4, 3};
  Spoiler::Size rank = {2, 4};
  SPOIL(CUFFT_INVALID_SIZE, cufftPlan1d, &plan, kSize, CUFFT_C2C, kSize);
  SPOIL(CUFFT_INVALID_SIZE, cufftPlan3d, &plan, kSize, kSize, kSize, CUFFT_D2Z);
  SPOIL(CUFFT_INVALID_VALUE, cufftPlanMany, &plan, rank, sizes, sizes, kStep, 16, sizes, kStep, 16,
        CUFFT_C2C, 1);
  CHECK_EQ(cufftPlanMany(&plan, 2, sizes, narrow, 1, 16, sizes, 1, 16, CUFFT_C2C, 1),
           CUFFT_INVALID_SIZE);
  CHECK_EQ(cufftPlan3d(&plan, INT_MAX, INT_MAX, INT_MAX, CUFFT_Z2Z), CUFFT_INVALID_SIZE);
  CHECK_EQ(cufftPlan1d(nullptr, 4, CUFFT_C2C, 1), CUFFT_INVALID_VALUE);

  CHECK_CUDA(cufftCreate(&plan));
  CHECK_EQ(cufftExecC2C(plan, data, data, CUFFT_FORWARD), CUFFT_INVALID_PLAN);
  size_t bytes = 0;
  CHECK_CUDA(cufftMakePlan1d(plan, 1 << 20, CUFFT_C2C, 1, &bytes));
  CHECK_EQ(cufftExecC2C(plan, data, data, CUFFT_FORWARD), CUFFT_EXEC_FAILED);
  CHECK(cufftExecR2C(plan, reals, data) != CUFFT_SUCCESS);
  CHECK_CUDA(cufftDestroy(plan));
  CHECK_EQ(cufftSetStream(plan, nullptr), CUFFT_INVALID_PLAN);
  CHECK_EQ(cufftDestroy(plan), CUFFT_INVALID_PLAN);
}

void test_random(float* out) {
  curandGenerator_t generator;
  CHECK_CUDA(curandCreateGenerator(&generator, CURAND_RNG_QUASI_SOBOL32));
  CHECK_EQ(curandSetPseudoRandomGeneratorSeed(generator, 1), CURAND_STATUS_TYPE_ERROR);
  CHECK_EQ(curandSetGeneratorOrdering(generator, CURAND_ORDERING_PSEUDO_BEST),
           CURAND_STATUS_OUT_OF_RANGE);
  for (unsigned dimensions : {0, 20001})
    CHECK_EQ(curandSetQuasiRandomGeneratorDimensions(generator, dimensions),
             CURAND_STATUS_OUT_OF_RANGE);
  CHECK_CUDA(curandSetQuasiRandomGeneratorDimensions(generator, 2));
  CHECK_EQ(curandGenerateUniform(generator, out, 3), CURAND_STATUS_LENGTH_NOT_MULTIPLE);
  CHECK_EQ(curandGenerateUniform(generator, out, 1 << 20), CURAND_STATUS_LAUNCH_FAILURE);
  CHECK_EQ(curandGeneratePoisson(generator, reinterpret_cast<unsigned*>(out), 2, -1),
           CURAND_STATUS_OUT_OF_RANGE);
  CHECK_CUDA(curandDestroyGenerator(generator));
  CHECK_EQ(curandGenerateUniform(generator, out, 2), CURAND_STATUS_NOT_INITIALIZED);
  CHECK_EQ(curandDestroyGenerator(generator), CURAND_STATUS_NOT_INITIALIZED);
}

void test_compilers() {
  nvrtcProgram program;
  size_t size = 77;
  CHECK_EQ(nvrtcCreateProgram(&program, nullptr, "", 0, nullptr, nullptr),
           NVRTC_ERROR_INVALID_INPUT);
  CHECK_EQ(nvrtcCreateProgram(&program, "", "", -1, nullptr, nullptr), NVRTC_ERROR_INVALID_INPUT);
  CHECK_CUDA(nvrtcCreateProgram(&program, "", "", 0, nullptr, nullptr));
  CHECK_EQ(nvrtcCompileProgram(program, 1, nullptr), NVRTC_ERROR_INVALID_INPUT);
  nvrtcProgram destroyed = program;
  CHECK_CUDA(nvrtcDestroyProgram(&program));
  CHECK_EQ(nvrtcGetPTXSize(destroyed, &size), NVRTC_ERROR_INVALID_PROGRAM);

  nvJitLinkHandle link;
  const char* options[] = {"-arch=sm_90", "-abacus"};
  CHECK_EQ(nvJitLinkCreate(&link, 0, nullptr), NVJITLINK_ERROR_MISSING_ARCH);
  CHECK_EQ(nvJitLinkCreate(&link, 2, options), NVJITLINK_ERROR_UNRECOGNIZED_OPTION);
  CHECK_CUDA(nvJitLinkCreate(&link, 1, options));
  CHECK(nvJitLinkGetLinkedPtxSize(link, &size) != NVJITLINK_SUCCESS);
  CHECK_CUDA(nvJitLinkDestroy(&link));
  CHECK_EQ(size, 77U);
}

}  // namespace

int main() {
  if (!is_cpu_device()) return 0;
  std::vector<float> before(256, 5);
  DeviceArray<float> data(before);
  test_blas(data.data());
  test_fft(data.data());
  test_random(data.data());
  test_compilers();
  CHECK(data.to_host() == before);
}
