"""An installed tree and a bundle work after they have moved."""

import re
import sys
from pathlib import Path

from workspace import HEDDLE, Workspace

BUILD = HEDDLE.parent.parent
PROGRAM = """
#include <cublas_v2.h>
__global__ void fill(float* x) { x[threadIdx.x] = threadIdx.x; }
int main(int count, char** words) {
  float* x;
  float sum = 0;
  cublasHandle_t handle;
  cudaMalloc(&x, 10 * sizeof *x);
  fill<<<1, 10>>>(x);
  cublasCreate(&handle);
  cublasSasum(handle, 10, x, 1, &sum);
  printf("%g %s", sum, words[count - 1]);
}
"""


class Installed(Workspace):
    def setUp(self) -> None:
        super().setUp()
        self.environment["HEDDLE_DEVICE"] = "cpu"
        self.write("sum.cu", PROGRAM)

    def libraries_loaded_by(self, *command: str | Path) -> list[Path]:
        result = self.succeed("env", "LD_DEBUG=libs", *command, "a b")
        self.assertEqual(result.stdout, "45 a b")
        return [Path(name).resolve() for name in re.findall("calling init: (.*)", result.stderr)]

    def assert_come_from(self, folder: Path, libraries: list[Path], *prefixes: str) -> None:
        for prefix in prefixes:
            found = [library for library in libraries if library.name.startswith(prefix)]
            self.assertTrue(found, prefix)
            self.assertEqual([library for library in found if folder not in library.parents], [])

    def test_a_moved_installation_needs_nothing_of_the_checkout(self) -> None:
        self.succeed("cmake", "--install", BUILD, "--prefix", self.folder / "first")
        prefix = (self.folder / "first").rename(self.folder / "second")
        for link in filter(Path.is_symlink, prefix.rglob("*")):
            if link.name != "llvm":
                self.assertIn(prefix, link.resolve(strict=True).parents)
        heddle = prefix / "bin/heddle"
        self.succeed(heddle, "cc", "-c", "sum.cu")
        # Another compiler gives the program no path to the CPU device.
        libraries = prefix / "lib/heddle/toolkit/lib64"
        self.succeed("g++", "sum.o", "-L", libraries, "-lcudart_static", "-lcublas", "-o", "sum")
        loaded = self.libraries_loaded_by(f"LD_LIBRARY_PATH={libraries}", "./sum")
        self.assert_come_from(prefix, loaded, "libheddle-compiler", "libheddle-")

    def test_a_bundle_needs_neither_heddle_nor_a_home(self) -> None:
        (self.folder / "first").mkdir()
        self.succeed(HEDDLE, "bundle", "-lcublas", "sum.cu", "first/")
        bundle = (self.folder / "first").rename(self.folder / "sécond folder")
        self.environment = {"HEDDLE_DEVICE": "cpu", "PATH": "/usr/bin:/bin"}
        loaded = self.libraries_loaded_by(bundle / "sum")
        self.assert_come_from(bundle, loaded, "libheddle-", "libLLVM", "libopenblas")

    def test_a_bundle_overwrites_nothing(self) -> None:
        kept = self.write("full/kept", "text")
        for arguments, complaint in [
            ([sys.executable, "full"], "'full' exists"),
            (["absent", "new"], "cannot find the program"),
            (["full/kept", "new"], "not a dynamically linked program"),
            (["new"], "needs a program and a new folder"),
        ]:
            result = self.execute(HEDDLE, "bundle", *arguments)
            self.assertEqual(result.returncode, 1)
            self.assertIn(complaint, result.stderr)
        self.assertEqual(kept.read_text(), "text")
        self.assertEqual(list(self.folder.glob("new*")), [])
