"""The scripts in scripts/ give what LAMMPS (29 Sep 2021) gave: see `record`."""

import os
import shutil
import unittest

from harness import CRYSTAL, DOUBLE, Case, rows


class OneRank(Case):
    def test_double_precision_with_lists(self) -> None:
        for name in ["melt", "argon", "mixture", "language"]:
            with self.subTest(name):
                self.setUp()
                self.assert_matches_lammps(name, 1e-8, *DOUBLE, "-forces", "lists")

    def test_mixed_precision_with_lists(self) -> None:
        self.assert_matches_lammps("melt", 1e-4)
        self.assert_matches_lammps("language", 1e-4, "-forces", "lists")

    def test_all_pairs(self) -> None:
        self.assert_matches_lammps("argon", 1e-8, *DOUBLE, "-forces", "pairs")


@unittest.skipUnless(os.environ.get("HEDDLE_MD_HAS_MPI") and shutil.which("mpirun"), "needs MPI")
class ManyRanks(Case):
    @staticmethod
    def mpirun(ranks: int) -> list[str]:
        return ["mpirun", "--allow-run-as-root", "--oversubscribe", "-np", str(ranks)]

    def test_two_ranks(self) -> None:
        self.assert_matches_lammps("argon", 1e-8, *DOUBLE, "-forces", "pairs", under=self.mpirun(2))

    def test_four_ranks(self) -> None:
        options = [*DOUBLE, "-forces", "lists"]
        self.assert_matches_lammps("mixture", 1e-8, *options, under=self.mpirun(4))

    def test_noise_ignores_ranks_even_if_one_is_empty(self) -> None:
        script = CRYSTAL.replace("0 5 0 5 0 5", "0 15 0 4 0 4").replace(
            "create_atoms 1 box", "region slab block 0 4 0 4 0 4\ncreate_atoms 1 region slab"
        )
        script += "fix 1 all nve\nfix 2 all langevin 1 2 0.5 9 zero yes\nrun 30\n"
        together = self.simulate(script, *DOUBLE, under=self.mpirun(3))
        self.assertIn("3 by 1 by 1 ranks", together)
        self.assertEqual(rows(together), rows(self.simulate(script, *DOUBLE)))

    def test_an_error_is_reported_once(self) -> None:
        result = self.launch("units si\n", under=self.mpirun(2))
        self.assertNotEqual(result.returncode, 0)
        self.assertEqual(result.stderr.count("'si' is not supported"), 1)
