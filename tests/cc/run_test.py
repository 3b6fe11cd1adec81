"""`heddle run`, its cache, and the rest of the command."""

import os
import pty
import signal
import subprocess

from workspace import HEDDLE, Workspace

PROGRAM = """
#include "value.h"
__global__ void show() { printf("%d", VALUE); }
int main(int count, char** words) {
  show<<<1, 1>>>();
  cudaDeviceSynchronize();
  for (int i = 1; i < count; ++i) printf("[%s]", words[i]);
  return count - 1;
}
"""


class Run(Workspace):
    def setUp(self) -> None:
        super().setUp()
        self.environment["HEDDLE_LOG"] = "cache"
        self.write("prögram.cu", PROGRAM)
        self.write("include/value.h", "#define VALUE 1")

    def assert_runs(self, output: str, *flags: str, builds: bool) -> None:
        result = self.succeed(HEDDLE, "run", "-Iinclude", *flags, "prögram.cu")
        self.assertEqual(result.stdout, output)
        self.assertEqual("building the program" in result.stderr, builds, result.stderr)

    def test_a_program_is_built_again_only_when_something_changes(self) -> None:
        self.assert_runs("1", builds=True)
        self.assert_runs("1", builds=False)
        self.write("include/value.h", "#define VALUE 2")
        self.assert_runs("2", builds=True)
        self.write("value.h", "#define VALUE __CUDA_ARCH_LIST__")  # Earlier on the search path.
        self.assert_runs("750", builds=True)
        self.assert_runs("800", "-arch", "sm_80", builds=True)
        self.assert_runs("750", builds=False)

    def test_processes_share_the_cache_and_mend_it(self) -> None:
        command = ["run", "-Iinclude", "prögram.cu", "a b", "--help"]
        for process in [self.start(HEDDLE, *command) for _ in range(3)]:
            self.assertEqual(process.communicate()[0], "1[a b][--help]")
            self.assertEqual(process.returncode, 2)
        self.assert_runs("1", builds=False)
        self.assertEqual((self.cache / "programs").stat().st_mode & 0o077, 0)
        for file in sorted((self.cache / "programs").iterdir()):
            file.write_bytes(file.read_bytes()[:-100])
            self.assert_runs("1", builds=True)

    def test_a_cache_without_room_only_costs_time(self) -> None:
        self.environment["HEDDLE_CACHE_MB"] = "0"
        self.assert_runs("1", builds=True)
        self.assertEqual(list((self.cache / "programs").iterdir()), [])
        self.environment["HEDDLE_CACHE_DIR"] = "/dev/null/cache"
        self.assert_runs("1", builds=True)

    def test_a_compile_error_goes_to_stderr(self) -> None:
        result = self.execute(HEDDLE, "run", "prögram.cu")
        self.assertEqual((result.returncode, result.stdout), (1, ""))
        self.assertIn("'value.h' file not found", result.stderr)

    def test_a_command_gets_the_toolkit_and_keeps_its_fate(self) -> None:
        self.assertIn("Heddle", self.succeed(HEDDLE, "run", "nvcc", "--version").stdout)
        self.assertEqual(self.execute(HEDDLE, "run", "sh", "-c", "exit 7").returncode, 7)
        killed = self.execute(HEDDLE, "run", "sh", "-c", "kill -TERM $$")
        self.assertEqual(killed.returncode, -signal.SIGTERM)
        self.assertEqual(self.execute(HEDDLE, "run", "no-such-command").returncode, 127)


