"""Builds and runs this folder's programs as a user would."""

import os
import shutil
import subprocess
import tempfile
import unittest
from collections.abc import Sequence
from pathlib import Path
from typing import ClassVar

HERE = Path(__file__).resolve().parent
HEDDLE = Path(os.environ.get("HEDDLE", HERE.parent.parent / "build/bin/heddle"))
TIME_LIMIT = 200

Command = Sequence[str | Path]
Result = subprocess.CompletedProcess[str]


class ProgramTest(unittest.TestCase):
    """A class shares its programs, and each test starts with an empty cache."""

    folder: ClassVar[Path]
    built: ClassVar[dict[tuple[str, ...], Path]]

    @classmethod
    def setUpClass(cls) -> None:
        cls.folder = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        cls.built = {}

    def setUp(self) -> None:
        self.cache = self.folder / "cache"
        self.addCleanup(shutil.rmtree, self.cache, ignore_errors=True)

    def attempt(self, command: Command, **settings: str) -> Result:
        defaults = {"HEDDLE_DEVICE": "cpu", "HEDDLE_CACHE_DIR": str(self.cache)}
        return subprocess.run(
            command,
            env=os.environ | defaults | settings,
            capture_output=True,
            text=True,
            timeout=TIME_LIMIT,
            check=False,
        )

    def succeed(self, command: Command, **settings: str) -> Result:
        result = self.attempt(command, **settings)
        self.assertEqual(result.returncode, 0, f"{command} with {settings}:\n{result.stderr}")
        return result

    def program(self, name: str, *flags: str) -> Path:
        key = (name, *flags)
        if key not in self.built:
            binary = self.folder / f"{name}-{len(self.built)}"
            self.succeed([HEDDLE, "cc", HERE / f"{name}.cu", *flags, "-o", binary])
            self.built[key] = binary
        return self.built[key]

    def cached_files(self) -> list[Path]:
        return [path for path in self.cache.rglob("*") if path.is_file()]

    def cached_bytes(self) -> int:
        return sum(path.stat().st_size for path in self.cached_files())
