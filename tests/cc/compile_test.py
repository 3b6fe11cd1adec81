"""What `heddle cc` makes of one source, and what it says when it cannot."""

import re

from workspace import Workspace

ARITHMETIC = """
__global__ void k(float* f, double* d) {
  f[0] = f[1] * f[2] + f[3];
  f[4] = sqrtf(f[5]) / f[6];
  d[0] = d[1] / d[2];
}
"""


class DeviceCode(Workspace):
    def ptx(self, source: str, *flags: str) -> str:
        self.write("k.cu", source)
        return self.cc("-ptx", "k.cu", "-o", "-", *flags).stdout

    def operations(self, *flags: str) -> set[str]:
        return set(re.findall(r"\b(?:fma|sqrt|div)\.\S+", self.ptx(ARITHMETIC, *flags)))

    def test_floating_point_flags(self) -> None:
        precise = {"sqrt.rn.f32", "div.rn.f32", "div.rn.f64"}
        self.assertEqual(self.operations(), precise | {"fma.rn.f32"})
        self.assertEqual(self.operations("-fmad=false"), precise)
        self.assertEqual(
            self.operations("--use_fast_math"),
            {"fma.rn.ftz.f32", "sqrt.approx.ftz.f32", "div.approx.ftz.f32", "div.rn.f64"},
        )

    def test_a_library_function_is_at_the_line_that_calls_it(self) -> None:
        ptx = self.ptx("__global__ void k(int* p) {\n\n  atomicAdd(p, 1);\n}\n", "-arch=sm_86")
        self.assertIn(".target sm_86\n", ptx)
        self.assertRegex(ptx, r"\.loc\s+1 3 \d+\s+atom\.global\.add")
        self.assertRegex(ptx, r'\.file\s+1 "/.*/k\.cu"')

    def test_only_debug_builds_keep_calls(self) -> None:
        source = "__device__ int f(int x) { return x; } __global__ void k(int* p) { *p = f(*p); }"
        self.assertNotIn("call", self.ptx(source))
        self.assertIn("call", self.ptx(source, "-G"))

    def test_a_cast_promises_the_alignment_of_its_type(self) -> None:
        for load in "*(float4*)&tile[i]", "reinterpret_cast<float4&>(tile[i])":
            ptx = self.ptx(
                "__global__ void k(float4* out, int i) { __shared__ float tile[64];"
                f"tile[threadIdx.x] = 1; __syncthreads(); *out = {load}; }}"
            )
            self.assertRegex(ptx, r"\.shared \.align 16 ")
            self.assertEqual(ptx.count("ld.shared"), 1, ptx)

    def test_a_cast_does_not_overrate_a_parameter(self) -> None:
        ptx = self.ptx(
            "struct Four { float v[4]; };"
            "__global__ void k(float4* out, Four four) { *out = *(float4*)four.v; }"
        )
        self.assertNotIn("ld.param.v", ptx)

    def test_an_endless_loop_stays(self) -> None:
        self.assertIn("bra", self.ptx("__global__ void k(int* p) { while (*p == 0) {} p[1] = 1; }"))

    def test_more_targets_cost_a_pass_only_if_the_source_tells_them_apart(self) -> None:
        for value, targets in ("1", [b"80"]), ("__CUDA_ARCH__", [b"80", b"90"]):
            self.write("k.cu", f"#ifdef __CUDA_ARCH__\n__device__ int x = {value};\n#endif")
            self.cc("-fatbin", "k.cu", "-arch=sm_80", "-gencode=arch=compute_90,code=sm_90")
            container = (self.folder / "k.fatbin").read_bytes()
            self.assertEqual(re.findall(rb"\.target sm_(\d+)", container), targets)

    def test_bitcode_can_be_left_out(self) -> None:
        self.write("k.cu", ARITHMETIC)
        self.cc("-fatbin", "k.cu")
        self.cc("-fatbin", "k.cu", "--no-embed-bitcode", "-o", "small")
        whole, small = ((self.folder / name).read_bytes() for name in ("k.fatbin", "small"))
        self.assertIn(b".entry", small)
        self.assertLess(len(small) + 1000, len(whole))


