"""Compares the six counters with those that Nsight Compute gave on an H100."""

import subprocess
from pathlib import Path

from support import HERE, HeddleTest

COUNTERS = [
    "global_load_requests",
    "global_load_sectors",
    "global_store_requests",
    "global_store_sectors",
    "shared_load_wavefronts",
    "shared_store_wavefronts",
]

# The kernels that are not within 5%, for each file of counters. See docs/profile.md.
KNOWN_MISSES = {
    "everyday.h100-nvcc": "eliminate reverse_rays scan_columns_in_place scan_rows_in_place",
    "global.h100-nvcc": "generic_pointers uneven_loops",
    "held_out.h100": "split_by_bit",
    "held_out.h100-nvcc": "cool_cells split_by_bit squared_norm",
    "loops.h100-nvcc": """
        known_trips<30,12,0> known_trips<99,12,0> known_trips<101,12,0> known_trips<256,1,1>
        ragged_accesses<0,2> ragged_from_zero<1> strided_between_constants""",
    "merging.h100": "loop_from_one",
    "merging.h100-nvcc": """
        loop_from_one loop_of_stores loop_of_unknown_length loop_with_remainder odd_long_loop
        rolled_loop_of_fours selected<short,64,3u> selected<short,64,7u> selected<short,64,15u>
        selected<short,64,255u> short_loop""",
    "textbook.h100-nvcc": "gravity_directly histogram_weights",
    "variants.h100-nvcc": "convolve_columns",
}


def read_counters(path: Path) -> dict[str, list[int]]:
    rows = [row.split() for row in path.read_text().splitlines()]
    names = subprocess.check_output(["c++filt", *(row[-1] for row in rows)], text=True)
    return {
        name: list(map(int, row[:-1])) for name, row in zip(names.splitlines(), rows, strict=True)
    }


def is_close(counted: list[int], recorded: list[int]) -> bool:
    pairs = zip(counted, recorded, strict=True)
    return all(abs(ours - theirs) <= 0.05 * theirs for ours, theirs in pairs)


def short_name(kernel: str) -> str:
    return kernel.removeprefix("void ").partition("(")[0].replace(" ", "")


class CountersTest(HeddleTest):
    def compare(self, path: Path, *options: str, **settings: str) -> None:
        program = path.with_name(path.name.partition(".")[0] + ".cu")
        report = self.profile(*options, "-arch=sm_90", program, **settings)
        counted = {k["name"]: [k[counter] for counter in COUNTERS] for k in report["kernels"]}
        self.assertEqual({kernel["file"] for kernel in report["kernels"]}, {str(program)})
        recorded = read_counters(path)
        self.assertEqual(counted.keys(), recorded.keys())
        misses = {
            short_name(name): f"{counted[name]}, not {expected}"
            for name, expected in recorded.items()
            if not is_close(counted[name], expected)
        }
        self.assertEqual(set(misses), set(KNOWN_MISSES.get(path.stem, "").split()), misses)

    def compare_all(self, pattern: str, *options: str) -> None:
        paths = sorted(HERE.glob(f"counters/{pattern}"))
        paths = [path for path in paths if path.name != "requests.h100.txt"]  # Has no program.
        self.assertTrue(paths)
        for path in paths:
            with self.subTest(path.name):
                self.compare(path, *options)

    def test_against_what_nvcc_builds(self) -> None:
        self.compare_all("*.h100-nvcc.txt")

    def test_against_what_heddle_builds(self) -> None:
        self.compare_all("*.h100.txt", "--as-built")

    def test_on_the_single_thread_path(self) -> None:
        for name in ["global.h100-nvcc.txt", "matrices.h100-nvcc.txt"]:
            with self.subTest(name):
                self.compare(HERE / "counters" / name, HEDDLE_PATH="single-thread")
