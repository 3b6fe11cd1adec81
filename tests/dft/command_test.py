"""What heddle-dft reads, writes and refuses."""

import json
import math
import os
import shlex
import subprocess
import tempfile
import unittest
from pathlib import Path

from program import ANGSTROMS_PER_BOHR, MOLECULES, Result

CLEAN = "2\nHydrogen\nH 0 0 -0.37\nH 0.1 0 0.37\n"
HYDROGEN = "H GTH-PADE-q1\n1\n0.2 2 -4.18023680 0.72507482\n0\n"
TINY = ["--grid", "32", "--spacing", "0.3"]


class CommandTest(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def run_on(
        self, text: str, *options: str | Path, under: tuple[str, ...] = ()
    ) -> subprocess.CompletedProcess[str]:
        (self.folder / "in.xyz").write_bytes(text.encode())
        command = [*under, os.environ["HEDDLE_DFT"], "in.xyz", "--json", "out.json", *options]
        return subprocess.run(command, cwd=self.folder, capture_output=True, text=True, check=False)

    def report(self) -> Result:
        result: Result = json.loads((self.folder / "out.json").read_text())
        return result

    def solve(self, text: str, *options: str) -> Result:
        process = self.run_on(text, *TINY, *options)
        self.assertEqual(process.returncode, 0, process.stderr)
        return self.report()

    def assert_refused(self, message: str, text: str, *options: str) -> None:
        """And that an earlier result survives."""
        with self.subTest(message):
            (self.folder / "out.json").write_text("earlier")
            process = self.run_on(text, *options)
            self.assertEqual(process.returncode, 1)
            self.assertIn(message, process.stderr)
            self.assertEqual((self.folder / "out.json").read_text(), "earlier")


class Input(CommandTest):
    def test_files_as_people_save_them_give_the_same_result(self) -> None:
        energy = self.solve(CLEAN)["energy"]
        for text in [
            "\ufeff" + CLEAN.replace("\n", "\r\n"),
            CLEAN.replace(" ", "\t").lower() + "\n  \n\n",
            "  2 \n\n1 0 0 -0.37 0.5 x\n H2 +1.0D-1 0. .37 # last",
            CLEAN.replace("Hydrogen", 'Properties=species:S:1:pos:R:3 pbc="F F F"'),
        ]:
            with self.subTest(text):
                self.assertEqual(self.solve(text)["energy"], energy)

    def test_bad_molecules_are_refused_with_the_line(self) -> None:
        for message, text in {
            "in.xyz:1: the file is empty": "\n",
            "in.xyz:1: expected the number of atoms": "H 0 0 0\n",
            "in.xyz:1: the atom count is 3, but the file has 2": "3" + CLEAN[1:],
            "in.xyz:4: more lines follow": "1" + CLEAN[1:],
            "in.xyz:5: a second structure": CLEAN + CLEAN,
            "in.xyz:3: unknown element 'Xx'": CLEAN.replace("H 0 ", "Xx 0 "),
            "in.xyz:3: no pseudopotential for Fe": CLEAN.replace("H 0 ", "FE 0 "),
            "in.xyz:4: expected a number for x, not '0,1'": CLEAN.replace("0.1", "0,1"),
            "in.xyz:4: expected a number for x, not 'nan'": CLEAN.replace("0.1", "nan"),
            "in.xyz:4: expected an element and three": CLEAN.replace("0.1 ", ""),
            "in.xyz:4: this atom coincides with that on line 3": "2\n\nH 1 2 3\nO 1 2 3.01\n",
            "in.xyz:2: the columns must": CLEAN.replace("Hydrogen", "Properties=species:S:1:v:R:3"),
            "is too large": "2\n\nH 0 0 0\nH 900 900 900\n",
            "x 64 x 64 points, 0.22 bohr apart, is too large": "2\n\nH 0 0 0\nH 3200 0 0\n",
        }.items():
            self.assert_refused(message, text)

    def test_bad_options_are_refused(self) -> None:
        self.assert_refused("in.xyz:3: this H atom is outside the box", CLEAN, "--box", "1")
        self.assert_refused("at the edge of the box", CLEAN, "--box", "12,12,4")
        self.assert_refused("only two of the three", CLEAN, *TINY, "--box", "20")
        self.assert_refused("one value, or three", CLEAN, "--grid", "32,32")
        self.assert_refused("'nan' is not a number", CLEAN, "--spacing", "nan")
        self.assert_refused("leaves none of the 2 valence electrons", CLEAN, "--charge", "2")
        self.assert_refused("cannot write missing/a.png", CLEAN, "--png", "missing/a.png")
        self.assert_refused("would be overwritten", CLEAN, "--xyz", "./in.xyz")
        cubes = ["--orbitals", "level", "--density", "level2.cube", "--empty", "1"]
        self.assert_refused("level2.cube: it is named for two outputs", CLEAN, *cubes)

    def test_pseudopotential_files(self) -> None:
        file, option = self.folder / "gth", ["--pseudopotentials", "gth"]
        other = HYDROGEN.replace("PADE", "PBE").replace("-4.18", "-4.3")
        file.write_text(f"# Two kinds\n{other}#\n{HYDROGEN}".replace("\n", "\r\n"))
        self.assertEqual(self.solve(CLEAN, *option)["energy"], self.solve(CLEAN)["energy"])
        chosen = self.solve(CLEAN, *option, "--pseudopotential-name", "gth-pbe-q1")
        self.assertLess(chosen["energy"], self.solve(CLEAN)["energy"] - 1e-3)
        self.assertIn("may not be made for the LDA", chosen["warnings"][-1])
        self.assert_refused("named 'x'", CLEAN, *option, "--pseudopotential-name", "x")

        for message, text in {
            "gth has no pseudopotential": "",
            "gth:3: the entry ends before": HYDROGEN.removesuffix("0\n"),
            "gth:3: a radius must be": HYDROGEN.replace("0.2 ", "0 "),
            "gth:4: core corrections": HYDROGEN.replace("\n0\n", "\nNLCC 1\n"),
            "the levels have diverged": HYDROGEN.replace("-4.18023680", "1e30"),
            "gth:5: H has both": HYDROGEN + HYDROGEN.replace("q1", "other"),
        }.items():
            file.write_text(text)
            self.assert_refused(message, CLEAN, *option)


class Output(CommandTest):
    def read_cube(self, name: str) -> tuple[list[list[float]], list[float]]:
        rows = [
            list(map(float, line.split()))
            for line in (self.folder / name).read_text().splitlines()[2:]
        ]
        return rows[:6], [value for row in rows[6:] for value in row]

    def test_cubes_hold_the_density_and_the_orbital(self) -> None:
        self.solve(CLEAN, "--density", "density.cube", "--orbitals", "orbital")
        header, density = self.read_cube("density.cube")
        _, orbital = self.read_cube("orbital1.cube")
        self.assertEqual(len(density), 32**3)
        self.assertAlmostEqual(sum(density) * 0.3**3, 2, delta=1e-4)
        for value, amplitude in zip(density, orbital, strict=True):
            self.assertAlmostEqual(value, 2 * amplitude**2, delta=1e-5)
        # The last axis runs fastest, so the densest point is beside an atom.
        peak = density.index(max(density))
        steps = [peak // 32**2, peak // 32 % 32, peak % 32]
        point = [origin + 0.3 * step for origin, step in zip(header[0][1:], steps, strict=True)]
        self.assertLess(min(math.dist(point, atom[2:]) for atom in header[4:]), 0.3)

    def test_extended_xyz_has_the_units_of_ase_and_can_be_read_again(self) -> None:
        result = self.solve(CLEAN, "--xyz", "out.xyz", "--png", "out.png")
        text = (self.folder / "out.xyz").read_text()
        _, comment, first, _ = text.splitlines()
        keys = dict(pair.split("=") for pair in shlex.split(comment))
        self.assertAlmostEqual(float(keys["energy"]), result["energy"] * 27.211386, delta=1e-5)
        force = result["forces"][0][2] * 27.211386 / ANGSTROMS_PER_BOHR
        self.assertAlmostEqual(float(first.split()[6]), force, delta=1e-6)
        self.assertEqual(self.solve(text)["energy"], result["energy"])
        self.assertEqual((self.folder / "out.png").read_bytes()[:4], b"\x89PNG")

    def test_a_run_that_does_not_converge_says_so(self) -> None:
        for options in [
            ["--max-iterations", "2"],
            ["--tolerance", "1e-25"],
            ["--relax", "--max-steps", "0"],
        ]:
            process = self.run_on(CLEAN, *TINY, *options)
            self.assertEqual(process.returncode, 2)
            self.assertIn("not converged", process.stderr)
            self.assertIn("iteration         energy", process.stdout)
            self.assertIs(self.report()["converged"], False)

    def test_a_redirected_standard_output_is_added_to(self) -> None:
        (self.folder / "log").write_text("earlier\n")
        appending = ("sh", "-c", '"$@" >>log', "sh")
        self.run_on(CLEAN, *TINY, "-q", "--relax", "--trajectory", "/dev/stdout", under=appending)
        text = (self.folder / "log").read_text()
        self.assertTrue(text.startswith("earlier\n2\n"), text)
        self.assertEqual(text.count("Properties"), self.report()["relaxation"]["steps"] + 1)

    def test_a_full_standard_output_is_an_error(self) -> None:
        process = self.run_on(CLEAN, *TINY, under=("sh", "-c", '"$@" >/dev/full', "sh"))
        self.assertEqual(process.returncode, 1)
        self.assertIn("cannot write the standard output", process.stderr)

    def test_a_replaced_file_stays_private(self) -> None:
        (self.folder / "out.json").touch(0o600)
        self.solve(CLEAN)
        self.assertEqual((self.folder / "out.json").stat().st_mode & 0o777, 0o600)

    def test_the_trajectory_has_every_step(self) -> None:
        steps = self.solve(CLEAN, "--relax", "--trajectory", "path.xyz")["relaxation"]["steps"]
        self.assertGreater(steps, 0)
        self.assertEqual((self.folder / "path.xyz").read_text().count("energy="), 2 * (steps + 1))


class Checker(CommandTest):
    def test_heddle_check_finds_nothing(self) -> None:
        checker = (os.environ["HEDDLE"], "check")
        methane = (MOLECULES / "ch4.xyz").read_text()
        process = self.run_on(
            methane, "--grid", "24,28,24", "--spacing", "0.3", "--tolerance", "1e-2", under=checker
        )
        self.assertEqual(process.returncode, 0, process.stderr)
        self.assertTrue(self.report()["converged"])
