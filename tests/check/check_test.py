"""Runs `heddle check` on the cases (see cases.h), and tests its options and reports."""

import json
import os
import re
import signal
import subprocess
import tempfile
import unittest
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent
BUILD = Path(os.environ.get("HEDDLE_BUILD", HERE.parent.parent / "build"))
HEDDLE = BUILD / "bin/heddle"


@dataclass
class Checked:
    status: int
    output: str
    text: str
    report: dict[str, Any]

    @property
    def kinds(self) -> set[str]:
        return {finding["kind"] for finding in self.report["findings"]}


def check(*words: str | Path, **settings: str) -> Checked:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "report.json"
        result = subprocess.run(
            [HEDDLE, "check", "--json", path, *words],
            env=os.environ | settings,
            capture_output=True,
            text=True,
            check=False,
            timeout=300,
        )
        report = json.loads(path.read_text()) if path.exists() else {}
    return Checked(result.returncode, result.stdout, result.stderr, report)


def program(name: str) -> Path:
    return BUILD / "tests/check" / name


def marks_of(source: Path) -> dict[str, set[tuple[str, int]]]:
    """The kinds and lines that each case must report."""
    text = source.read_text()
    marks: dict[str, set[tuple[str, int]]] = {
        name: set() for name in re.findall(r"^CASE\((\w+)\)", text, re.MULTILINE)
    }
    for number, line in enumerate(text.splitlines(), start=1):
        for name, kind in re.findall(r"(\w+): ([a-z-]+)", line.partition("// ")[2]):
            marks[name].add((kind, number))
    return marks


class Cases(unittest.TestCase):
    def run_cases(self, name: str, only: list[str] | None = None, **settings: str) -> None:
        source = HERE / f"{name}.cu"
        marks = marks_of(source)
        cases = only or list(marks)
        with ThreadPoolExecutor(2) as pool:
            results = list(pool.map(lambda case: check(program(name), case, **settings), cases))
        for case, result in zip(cases, results, strict=True):
            with self.subTest(case):
                self.assertIn("done", result.output, result.text)
                self.assertEqual(result.kinds, {kind for kind, _ in marks[case]}, result.text)
                self.assertEqual(result.status, 1 if marks[case] else 0, result.text)
                found = {
                    (finding["kind"], location["line"])
                    for finding in result.report["findings"]
                    for location in finding["locations"]
                    if Path(location["file"]).resolve() == source
                }
                self.assertLessEqual(marks[case], found, result.text)

    def test_memory(self) -> None:
        self.run_cases("memory")

    def test_threads(self) -> None:
        self.run_cases("threads")

    def test_undefined(self) -> None:
        self.run_cases("undefined")

    def test_barriers(self) -> None:
        self.run_cases("barriers")

    def test_streams(self) -> None:
        self.run_cases("streams")

    def test_algorithms(self) -> None:
        self.run_cases("algorithms")

    def test_features(self) -> None:
        self.run_cases("features")

    def test_results(self) -> None:
        probe = check(program("results"), "grid_rounded_down")
        if "without a watchpoint" in probe.text:
            self.assertRegex(probe.text, r"the copy at \S*results\.cu:\d+ gives the host")
            self.skipTest("the system allows no watchpoints")
        self.run_cases("results")

    @unittest.skipUnless(program("libraries").exists(), "needs cuFFT: scripts/install-ducc")
    def test_libraries(self) -> None:
        self.run_cases("libraries")

    @unittest.skipUnless(program("asynchronous").exists(), "needs CCCL: scripts/install-cccl")
    def test_asynchronous(self) -> None:
        self.run_cases("asynchronous")

    def test_single_thread_path(self) -> None:
        for name, cases in {
            "memory": ["local_overrun", "pageable"],
            "undefined": ["partial_tile"],
            "threads": ["lanes_in_step", "lanes_synchronized", "spin_lock", "grid_sync"],
            "barriers": ["mask_too_wide", "barrier_in_branch", "return_past_destructor"],
        }.items():
            self.run_cases(name, cases, HEDDLE_PATH="single-thread")

    def test_seeds_do_not_change_verdicts(self) -> None:
        for seed in "1", "2":
            cases = ["in_place_across_blocks", "last_block", "grid_sync"]
            self.run_cases("threads", cases, HEDDLE_CHECK_SEED=seed)


