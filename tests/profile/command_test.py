"""`heddle profile`: its advice, its other counts, and its command line."""

import re
from pathlib import Path
from typing import Any

from support import HERE, HeddleTest, heddle

WASTEFUL = HERE / "programs/wasteful.cu"
SMALL = HERE / "programs/hostile.cu"


class AdviceTest(HeddleTest):
    def profile_as_marked(self, source: Path, gpu: str) -> dict[str, Any]:
        report = self.profile("--gpu", gpu, source)
        advice = report["estimates"]["advice"]
        expected = {
            (number, match[1])
            for number, line in enumerate(source.read_text().splitlines(), 1)
            if (match := re.search(r"// expect (\S+)", line))
        }
        self.assertEqual({(item["line"], item["kind"]) for item in advice}, expected)
        seconds = [item["seconds"] for item in advice]
        self.assertEqual(seconds, sorted(seconds, reverse=True))
        return report

    def test_advice_for_a_small_gpu(self) -> None:
        self.profile_as_marked(HERE / "programs/slow_on_t4.cu", "t4")

    def test_each_waste_is_found_at_its_line_and_nothing_else(self) -> None:
        report = self.profile_as_marked(WASTEFUL, "h100")
        threads = 1 << 18
        kernels = {kernel["name"].partition("(")[0]: kernel for kernel in report["kernels"]}
        self.assertEqual(kernels["by_columns"]["distinct_bytes"], 2 * 4 * threads)
        self.assertEqual(kernels["forked"]["divergent_branches"], threads // 32)
        self.assertEqual(kernels["forked"]["fp32_operations"], threads // 8 * 64 * 2)
        self.assertEqual(kernels["one_counter"]["busiest_address_atomics"], threads)
        self.assertEqual(kernels["conflicting"]["barriers"], threads // 32)
        greedy = report["estimates"]["kernels"][report["kernels"].index(kernels["greedy"])]
        self.assertEqual(
            greedy["shapes"],
            [{"occupancy": 4 / 64, "resident_blocks": 4, "limit": "shared memory"}],
        )


class CommandTest(HeddleTest):
    def test_child_processes_are_added_up(self) -> None:
        program = self.folder / "small"
        self.succeed("cc", SMALL, "-o", program)
        report = self.profile("sh", "-c", '"$0" && "$0"', program)
        [kernel] = report["kernels"]
        self.assertEqual((kernel["launches"], kernel["global_load_sectors"]), (2, 128))
        self.assertEqual(len(report["processes"]), 2)

    def test_output_and_status_are_the_targets_own(self) -> None:
        old = self.folder / "old.json"
        old.write_text("old")
        result = heddle("profile", "--json", old, "sh", "-c", "echo mine; exit 3")
        self.assertEqual((result.returncode, result.stdout), (3, "mine\n"))
        self.assertIn("left no profile", result.stderr)
        self.assertEqual(old.read_text(), "old")

    def test_results_are_right_with_and_without_rebuilding(self) -> None:
        for options in [[], ["--as-built"]]:
            result = self.succeed("profile", *options, HERE / "programs/rebuilt.cu")
            self.assertEqual(result.stdout, "same\n")
            self.assertNotIn("warning", result.stderr)

    def test_a_target_without_cuda_gives_an_empty_profile(self) -> None:
        self.assertEqual(self.profile("true")["kernels"], [])

    def test_bad_options_fail_before_the_target_runs(self) -> None:
        source = self.folder / "precious.cu"
        source.write_text("mine")
        for options, message in [
            (["--gpu", "voodoo"], "choose one of h100"),
            (["--json", str(source)], "needs the name of a report"),
            (["--html", str(self.folder)], "it is a folder"),
            (["--html", str(self.folder / "absent/page.html")], "No such file"),
            (["--json="], "needs a value"),
        ]:
            with self.subTest(options):
                result = heddle("profile", *options, "echo", "ran")
                self.assertEqual((result.returncode, result.stdout), (1, ""))
                self.assertIn(message, result.stderr)
        self.assertEqual(source.read_text(), "mine")
