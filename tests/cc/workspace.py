"""A folder in which a test uses the `heddle` command as a person would."""

import os
import subprocess
import tempfile
import unittest
from pathlib import Path

HEDDLE = Path(os.environ["HEDDLE"])

Result = subprocess.CompletedProcess[str]


class Workspace(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory(prefix="héddle test ")))
        self.cache = self.folder / "cache"
        self.environment = {**os.environ, "HEDDLE_CACHE_DIR": str(self.cache)}

    def write(self, name: str, text: str) -> Path:
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
        return path

    def start(self, *command: str | Path) -> subprocess.Popen[str]:
        pipe = subprocess.PIPE
        return subprocess.Popen(
            command, cwd=self.folder, env=self.environment, stdout=pipe, stderr=pipe, text=True
        )

    def execute(self, *command: str | Path) -> Result:
        with self.start(*command) as process:
            stdout, stderr = process.communicate()
        return Result(command, process.returncode, stdout, stderr)

    def succeed(self, *command: str | Path) -> Result:
        result = self.execute(*command)
        self.assertEqual(result.returncode, 0, result.stdout + result.stderr)
        return result

    def cc(self, *arguments: str) -> Result:
        return self.succeed(HEDDLE, "cc", *arguments)

    def cc_error(self, *arguments: str) -> str:
        result = self.execute(HEDDLE, "cc", *arguments)
        self.assertEqual(result.returncode, 1, result.stderr)
        return result.stderr
