"""Programs of several files, and projects that were written for nvcc."""

from workspace import HEDDLE, Workspace

LIBRARY = """
__managed__ int total = 40;
__device__ void add(int amount) { atomicAdd(&total, amount); }
"""

KERNEL = """
extern __managed__ int total;
__device__ void add(int amount);
static __constant__ int step;
__global__ void kernel() { add(step); }
int compute() {
  int one = 1;
  cudaMemcpyToSymbol(step, &one, sizeof one);
  kernel<<<1, 2>>>();
  cudaDeviceSynchronize();
  return total;
}
"""

MAIN = """
#include <cuda_runtime.h>
#include <cstdio>
int compute();
int main() { int total = compute(); std::printf("%d %d", total, cudaGetLastError()); }
"""


class Linking(Workspace):
    def setUp(self) -> None:
        super().setUp()
        self.write("library.cu", LIBRARY)
        self.write("kernel.cu", KERNEL)
        self.write("main.cpp", MAIN)

    def assert_works(self, program: str) -> None:
        self.assertEqual(self.succeed(self.folder / program).stdout, "42 0")

    def test_relocatable_code(self) -> None:
        self.cc("-dc", "-Xcompiler=-fPIC", "library.cu", "kernel.cu")
        self.cc("-c", "main.cpp")

        with self.subTest("static library"):
            self.cc("-lib", "library.o", "-o", "libadd.a")
            self.cc("-L.", "-ladd", "kernel.o", "main.o")
            self.assert_works("a.out")
        with self.subTest("shared library"):
            self.cc("-shared", "library.o", "kernel.o", "-lcudart", "-o", "libboth.so")
            self.cc("main.o", "-L.", "-lboth", "-cudart=shared", "-Xlinker=-rpath,$ORIGIN")
            self.assert_works("a.out")
        with self.subTest("undefined"):
            self.assertIn("undefined reference to 'add(int)'", self.cc_error("-dlink", "kernel.o"))
        with self.subTest("defined twice"):
            self.cc("-dc", "library.cu", "-o", "again.o")
            self.assertIn("again.o", self.cc_error("-dlink", "library.o", "again.o"))

    def test_a_makefile_that_names_the_usual_toolkit(self) -> None:
        self.write(
            "Makefile",
            "app: ; nvcc -arch=sm_20 -dc library.cu kernel.cu && "
            "nvcc -dlink library.o kernel.o -o linked.o && "
            "g++ -I/opt/cuda/include main.cpp *.o -L/opt/cuda/lib64 -lcudart -o app && ./app",
        )
        result = self.succeed(HEDDLE, "run", "make", "--silent")
        self.assertEqual(result.stdout, "42 0")
        self.assertIn("compute_75 in place of compute_20", result.stderr)

    def test_a_cmake_project(self) -> None:
        self.write(
            "CMakeLists.txt",
            """cmake_minimum_required(VERSION 3.25)
            project(app CXX CUDA)
            find_package(CUDAToolkit 13 REQUIRED)
            set(CMAKE_CUDA_SEPARABLE_COMPILATION ON)
            add_library(add STATIC library.cu)
            add_executable(app main.cpp kernel.cu)
            target_link_libraries(app add CUDA::cudart_static)""",
        )
        self.succeed(HEDDLE, "run", "cmake", "-G", "Ninja", "-B", "out")
        self.succeed(HEDDLE, "run", "cmake", "--build", "out")
        self.assert_works("out/app")

    def test_openmp_in_cuda_source(self) -> None:
        self.write(
            "threads.cu",
            """int main() {
              int threads = 0;
              #pragma omp parallel num_threads(3) reduction(+ : threads)
              threads++;
              return threads;
            }""",
        )
        result = self.execute(HEDDLE, "cc", "threads.cu", "-Xcompiler", "-fopenmp", "-run")
        self.assertEqual(result.returncode, 3, result.stderr)
