"""What the dynamics promise beyond agreeing with LAMMPS."""

import itertools
import math
import random
import statistics
import subprocess
import time
from pathlib import Path

from harness import CRYSTAL, DOUBLE, HERE, PROGRAM, Case, rows

Point = list[float]
LISTS = ["-forces", "lists"]


def energy_of(points: list[Point], lengths: Point, cutoff: float) -> float:
    total = 0.0
    for a, b in itertools.combinations(points, 2):
        distance = math.hypot(*map(math.remainder, map(float.__sub__, a, b), lengths))
        total += 4 * (distance**-12 - distance**-6) if distance < cutoff else 0
    return total


class Pairs(Case):
    def check_block(self, counts: list[int], lengths: Point, cutoff: float) -> None:
        """A jittered block of atoms that straddles the corner of the box."""
        noise = random.Random(1)
        cells = itertools.product(*map(range, counts))
        points = [[1.1 * (k - 1) + noise.uniform(-0.1, 0.1) for k in cell] for cell in cells]
        script = "region box block 0 {} 0 {} 0 {}\ncreate_box 1 box\n".format(*lengths)
        script += "".join("create_atoms 1 single {} {} {} remap yes\n".format(*p) for p in points)
        script += f"mass 1 1\npair_style lj/cut {cutoff}\npair_coeff 1 1 1 1\n"
        script += "thermo_style custom step pe\nthermo_modify norm no format float %.15g\nrun 0\n"
        wanted = energy_of(points, lengths, cutoff)
        for options, tolerance in [([*DOUBLE, *LISTS], 1e-11), (LISTS, 1e-5), ([], 1e-5)]:
            got = rows(self.simulate(script, *options))[0][1]
            self.assertAlmostEqual(got / wanted, 1, delta=tolerance)

    def test_lists_grow_for_a_droplet_in_a_vacuum(self) -> None:
        self.check_block([7, 7, 7], [300.0, 200.0, 250.0], 4.5)

    def test_a_box_of_just_twice_the_cutoff(self) -> None:
        self.check_block([5, 5, 8], [5.5, 5.5, 8.8], 2.75)

    def test_a_cutoff_with_hundreds_of_neighbors(self) -> None:
        self.check_block([10, 10, 10], [11.0, 11.0, 17.5], 5.5)


class Trajectories(Case):
    def final_state(self, commands: str, *options: str, threads: int = 2) -> str:
        under = ["env", f"HEDDLE_THREADS={threads}"]
        self.simulate(f"{commands}\nwrite_data final\n", *options, under=under)
        return (self.folder / "final").read_text()

    def test_neither_output_nor_threads_change_a_bit(self) -> None:
        for fixes in ["nve\nfix 2 all langevin 1 1 1 3", "nvt temp 1 2 0.5"]:
            script = f"{CRYSTAL}fix 1 all {fixes}\n"
            self.assertEqual(
                self.final_state(script + "run 60", *LISTS, threads=1),
                self.final_state(script + "thermo 7\nrun 60", *LISTS, threads=3),
            )

    def test_langevin_holds_each_type_at_its_temperature(self) -> None:
        script = CRYSTAL.replace("create_box 1", "create_box 2").replace("mass 1 1", "mass * 1")
        script += """pair_coeff * * 0 1 1.0
            set atom 1*250 type 2
            mass 2 9
            group heavy type 2
            compute heavy heavy temp
            velocity all zero linear
            fix 1 all nve
            fix 2 all langevin 1.5 1.5 0.05 8 scale 2 2 zero yes
            thermo_style custom step temp c_heavy
            thermo 10
            run 1500
            """
        samples = rows(self.simulate(script))[10:]
        # Each sample of 250 atoms scatters by 5%.
        self.assertAlmostEqual(statistics.fmean(row[1] for row in samples), 1.5, delta=0.03)
        self.assertAlmostEqual(statistics.fmean(row[2] for row in samples), 1.5, delta=0.04)

    def test_langevin_draws_new_noise_for_steps_that_come_again(self) -> None:
        # Free atoms forget their past in a few damping times, so the same noise would end alike.
        script = f"""{CRYSTAL}pair_coeff 1 1 0 1
            fix 1 all nve
            fix 2 all langevin 1 1 0.01 8
            """
        ends = rows(self.simulate(script + "reset_timestep 0\nrun 50\n" * 3))[1::2]
        for first, second in itertools.combinations(ends, 2):
            self.assertNotAlmostEqual(first[1], second[1], delta=1e-4)

    def test_the_checker_finds_nothing(self) -> None:
        script = f"""{CRYSTAL}compute g all rdf 10
            fix 1 all nvt temp 2 2 0.5
            fix 2 all langevin 2 2 1 1 zero yes
            fix 3 all momentum 2 linear 1 1 1
            neighbor 0.05 bin
            thermo_style custom step pe press c_g[5][2]
            run 3
            """
        checker = [str(Path(PROGRAM).with_name("heddle")), "check"]
        for path in ["lists", "pairs"]:
            self.assertEqual(len(rows(self.simulate(script, "-forces", path, under=checker))), 2)


