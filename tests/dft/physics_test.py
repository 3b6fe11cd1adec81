"""heddle-dft's numbers, against other codes and against exact relations."""

import itertools
import math
import os
import unittest
from pathlib import Path

from program import ANGSTROMS_PER_BOHR, MOLECULES, Atoms, Program, moved, poisson_study, read_atoms

PROGRAM = Program(Path(os.environ["HEDDLE_DFT"]))
# Where a test needs consistency and not accuracy.
SMALL = ["--grid", "40", "--spacing", "0.28"]


class AgainstReferences(unittest.TestCase):
    def test_defaults_give_chemical_accuracy(self) -> None:
        for name in ["h2", "h8", "h2o", "hcn", "hbr"]:
            with self.subTest(name):
                energy_error, level_error, result = PROGRAM.errors(name)
                self.assertLess(abs(energy_error), 5e-4)
                self.assertLess(level_error, 5e-4)
                self.assertEqual(result["warnings"], [])
                self.assertLess(result["iterations"], 20)

    def test_h8_on_64_points(self) -> None:
        for box in [[], ["--box", "16"]]:
            error, _, result = PROGRAM.errors("h8", "--grid", "64", "--tolerance", "1e-5", *box)
            self.assertEqual(result["grid"]["points"], [64, 64, 64])
            self.assertLess(abs(error), 1e-3)

    def test_terms_and_dipole_of_water(self) -> None:
        result = PROGRAM.solve(read_atoms("h2o"))
        terms = result["energy_terms"]
        self.assertAlmostEqual(sum(terms.values()), result["energy"], delta=1e-9)
        self.assertAlmostEqual(terms["ion_ion"], 6.979508, delta=1e-6)
        self.assertAlmostEqual(terms["kinetic"], 13.7575, delta=4e-3)
        self.assertAlmostEqual(terms["hartree"], 21.3817, delta=4e-3)
        self.assertAlmostEqual(terms["exchange_correlation"], -4.1263, delta=1e-3)
        # About 1.86 debye, from the oxygen toward the hydrogens.
        self.assertLess(math.dist(result["dipole"], [0, 0, -0.73]), 0.01)


class Consistency(unittest.TestCase):
    def test_the_energy_hardly_depends_on_the_place_in_a_cell(self) -> None:
        for name in ["h8", "h2o"]:
            self.assertLess(PROGRAM.ripple(name, [0.5]), 3e-4)

    def test_forces_are_the_slope_of_the_energy(self) -> None:
        atoms = moved(read_atoms("hbr"), [0.5, 0.6, 0.1], only=0)
        bromine = MOLECULES / "bromine.gth"
        for atom, axis in [(0, 0), (0, 1), (1, 2)]:
            force, numeric = PROGRAM.force_pair(
                atoms, atom, axis, *SMALL, "--pseudopotentials", bromine
            )
            self.assertGreater(abs(force), 1e-3)
            self.assertAlmostEqual(force, numeric, delta=2e-4)

    def test_an_ion_does_not_feel_the_size_of_its_box(self) -> None:
        atoms = moved(read_atoms("h2"), [5, 0, 0])
        small, large = (
            PROGRAM.solve(atoms, "--charge", "1", "--spacing", "0.25", "--box", box)
            for box in ["12", "12,16,20"]
        )
        self.assertEqual(small["occupations"], [1])
        self.assertAlmostEqual(small["energy"], large["energy"], delta=1e-4)
        self.assertAlmostEqual(small["eigenvalues"][0], large["eigenvalues"][0], delta=2e-4)
        self.assertLess(math.dist(small["dipole"], [5, 0, 0]), 1e-3)

    def test_degenerate_levels_share_their_electrons(self) -> None:
        result = PROGRAM.solve([("C", [0, 0, 0])], *SMALL)
        for occupation, expected in zip(
            result["occupations"], [2, 2 / 3, 2 / 3, 2 / 3], strict=True
        ):
            self.assertAlmostEqual(occupation, expected, delta=5e-3)

    def test_orbitals_are_added_until_one_is_empty(self) -> None:
        # The eight levels of atoms this far apart all lie within the smearing.
        cube: Atoms = [("H", list(at)) for at in itertools.product([-3.0, 3.0], repeat=3)]
        options = ["--grid", "32", "--spacing", "0.5", "--smearing", "0.02", "--tolerance", "1e-4"]
        plain, with_empty = (PROGRAM.solve(cube, *options, "--empty", n) for n in ["0", "4"])
        self.assertEqual(len(plain["occupations"]), 8)
        self.assertEqual(len(with_empty["empty_eigenvalues"]), 4)
        self.assertAlmostEqual(plain["energy"], with_empty["energy"], delta=2e-4)

    def test_the_coarse_start_keeps_the_order_of_levels(self) -> None:
        oxygen: Atoms = [("O", [0, 0, -1.177]), ("O", [0, 0, 1.177])]
        result = PROGRAM.solve(oxygen, "--spacing", "0.25", "--grid", "48", "--tolerance", "1e-4")
        self.assertEqual([round(held, 1) for held in result["occupations"]], [2] * 5 + [1, 1])
        self.assertAlmostEqual(result["eigenvalues"][-1], -0.23, delta=0.02)

    def test_minimizing_and_mixing_agree(self) -> None:
        minimized = PROGRAM.solve(read_atoms("ch4"), *SMALL)
        mixed = PROGRAM.solve(read_atoms("ch4"), *SMALL, "--empty", "1")
        self.assertAlmostEqual(minimized["energy"], mixed["energy"], delta=1e-5)
        self.assertGreater(mixed["empty_eigenvalues"][0], mixed["eigenvalues"][-1] + 0.2)

    def test_the_box_grows_around_a_diffuse_molecule(self) -> None:
        result = PROGRAM.solve([("H", [0, 0, 0])], "--charge", "-0.25", "--spacing", "0.3")
        fixed = PROGRAM.solve(
            [("H", [0, 0, 0])], "--charge", "-0.25", "--grid", "32", "--spacing", "0.3"
        )
        self.assertLess(result["confinement"], 3e-4)
        self.assertIn("walls", " ".join(fixed["warnings"]))
        self.assertLess(
            abs(math.log(fixed["confinement"] / (fixed["energy"] - result["energy"]))), math.log(3)
        )

    def test_hydrogen_relaxes_to_its_bond_length(self) -> None:
        result = PROGRAM.solve([("H", [0, 0, 0]), ("H", [1.2, 1.2, 1.2])], "--relax")
        length = math.dist(*(atom["position"] for atom in result["atoms"]))
        self.assertTrue(result["relaxation"]["converged"])
        self.assertAlmostEqual(length * ANGSTROMS_PER_BOHR, 0.766, delta=0.003)


class Poisson(unittest.TestCase):
    def test_sixth_order_and_a_constant_number_of_cycles(self) -> None:
        rows = poisson_study(Path(os.environ["POISSON_STUDY"]))
        for coarse, fine in itertools.pairwise(rows):
            order = math.log(coarse["error"] / fine["error"], fine["points"] / coarse["points"])
            self.assertGreater(order, 5.4)
        for row in rows:
            self.assertLessEqual(max(row["cycles"], row["open_cycles"]), 5)
        self.assertLess(rows[1]["open_error"], 2e-4)