class Files(Workspace):
    def test_the_rule_for_make_lists_the_headers_of_both_sides(self) -> None:
        self.write("my host.h", "")
        self.write("device.h", "")
        self.write(
            "k.cu", '#ifdef __CUDA_ARCH__\n#include "device.h"\n#else\n#include "my host.h"\n#endif'
        )
        rule = self.cc("-MM", "k.cu").stdout
        self.assertEqual(rule, "k.o : k.cu \\\n    my\\ host.h \\\n    device.h\n")
        self.cc("-c", "-MMD", "k.cu")
        self.assertEqual((self.folder / "k.d").read_text(), rule)

    def test_a_wrapper_of_the_host_compiler_brings_its_headers(self) -> None:
        self.write("wrapper", '#!/bin/sh\nexec g++ -I"its headers" "$@"').chmod(0o700)
        self.write("its headers/wrapped.h", "")
        self.write("k.cu", "#include <wrapped.h>")
        self.assertIn("wrapped.h", self.cc("-MM", "k.cu", "-ccbin", "./wrapper").stdout)

    def test_options_files(self) -> None:
        self.write("k.txt", "A B")
        self.write("inner", "-DB=2")
        (self.folder / "outer").write_text('"-DA=one two"\r\n-optf inner\r\n', encoding="utf-16")
        text = self.cc("-E", "-x", "cu", "k.txt", "--options-file", "outer").stdout
        self.assertTrue(text.rstrip().endswith("one two 2"), text[-99:])
        self.write("loop", "-optf loop")
        self.assertIn("nest too deeply", self.cc_error("-optf", "loop"))

    def test_nvidias_headers_are_never_read(self) -> None:
        for name in ("cuda_runtime_api.h", "crt/host_config.h", "cudnn.h", "cuda_fp16.h"):
            self.write(f"include/{name}", "#error foreign")
        self.write("include/curses.h", "")
        self.write("k.cu", "#include <cuda_fp16.h>\n#include <curses.h>\n#include <cudnn.h>")
        errors = self.cc_error("-M", "-Iinclude", "k.cu")
        self.assertEqual(re.findall("error: (.*)", errors), ["'cudnn.h' file not found"])

    def test_bad_inputs_and_outputs(self) -> None:
        source = self.write("k.cu", ARITHMETIC)
        self.write("notes.txt", "")
        self.assertIn("no input files", self.cc_error("-c"))
        self.assertIn("cannot read 'absent.cu'", self.cc_error("absent.cu"))
        self.assertIn("add -x cu", self.cc_error("notes.txt"))
        self.assertIn("cannot write 'absent/k'", self.cc_error("-ptx", "k.cu", "-o", "absent/k"))
        self.assertIn("would overwrite", self.cc_error("k.cu", "-o", "./k.cu"))
        self.assertEqual(source.read_text(), ARITHMETIC)


class Messages(Workspace):
    def test_an_error_reads_as_clangs_once_and_spares_the_old_output(self) -> None:
        self.write("k.cu", "__global__ void k() {\n  oops();\n}\n")
        old = self.write("k.o", "old")
        errors = self.cc_error("-c", "k.cu")
        self.assertTrue(errors.startswith("k.cu:2:3: error: use of undeclared identifier"), errors)
        self.assertEqual(errors.count("error"), 1)
        self.assertEqual(old.read_text(), "old")

    def test_an_undefined_device_function(self) -> None:
        self.write("k.cu", "__device__ void f(int);\n__global__ void k() { f(1); }\n")
        self.assertIn("k.cu:2:23: error: undefined reference to 'f(int)'", self.cc_error("k.cu"))

    def test_a_host_function_in_a_template_for_both_sides(self) -> None:
        self.write(
            "k.cu",
            """template <class T> __host__ __device__ int get(T t) { return t.get(); }
            struct OnHost { int get(); };
            int OnHost::get() { return 1; }
            __global__ void k(int* p) { *p = get(OnHost()); }
            int main() { k<<<1, 1>>>(0); return cudaDeviceSynchronize() == cudaSuccess; }""",
        )
        result = self.cc("-run", "k.cu")
        self.assertRegex(result.stderr, r"k.cu:1:\d+: warning: calling a __host__ function")
        self.assertIn("trap", result.stderr.splitlines()[-1])
        errors = self.cc_error("-c", "k.cu", "--Werror=cross-execution-space-call")
        self.assertIn("error: reference to __host__ function 'get'", errors)

    def test_only_templates_that_are_used_must_be_valid(self) -> None:
        self.write(
            "k.cu",
            """template <class T> __device__ void unused() { first_typo(); }
            template <class T> __global__ void k() { second_typo(); }
            int main() { k<int><<<1, 1>>>(); }""",
        )
        self.assertEqual(re.findall(r"'(\w+)_typo", self.cc_error("-c", "k.cu")), ["second"])

    def test_what_only_kernels_use_is_not_unused(self) -> None:
        self.write(
            "k.cu",
            """static __device__ int x;
            static __device__ int f() { return x; }
            __global__ void k(int* p) { *p = f(); }""",
        )
        self.assertEqual(self.cc("-c", "k.cu", "-Xcompiler=-Wall,-Wextra").stderr, "")

    def test_initializers_that_cannot_run(self) -> None:
        self.write(
            "k.cu",
            """struct S { int x; __device__ S(int y = 0) { x = y + clock(); } };
            __device__ S global;
            __global__ void k() { __shared__ int a = 1; __shared__ S b; }
            void host() { __shared__ int c; }""",
        )
        errors = self.cc_error("-c", "k.cu")
        self.assertRegex(errors, r"k.cu:2:\d+: error: dynamic initialization is not supported")
        self.assertRegex(errors, r"k.cu:3:\d+: error: initialization is not supported")
        self.assertIn("warning: the constructor of __shared__ variable 'b' does not run", errors)
        self.assertRegex(errors, r"k.cu:4:\d+: error: __shared__ local variables not allowed")

    def test_flags_that_only_gcc_knows(self) -> None:
        self.write("k.cu", "")
        warning = self.cc("-M", "k.cu", "-Xcompiler", "-fno-ipa-sra").stderr
        self.assertIn("'-fno-ipa-sra' has no effect", warning)
        self.assertIn("unknown flag '-fnone'", self.cc_error("-M", "k.cu", "-Xcompiler=-fnone"))
