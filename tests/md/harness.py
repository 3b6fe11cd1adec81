"""Runs heddle-md in a scratch folder, and reads what it writes."""

import math
import os
import re
import subprocess
import tempfile
import unittest
from collections.abc import Sequence
from pathlib import Path

HERE = Path(__file__).resolve().parent
PROGRAM = os.environ.get("HEDDLE_MD", str(HERE.parents[1] / "build/bin/heddle-md"))
DOUBLE = ["-precision", "double"]

# 500 atoms, ready for a fix and a run.
CRYSTAL = """\
lattice fcc 0.8442
region box block 0 5 0 5 0 5
create_box 1 box
create_atoms 1 box
mass 1 1
velocity all create 2 17
pair_style lj/cut 2.5
pair_coeff 1 1 1 1
"""


def table_lines(screen: str) -> list[str]:
    """The thermo tables, headers included, found as plotting tools find them."""
    tables = re.findall(r"^Per MPI rank memory.*?\n(.*?)^Loop time", screen, re.M | re.S)
    return "".join(tables).splitlines()


def rows(screen: str) -> list[list[float]]:
    lines = [line for line in table_lines(screen) if re.match(r" *-?\d", line)]
    return [[float(word) for word in line.split()] for line in lines]


def report(screen: str, folder: Path) -> str:
    """What the scripts in scripts/ are judged by: tables, lines after "= ", and *.out files."""
    lines = table_lines(screen) + re.findall(r"^= .*", screen, re.M)
    for file in sorted(folder.glob("*.out")):
        lines += [f"[{file.name}]", *file.read_text().splitlines()]
    return "".join(line.rstrip() + "\n" for line in lines)


class Case(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def launch(
        self, script: str, *options: str, under: Sequence[str] = ()
    ) -> subprocess.CompletedProcess[str]:
        (self.folder / "in").write_bytes(script.encode())
        command = [*under, PROGRAM, "-in", "in", *options]
        return subprocess.run(
            command, cwd=self.folder, capture_output=True, text=True, timeout=600, check=False
        )

    def simulate(self, script: str, *options: str, under: Sequence[str] = ()) -> str:
        result = self.launch(script, *options, under=under)
        self.assertEqual(result.returncode, 0, result.stdout + result.stderr)
        return result.stdout

    def assert_fails(self, script: str, *phrases: str) -> str:
        result = self.launch(script)
        self.assertEqual(result.returncode, 1, result.stdout + result.stderr)
        for phrase in phrases:
            self.assertIn(phrase, result.stderr)
        return result.stdout

    def assert_matches_lammps(
        self, name: str, tolerance: float, *options: str, under: Sequence[str] = ()
    ) -> None:
        script = HERE / "scripts" / f"{name}.in"
        got = report(self.simulate(script.read_text(), *options, under=under), self.folder)
        wanted = script.with_suffix(".lammps").read_text()
        for line, reference in zip(got.splitlines(), wanted.splitlines(), strict=True):
            for word, wanted_word in zip(line.split(), reference.split(), strict=True):
                close = word == wanted_word or math.isclose(
                    float(word), float(wanted_word), rel_tol=tolerance, abs_tol=tolerance
                )
                self.assertTrue(close, f"\n{line}\nLAMMPS has\n{reference}")