class Command(unittest.TestCase):
    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        self.race: list[str | Path] = [program("threads"), "missing_barrier"]

    def test_text_names_both_parties(self) -> None:
        text = check(*self.race).text
        self.assertRegex(text, r"threads\.cu:\d+: error: write races with a read in shared memory")
        self.assertIn("| tile[threadIdx.x] = x[TID];", text)
        self.assertRegex(text, r"thread \(\d+,0,0\) of block \(\d,0,0\) writes byte \d+ of 'tile'")
        self.assertRegex(text, r"note: thread \(\d+,0,0\) of block \(\d,0,0\) reads it")
        self.assertIn("help: call __syncthreads()", text)

    def test_children_are_followed_and_folded(self) -> None:
        once = check(*self.race).report
        twice = check("sh", "-c", '"$0" "$1"; "$0" "$1"', *self.race).report
        self.assertEqual(twice["launches"], 2)
        self.assertEqual(
            [f["count"] for f in twice["findings"]], [2 * once["findings"][0]["count"]]
        )

    def test_status_of_the_target_is_kept(self) -> None:
        result = check("sh", "-c", "exit 7")
        self.assertEqual((result.status, result.kinds), (7, set()))
        self.assertIn("nothing was checked", result.text)

    def test_a_killed_process_is_not_called_clean(self) -> None:
        source = self.folder / "killed.cu"
        source.write_text(
            "#include <csignal>\n__global__ void idle() {}\n"
            "int main() { idle<<<1, 1>>>(); cudaDeviceSynchronize(); std::raise(SIGKILL); }\n"
        )
        result = check(source)
        self.assertEqual((result.status, result.report["launches"]), (128 + signal.SIGKILL, 1))
        self.assertIn("a process ended before its exit", result.text)
        self.assertIn("the command was ended by a signal", result.text)

    def test_the_first_block_is_named_in_every_run(self) -> None:
        for seed in "0", "1", "2":
            (finding,) = check("--seed", seed, *self.race).report["findings"]
            self.assertEqual(finding["block"], [0, 0, 0])

    def test_a_refused_launch_says_why(self) -> None:
        text = check(program("streams"), "launch_ignored").text
        self.assertIn("<<<(1,1,1), (2048,1,1), 0>>>, but each side of a block is from 1 to", text)

    def test_sarif(self) -> None:
        path = self.folder / "report.sarif"
        check("--sarif", path, *self.race)
        (result,) = json.loads(path.read_text())["runs"][0]["results"]
        self.assertEqual(result["ruleId"], "race")
        place = result["locations"][0]["physicalLocation"]
        self.assertTrue(place["artifactLocation"]["uri"].endswith("threads.cu"))
        self.assertIn(
            ("race", place["region"]["startLine"]), marks_of(HERE / "threads.cu")["missing_barrier"]
        )

    def suppress(self, text: str) -> Checked:
        path = self.folder / "rules"
        path.write_bytes(text.encode())
        return check("--suppressions", path, *self.race)

    def test_suppressions(self) -> None:
        for text in "race:reverse", "\ufeff# Known.\r\n\r\n * : check/thr*.cu \r\n":
            result = self.suppress(text)
            self.assertEqual((result.status, result.report["suppressed"]), (0, 1), text)
        self.assertEqual(
            self.suppress("leak:reverse\nrace:verse\nrace:threads.cu:1").kinds, {"race"}
        )

    def test_bad_options_are_refused_before_the_run(self) -> None:
        for result, message in (
            (self.suppress("race:a\nrase:b"), "rules:2: 'rase' is no kind of finding"),
            (self.suppress("race"), "rules:1: expected KIND:PATTERN"),
            (check("--seed", "-1", *self.race), "--seed needs a whole number"),
            (check(), "needs a .cu file or a command"),
        ):
            self.assertEqual((result.status, result.output), (1, ""))
            self.assertIn(message, result.text)


if __name__ == "__main__":
    unittest.main()
