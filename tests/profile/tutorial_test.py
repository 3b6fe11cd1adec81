"""The tutorial's commands print what it says they do."""

import re

from support import ROOT, HeddleTest, heddle

TEXT = (ROOT / "docs/tutorial.md").read_text()
PROGRAMS = ROOT / "examples/tutorial"


class TutorialTest(HeddleTest):
    def test_the_transcripts_are_true(self) -> None:
        transcripts = re.findall(r"```console\n\$ heddle (\w+) .*?(\w+\.cu)\n(.*?)```", TEXT, re.S)
        self.assertEqual(len(transcripts), 3)
        for subcommand, program, output in transcripts:
            result = heddle(subcommand, PROGRAMS / program)
            self.assertEqual(result.returncode != 0, program == "buggy.cu", result.stderr)
            for line in output.splitlines():
                self.assertIn(line, result.stderr)

    def test_the_quoted_code_is_the_programs(self) -> None:
        buggy, mended = re.findall(r"```cuda\n(.*?)```", TEXT, re.S)
        self.assertIn(buggy, (PROGRAMS / "buggy.cu").read_text())
        self.assertIn(mended, (PROGRAMS / "slow.cu").read_text())

    def test_the_mended_programs_are_clean(self) -> None:
        for program in ["slow.cu", "fast.cu"]:
            result = self.succeed("check", PROGRAMS / program)
            self.assertEqual(result.stdout, "0 elements are wrong\n")
