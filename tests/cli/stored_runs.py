"""Runs for the tests of `kerndiff report`: real ones, and ones made hostile or large from those."""

import json
import os
import subprocess
import tempfile
from functools import cache
from pathlib import Path
from typing import Any

Json = dict[str, Any]

SCRATCH = tempfile.TemporaryDirectory()
FOLDER = Path(SCRATCH.name)
SAMPLES = sorted((Path(__file__).parent.parent / "results/samples").glob("results-*.json"))
assert SAMPLES

MARKUP = ("</script><img src=x onerror=alert(1)>]]><!-- &amp; \"' ``` `x` \\| **b** [a](b) "
          "@someone #1 www.example.invalid a@example.invalid {nonce}")
HOSTILE = MARKUP + "\n\n# \x1b[31m\0\ufffe\u202e"
SPELLED = MARKUP + r"\x0a\x0a# \x1b[31m\x00\ufffe\u202e"
HOSTILE_NAME = "<img src=x onerror=alert(1)>`@someone|&amp;"


def kerndiff(*arguments: str | Path) -> subprocess.CompletedProcess[str]:
    return subprocess.run([os.environ["KERNDIFF"], *arguments], cwd=FOLDER, capture_output=True,
                          encoding="utf-8", check=False)


def report(*arguments: str | Path) -> str:
    done = kerndiff("report", *arguments)
    assert done.returncode == 0, done.stderr
    return done.stdout


def run(name: str, *arguments: str | Path, driver: str = "emulator") -> Path:
    done = kerndiff("run", *arguments, "--driver", driver, "--out", name)
    assert done.returncode in (0, 1), done.stderr
    return FOLDER / name


def load(folder: Path) -> Json:
    stored: Json = json.loads((folder / "results.json").read_text())
    return stored


def store(name: str, stored: Json) -> Path:
    (FOLDER / name).mkdir()
    (FOLDER / name / "results.json").write_text(json.dumps(stored))
    return FOLDER / name


@cache
def real_run() -> Path:
    """On the middle toolkit mul24_widen is wrong. One field is removed, and erff drifts."""
    return run("real", "faults/mul24_widen", "faults/removed_clockrate_field", "math/f32/erff",
               "--toolkit", "12.9.86,13.1.80,13.3.33")


@cache
def driver_run() -> Path:
    return run("drivers", "basics/saxpy", "--toolkit", "11.8.89,12.2.140",
               driver="jit:535.216.03,jit:550")


@cache
def thin_run() -> Path:
    """A pass in which the third line never runs."""
    (FOLDER / "thin.cu").write_text(
        "__global__ void k(unsigned* x) {\n  if (*x > 77)\n"
        "    for (int turn = 0; turn < 12; ++turn) *x = *x * *x ^ *x >> 3;\n}\n")
    (FOLDER / "thin.json").write_text(json.dumps({
        "source": "thin.cu", "launch": {"grid": [1], "block": [1]},
        "args": [{"name": "x", "type": "u32", "input": [1], "expected": [1]}]}))
    return run("thin", "thin.json", "--toolkit", "13.0.88")


@cache
def hostile_case_run() -> Path:
    """A case with markup in its name, and more in its source and so in its compiler's log."""
    (FOLDER / "cases").mkdir()
    (FOLDER / "cases/k.cu").write_bytes(f"#error {MARKUP} \x1b\x01".encode() + b"\xff\n")
    (FOLDER / f"cases/{HOSTILE_NAME}.json").write_text('{"source": "k.cu"}')
    return run("hostile-case", "cases", "--toolkit", "13.0.88")


@cache
def hostile_run() -> Path:
    """The real run, with HOSTILE after each text that is free."""
    free = {"case", "toolkit", "from", "to", "driver", "device", "arch", "option_set", "reason",
            "name", "message", "file", "where", "version", "origin", "started", "kerndiff",
            "repeat", "loaded_files", "loaded_file", "sources", "artifacts", "case_hash", "cases"}

    def spoil(value: Any, key: str) -> Any:
        if isinstance(value, dict):
            return {name: spoil(part, name) for name, part in value.items()}
        if isinstance(value, list):
            return [spoil(part, key) for part in value]
        return value + HOSTILE if isinstance(value, str) and key in free else value

    stored = spoil(load(real_run()), "")
    stored["baseline"] = {"folder": HOSTILE}
    failures = [result for result in stored["results"] if result["status"] == "fail"]
    failures[0]["stale"] = failures[-1]["known"] = HOSTILE
    return store(HOSTILE_NAME, stored)


@cache
def large_run() -> Path:
    """2,000 cases on 25 toolkits. The last of them all fails."""
    stored = load(real_run())
    kept = ("driver", "device", "arch", "route", "option_set", "depth", "case_hash", "status",
            "reason", "verified", "approximated")
    model: Json = {key: stored["results"][0][key] for key in kept} | {"outputs": []}
    stored["changes"] = []
    stored["results"] = [model | {"case": f"case{case:04}", "toolkit": f"12.{minor}.0"}
                         for case in range(2000) for minor in range(25)]
    stored["results"][-1] |= {"status": "fail", "reason": "the needle"}
    return store("large", stored)
