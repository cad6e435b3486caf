"""What the tests of the scripts in ci/ share."""

import subprocess
import tempfile
import unittest
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parent.parent.parent


class ScriptTest(unittest.TestCase):
    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def write(self, name: str, text: str) -> Path:
        file = self.folder / name
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text, encoding="utf-8")
        return file

    def call(self, script: str, *arguments: str | Path) -> tuple[int, str]:
        """Gives the exit status, and stdout followed by stderr."""
        done = subprocess.run([CHECKOUT / "ci" / script, *arguments], check=False,
                              capture_output=True, text=True)
        return done.returncode, done.stdout + done.stderr
