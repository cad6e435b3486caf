"""Writes manifests whose buffers are NumPy arrays."""

import json
from pathlib import Path
from typing import Any

import numpy as np

Json = dict[str, Any]

# For kernels of a few float operations on values near 1, whose error is some 1e-7. It allows for
# contraction and for a math function's documented bound.
CLOSE: Json = {"tolerance": {"abs": 2e-6, "rel": 2e-6}}


def value(name: str, element_type: str, number: Any) -> Json:
    return {"name": name, "type": element_type, "value": number}


class Manifest:
    def __init__(self, folder: Path, name: str) -> None:
        self.folder = folder
        self.name = name
        self.args: list[Json] = []

    def buffer(self, name: str, before: Any, after: Any, rule: Json) -> Json:
        """A buffer that the kernel leaves as it was needs no expected values."""
        argument = {"name": name, "input": self.saved(f"{name}.input", before)}
        if not np.array_equal(before, after):
            argument["expected"] = self.saved(f"{name}.expected", after)
            argument.update(rule if after.dtype.kind == "f" or "unordered" in rule else {})
        return argument

    def saved(self, name: str, array: Any) -> Json:
        file = f"{self.name}.{name}.npy"
        np.save(self.folder / file, array)
        return {"file": file}

    def write(self, keys: Json) -> None:
        text = json.dumps({**keys, "args": self.args}, indent=1)
        (self.folder / f"{self.name}.json").write_text(text + "\n")
