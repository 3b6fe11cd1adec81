"""Scripts and data files as people write them, and as they get them wrong."""

from harness import CRYSTAL, Case, rows

DATA = """\
A title, which may say 7 atoms

3 atoms
2 atom types
0 bonds
0 10 xlo xhi
-5 5 ylo yhi
0 1.2e1 zlo zhi

Masses

2 4.0
1 1.0 # helium

Atoms # atomic

30 2 1.5 0 0 -1 0 2
4 1 10.25 0 0 0 0 0
11 1 5 +1 3 0 1 0

Velocities

11 0 0 1
30 1 0 0
4 0 -1 0
"""
READ = "read_data data\npair_style lj/cut 2.5\npair_coeff * * 1 1\n"


class GoodInput(Case):
    def test_unsorted_ids_image_flags_tabs_and_crlf(self) -> None:
        (self.folder / "data").write_bytes(DATA.replace(" ", "\t").replace("\n", "\r\n").encode())
        script = "\ufeff# Comment\nread_data\t&\n  data # more\n\n"
        script += "write_dump all custom atoms id type x xu yu zu &  \n vx vy vz"
        self.simulate(script.replace("\n", "\r\n"))
        self.assertEqual(
            (self.folder / "atoms").read_text().splitlines()[-3:],
            ["4 1 0.25 10.25 0 0 0 -1 0", "11 1 5 5 11 3 0 0 1", "30 2 1.5 -8.5 0 24 1 0 0"],
        )

    def test_var_overrides_and_the_log_has_the_table(self) -> None:
        script = f'variable n index 9\n{CRYSTAL}fix 1 all nve\nrun $n\nprint "${{shift}}"\n'
        screen = self.simulate(script, "-var", "n", "2", "-v", "shift", "-1.5", "-log", "my log")
        self.assertEqual([row[0] for row in rows(screen)], [0, 2])
        self.assertIn("\n-1.5\n", screen)
        self.assertEqual(rows((self.folder / "my log").read_text()), rows(screen))

    def test_a_loop_may_end_on_a_measured_value(self) -> None:
        script = f"""{CRYSTAL}fix 1 all nve
            label again
            run 5
            if "$(temp) > 1.2" then "jump SELF again"
            variable third equal 1/(pe-1/atoms)
            print "${{third}}"
            quit 3
            """
        result = self.launch(script)
        self.assertEqual(result.returncode, 3, result.stderr)
        temperatures = [row[1] for row in rows(result.stdout)]
        self.assertLess(temperatures[-1], 1.2)
        self.assertGreater(min(temperatures[:-1]), 1.2)