class Restarts(Case):
    RUN = """fix bath all nvt temp 1 1 0.5
        compute moved all msd
        thermo_style custom step pe f_bath c_moved[4]
        thermo_modify format float %.17g
        restart 20 saved
        run {} upto
        """

    def test_a_killed_run_resumes_bit_for_bit(self) -> None:
        (self.folder / "endless").write_text(CRYSTAL + self.RUN.format(10**9))
        command = [PROGRAM, "-in", "endless", "-screen", "none", *LISTS]
        with subprocess.Popen(command, cwd=self.folder) as process:
            while process.poll() is None and not (self.folder / "saved.40").exists():
                time.sleep(0.002)
            process.kill()
        steps = [file.suffix[1:] for file in self.folder.glob("saved.*")]
        latest = max(int(step) for step in steps if step.isdigit())
        rest = self.RUN.format(latest + 30)
        resumed = rows(self.simulate("read_restart saved.*\n" + rest, *LISTS))
        self.assertEqual(resumed[0][0], latest)
        self.assertEqual(resumed[-1], rows(self.simulate(CRYSTAL + rest, *LISTS))[-1])

    def test_format_version_1_stays_readable(self) -> None:
        script = f"""read_restart "{HERE / "version1.restart"}"
            fix bath all nvt temp 90 90 100
            thermo_style custom step time atoms pe temp f_bath
            run 0
            print "= $(count(heavy)) $(mass(all):%.3f) $(dt)"
            """
        screen = self.simulate(script, *DOUBLE)
        self.assertEqual(rows(screen), [[50, 100, 32, -18.912242, 34.296196, 1.0172963]])
        self.assertIn("= 8 1629.120 2\n", screen)

    def test_a_released_file_resumes_with_every_kind_of_state(self) -> None:
        script = (HERE / "version1-states.in").read_text()
        definitions = script[script.index("fix bath") : script.index("run 20")]
        rest = script[script.index("thermo_style") :]
        start = f'read_restart "{HERE / "version1-states.restart"}"\n'
        got = rows(self.simulate(start + definitions + rest, *DOUBLE))[-1]
        # The last row of the run that wrote the file.
        wanted = [80, 0.26, 31, -2.59266530466, 2208.09288714]
        wanted += [-0.0571357984745, 0.0143872773464, 0.0825046797722, -0.526380202968]
        for value, reference in zip(got, wanted, strict=True):
            self.assertAlmostEqual(value / reference, 1, delta=1e-9)

    def test_format_version_1_is_still_what_is_written(self) -> None:
        released = HERE / "version1-states.restart"
        self.simulate(f'read_restart "{released}"\nwrite_restart again\n')
        self.assertEqual((self.folder / "again").read_bytes(), released.read_bytes())

    def test_damage_and_later_versions_are_refused(self) -> None:
        good = (HERE / "version1.restart").read_bytes()
        for content, phrase in [
            (good[:-100], "damaged"),
            (good[:500] + bytes([good[500] ^ 1]) + good[501:], "damaged"),
            (good[:8] + b"\2" + good[9:], "format version 2"),
            (good[:9], "ends too soon"),
            (b"LammpS RestartT\0", "restart2data"),
            (b"", "not a restart file"),
        ]:
            (self.folder / "bad").write_bytes(content)
            self.assert_fails("read_restart bad\n", "cannot restart from bad", phrase)