class Prelude(Workspace):
    def compile(self, *flags: str) -> tuple[str, bool]:
        result = self.cc("-ptx", "-o", "-", "-Iinclude", *flags, "kernel.cu")
        return result.stdout, "using the precompiled" in result.stderr

    def test_the_precompiled_prelude_changes_nothing(self) -> None:
        self.environment["HEDDLE_LOG"] = "cache"
        self.write(
            "kernel.cu",
            "static __constant__ float scale;\n"
            "__global__ void wave(float* x) { x[threadIdx.x] = scale * expf(*x); }",
        )
        ptx, is_precompiled = self.compile()
        self.assertFalse(is_precompiled)
        self.assertRegex(ptx, r"\.visible \.const .* scale\b")
        self.assertEqual(self.compile(), (ptx, True))
        self.assertEqual(self.compile("-Iother"), (ptx, True))
        for file in sorted((self.cache / "headers").iterdir()):
            file.write_bytes(file.read_bytes()[:-100])
            self.assertEqual(self.compile(), (ptx, True))
        self.write("include/limits.h", "#error this one comes first")
        self.assertIn("this one comes first", self.cc_error("-ptx", "-Iinclude", "kernel.cu"))


class Command(Workspace):
    def test_help_and_version(self) -> None:
        self.assertIn("heddle run", self.succeed(HEDDLE, "--help").stdout)
        self.assertIn("-use_fast_math", self.cc("--help").stdout)
        self.assertRegex(self.succeed(HEDDLE, "--version").stdout, r"^heddle \d+\.\d+\.\d+\n$")
        self.assertIn("unknown command 'fly'", self.execute(HEDDLE, "fly").stderr)

    def test_a_subcommand_lists_its_options(self) -> None:
        self.assertIn("--sarif FILE", self.succeed(HEDDLE, "check", "--help").stdout)

    def test_completion(self) -> None:
        script = """PATH=${1%/*}:$PATH; source <(heddle completion bash); shift
                    COMP_WORDS=(heddle "$@") COMP_CWORD=$#; _heddle; echo "${COMPREPLY[*]}" """
        for words, offers in [
            (["b"], "bundle"),
            (["profile", "--h"], "--html"),
            (["run", "--use_f"], "--use_fast_math"),
            (["run", "file"], ""),
        ]:
            result = self.succeed("bash", "-c", script, "bash", HEDDLE, *words)
            self.assertEqual(result.stdout.strip(), offers)
        self.assertIn("bash, fish and zsh", self.execute(HEDDLE, "completion", "csh").stderr)

    def test_colors_need_a_terminal_and_yield_to_no_color(self) -> None:
        def on_terminal(**settings: str) -> bytes:
            screen, terminal = pty.openpty()
            environment = {**self.environment, "TERM": "xterm", "NO_COLOR": "", **settings}
            command = [str(HEDDLE), "cc", "-E", "-o", os.devnull, "bad.cu"]
            subprocess.run(command, cwd=self.folder, env=environment, stderr=terminal, check=False)
            os.close(terminal)
            with os.fdopen(screen, "rb", buffering=0) as output:
                return output.read(4096)

        self.write("bad.cu", "#error no")
        self.assertNotIn("\x1b", self.cc_error("-E", "-o", os.devnull, "bad.cu"))
        self.assertIn(b"\x1b", on_terminal())
        self.assertRegex(on_terminal(NO_COLOR="1"), rb"\A[^\x1b]*error: no[^\x1b]*\Z")

    def test_info_names_what_is_missing(self) -> None:
        self.environment |= {"HEDDLE_DEVICE": "cpu", "PATH": "", "HEDDLE_OPENBLAS": "absent.so"}
        info = self.succeed(HEDDLE, "info").stdout
        self.assertRegex(info, r"Missing +g\+\+.*apt-get install g\+\+")
        self.assertRegex(info, "Missing +OpenBLAS")

    def test_info(self) -> None:
        self.environment["HEDDLE_DEVICE"] = "cpu"
        info = self.succeed(HEDDLE, "info").stdout
        self.assertRegex(info, r"Device 0 .*compute capability 9\.0")
        self.assertIn(str(self.cache), info)
        self.environment["HEDDLE_DEVICE"] = "abacus"
        self.assertEqual(self.execute(HEDDLE, "info").returncode, 1)