class BadInput(Case):
    def test_what_is_unsupported_stops_before_any_run(self) -> None:
        for line, phrase in [
            ("minimise 0 0 9 9", "'minimise' is not supported"),
            ("fix 2 all npt temp 1 1 1 iso 1 1 1", "'npt' is not supported"),
            ("fix 2 all langevin 1 1 1 7 gjf vhalf", "'vhalf' is not supported"),
            ("fix 2 all nvt temp v_t 1 1", "varies during a run"),
            ("pair_style eam", "only lj/cut"),
            ("pair_modify table 12", "'table' is not supported"),
            ("neigh_modify exclude type 1 1", "'exclude' is not supported"),
            ("boundary p p f", "'f' is not supported"),
            ("thermo_style custom step cella", "'cella' is not supported"),
            ("thermo_modify format float %s", "not a format"),
            ("dump 1 all atom 5 out.gz", "only plain text"),
            ("dump 1 all atom 5 missing/out", "cannot write missing/out"),
            ("run 10 every 2 NULL", "'every' is not supported"),
            ("timestep 0,005", "must be a number"),
            ("mass 1", "the mass is missing"),
            ('print "open', "never closed"),
            ("print $(2*(3)", "never closed"),
            ("print $(gyration(all))", "gyration() is not supported"),
        ]:
            # After a measured value is used, the flow of the script can no longer be foreseen.
            for between in ["", "print $(pe)"]:
                with self.subTest(line, between=between):
                    script = f"{CRYSTAL}fix 1 all nve\nrun 1000000000\n{between}\n{line}\n"
                    self.assertEqual(self.assert_fails(script, "in:12: error", phrase, line), "")

    def test_an_incomplete_system_names_what_it_lacks(self) -> None:
        for old, new, phrase in [
            ("mass 1 1\nvelocity all create 2 17", "", "mass of type 1 is not set"),
            ("pair_coeff 1 1 1 1", "", "pair_coeff 1 1 is not set"),
            ("2.5", "4.3", "too small for the cutoff: it is 8.39798 long in x"),
            ("mass 1 1", "mass 2 1", "must be from 1 to 1"),
            ("mass 1 1", "mass 1 ${m}", "'m' is not defined"),
            ("mass 1 1", "mass 1 1\nthermo_style custom c_x", "no compute 'x'"),
            ("mass 1 1", "mass 1 1\nfix a all nve\nfix b all nvt temp 1 1 1", "both move atom 1"),
            ("mass 1 1", "variable a equal v_a\nmass 1 $a", "depends on itself"),
        ]:
            with self.subTest(phrase):
                self.assert_fails(CRYSTAL.replace(old, new) + "run 1\n", phrase)

    def test_an_empty_script(self) -> None:
        self.assert_fails("# Nothing\n", "in has no commands")

    def test_a_bad_data_file_names_its_line(self) -> None:
        for old, new, phrase in [
            ("3 atoms", "4 atoms", "data:21: the Atoms section has 3 rows"),
            ("3 atoms", "2 atoms", "data:19: the section above has more rows"),
            ("0 bonds", "0 1 0 xy xz yz", "data:5: 'xy xz yz' is not supported"),
            ("# atomic", "# full", "data:15: this section is for the style 'full'"),
            ("4 1 10.25", "30 1 10.25", "the id 30 twice"),
            ("4 1 10.25", "4 3 10.25", "data:18: the atom type must be from 1 to 2"),
            ("10.25", "nan", "data:18: a coordinate must be a number"),
            ("10.25", "1e30", "atom 4 is lost far outside the box"),
            ("10.25 0 0 0", "10.25 0 0", "data:18: an atom has `id type x y z`"),
            ("30 1 0 0", "31 1 0 0", "data:24: there is no atom 31"),
        ]:
            with self.subTest(phrase):
                (self.folder / "data").write_text(DATA.replace(old, new))
                self.assert_fails(READ, phrase)

    def test_overlapping_and_lost_atoms(self) -> None:
        for old, new, phrases in [
            ("10.25", "1.5", ["energy of atom 4 is infinite", "overlaps atom 30"]),
            (
                "10.25",
                "1.7",
                ["atom 30 is lost at step 1", "overlaps atom 4, at a distance of 0.2"],
            ),
            ("11 0 0 1", "11 0 0 900", ["atom 11 is lost at step 1", "time step is too long"]),
        ]:
            with self.subTest(phrases[0]):
                (self.folder / "data").write_text(DATA.replace(old, new))
                self.assert_fails(READ + "fix 1 all nve\nrun 10\n", *phrases)

    def test_a_rejected_script_leaves_old_output_alone(self) -> None:
        for name in ["log.lammps", "frames"]:
            (self.folder / name).write_text("precious")
        self.assert_fails(CRYSTAL + "dump 1 all atom 1 frames\nrun 1\nkspace_style pppm 1\n")
        for name in ["log.lammps", "frames"]:
            self.assertEqual((self.folder / name).read_text(), "precious")

    def test_the_log_cannot_replace_the_script(self) -> None:
        for option in ["-log", "-screen"]:
            self.assertIn("./in is the script", self.launch(CRYSTAL, option, "./in").stderr)
            self.assertEqual((self.folder / "in").read_text(), CRYSTAL)

    def test_a_full_standard_output_is_an_error(self) -> None:
        result = self.launch(CRYSTAL, under=["sh", "-c", '"$@" >/dev/full', "sh"])
        self.assertEqual(result.returncode, 1)
        self.assertIn("cannot write the standard output", result.stderr)

    def test_a_pressure_whose_temperature_has_become_something_else(self) -> None:
        script = CRYSTAL + "uncompute thermo_temp\ncompute thermo_temp all ke\nprint $(press)\n"
        self.assert_fails(script, "'thermo_temp' is not a temperature")
