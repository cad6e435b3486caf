"""The published schema and the program agree, as the jsonschema package reads the one."""

import json
import os
import re
import subprocess
import tempfile
import unittest
from pathlib import Path
from typing import Any

import jsonschema

PROGRAM = Path(os.environ["KERNDIFF"])
SHARE = PROGRAM.parent.parent / "share/kerndiff"
SCHEMA = json.loads((SHARE / "manifest.schema.json").read_text())
VALIDATOR = jsonschema.Draft7Validator(SCHEMA)
LAUNCH = {"grid": 1, "block": 1}


def case(**keys: Any) -> dict[str, Any]:
    return {"source": "k.cu", "launch": LAUNCH, **keys}


def buffer(**keys: Any) -> dict[str, Any]:
    return case(args=[{"name": "out", "type": "f32", "count": 4, **keys}])


def passing(*args: object) -> dict[str, Any]:
    return {"source": "k.cu", "buffers": [{"name": "x", "type": "f32", "count": 4}],
            "steps": [{"launch": LAUNCH, "args": list(args)}]}


def rule(**keys: Any) -> dict[str, Any]:
    return {**buffer(), "axes": [{"name": "N", "values": [1, 2]}],
            "when": [{"if": {"N": 1}, **keys}]}


def function(**keys: Any) -> dict[str, Any]:
    shape = {} if "outputs" in keys else {"reference": "x"}
    return {"type": "f32", "functions": [{"name": "f", "call": "x", **shape, **keys}]}


def complaint(manifest: object) -> str:
    """What the program says against a manifest, or nothing."""
    with tempfile.TemporaryDirectory() as folder:
        (Path(folder) / "k.cu").write_text("")
        (Path(folder) / "k.json").write_text(json.dumps(manifest))
        ran = subprocess.run([PROGRAM, "list", "k.json"], cwd=folder, capture_output=True,
                             encoding="utf-8", check=False)
    assert (ran.returncode, bool(ran.stderr)) in [(0, False), (2, True)], ran
    return ran.stderr


def without_comments(text: str) -> str:
    return re.sub(r'("(?:\\.|[^"\\])*")|//[^\n]*|/\*.*?\*/', lambda found: found[1] or "", text,
                  flags=re.DOTALL)


STRAY: dict[str, Any] = {"stray": 1}
SQUARE = {"a": "out", "b": "out", "m": 2, "n": 2, "k": 2}

# For each object of the schema, a manifest with an unknown key in it.
OBJECTS = {
    "case_keys": case(**STRAY), "launch": case(launch=STRAY), "expect": case(expect=STRAY),
    "earlier_compile": case(after=[STRAY]), "axis": case(axes=[STRAY]),
    "argument_keys": buffer(**STRAY), "generator": buffer(input=STRAY),
    "file": buffer(expected=STRAY), "tolerance": buffer(tolerance=STRAY), "sum": buffer(sum=STRAY),
    "unordered": buffer(unordered=STRAY), "part": buffer(ignore=STRAY),
    "exact_part": buffer(exact=STRAY), "pointer": buffer(pointers=[STRAY]),
    "step": {"source": "k.cu", "steps": [STRAY]}, "address": passing({"buffer": "x", **STRAY}),
    "typed_value": passing({"value": 1, **STRAY}), "struct": passing({"struct": ["x"], **STRAY}),
    "matmul": buffer(matmul=STRAY),
    "table": {**function(), **STRAY}, "function": function(**STRAY),
    "operand": function(operands=[STRAY]), "output": function(outputs=[STRAY]),
    "bound": function(bounds=[STRAY])}

# The same for each list of words.
WORDS = {
    "type": buffer(type="stray"), "route": case(routes=["stray"]),
    "error_class": case(expect={"error": "stray"}), "variant": function(variants=["stray"]),
    "mode": function(bounds=[{"with": "stray"}]), "rounding": function(rounding="stray")}

GOOD = [
    case(**{"$schema": "manifest.schema.json", "since": "12.4", "reference_toolkit": "12.9.86"}),
    {"$schema": "manifest.schema.json", **function()},
    buffer(sum="atomic", tolerance={"ulp": 2}),
    buffer(sum={"of": "1", "into": "i", "terms": 4}),
    buffer(unordered={"record": 2}, expected=[1, "nan"], ignore={"elements": 1, "every": 2}),
    buffer(ignore=[{"bytes": [1, 3], "every": 8}, {"bits": "0x1"}]),
    buffer(exact={"elements": 1, "every": 2}, input={"whole": [-2, 2]}),
    buffer(input={"fill": 1}, matmul={**SQUARE, "beta": "0x1p-1", "layout": "column-major"}),
    buffer(type="e4m3"), buffer(type="e5m2"),
    case(extra_archs=["sm_100"]),
    passing("x", {"buffer": "x", "offset": 1}, {"struct": ["x", {"type": "i8", "value": [1, 2]}]}),
    buffer(variable="v", pointers=[{"buffer": "out", "offset": 4}, {"at": 2}]),
    buffer(ignore=True, unordered=False),
    rule(launch=None, args=None),
    rule(args={"out": {"tolerance": None, "input": {"fill": "-0"}}})]

BAD = [
    [], {}, case(source="k.c"), case(source=[]), case(kernel=None), case(options="-G"),
    case(options=["-arch=sm_80"]), case(archs=["80"]), case(archs=[]), case(routes=["ptx", "ptx"]),
    case(since=12.4), case(since="new"), case(reference_toolkit="12.9"), case(timeout_s=0),
    case(stack_bytes=0), case(stack_bytes=524289), case(heap_bytes="8 MiB"),
    case(contexts=65), case(prints="something"), case(prints=["a\nb"]), case(launch={"grid": 1}),
    case(launch={"grid": [1, 1, 1, 1], "block": 1}), case(expect={"message": "x"}), case(args={}),
    case(axes=[{"name": "N"}]), case(axes=[{"name": "N", "values": ["a/b"]}]),
    case(args=[{"name": "out", "count": 4}]), case(**{"if": {"N": 1}}), case(**{"$schema": 1}),
    rule(axes=[]), rule(args={"out": STRAY}), {**rule(), "when": [{}]},
    buffer(name="1st"), buffer(count=0), buffer(value=1), buffer(input=[]), buffer(input=None),
    buffer(input={"fill": 1, "random": "bits"}), buffer(input={"uniform": [1]}),
    buffer(input={"fill": "one"}), buffer(input={"file": 1}), buffer(expected={"fill": 1}),
    buffer(expected=[1, 2, 3, 4], reference="1"), buffer(reference=" "), buffer(tolerance={}),
    buffer(tolerance={"ulp": 1, "abs": 1}), buffer(tolerance={"abs": -1}), buffer(sum=True),
    buffer(sum="x"), buffer(sum={"into": "i"}), buffer(sum="atomic", reference="1"),
    buffer(exact={}), buffer(exact={"elements": 1}, sum="atomic"), case(extra_archs=["100"]),
    buffer(unordered=2), buffer(unordered={"record": 0}), buffer(ignore={}),
    buffer(ignore={"bytes": 1, "elements": 1}), buffer(ignore={"bits": 1, "every": 2}),
    buffer(ignore={"elements": [1]}), {"functions": []}, function(operands=[]),
    passing(1), passing({"struct": []}), passing({"buffer": "x", "offset": -1}), buffer(variable=""),
    {**passing(), "steps": []}, {**passing(), "steps": [{}]}, buffer(pointers=[{"offset": 1}]),
    buffer(matmul={"a": "out"}), buffer(matmul={**SQUARE, "layout": "rows"}),
    buffer(matmul=SQUARE, sum="atomic"), buffer(matmul=SQUARE, reference="1"),
    function(type="e4m3"), function(result="e5m2"),
    function(slow="yes"), *OBJECTS.values(), *WORDS.values()]


class Schema(unittest.TestCase):
    def test_it_is_a_valid_schema(self) -> None:
        jsonschema.Draft7Validator.check_schema(SCHEMA)

    def test_the_whole_suite_is_valid(self) -> None:
        suite = (SHARE / "cases").resolve()
        manifests = set(suite.rglob("*.json")) - {suite / "known-failures.json"}
        self.assertGreater(len(manifests), 100)
        for manifest in manifests:
            with self.subTest(manifest):
                VALIDATOR.validate(json.loads(without_comments(manifest.read_text())))

    def test_both_take_the_good(self) -> None:
        for manifest in GOOD:
            with self.subTest(manifest):
                VALIDATOR.validate(manifest)
                self.assertEqual(complaint(manifest), "")

    def test_both_refuse_the_bad(self) -> None:
        for manifest in BAD:
            with self.subTest(manifest):
                self.assertFalse(VALIDATOR.is_valid(manifest))
                self.assertIn("k.json: ", complaint(manifest))

    def test_both_have_the_same_keys_and_words(self) -> None:
        for part, probes, lead in [("properties", OBJECTS, "the keys here are "),
                                   ("enum", WORDS, "one of ")]:
            for name, manifest in probes.items():
                with self.subTest(name):
                    listed = complaint(manifest).partition(lead)[2].partition(", not ")[0]
                    self.assertEqual(set(listed.strip().split(", ")),
                                     set(SCHEMA["definitions"][name][part]))

    def test_no_object_of_either_escapes_that_comparison(self) -> None:
        definitions = SCHEMA["definitions"].items()
        self.assertEqual({name for name, one in definitions
                          if one.get("additionalProperties") is False}, set(OBJECTS))
        self.assertEqual({name for name, one in definitions if "enum" in one}, set(WORDS))
        # So an object that the program reads cannot stand in the schema with open keys.
        self.assertEqual([name for name, one in definitions if "properties" in one
                          and "allOf" not in one and name not in OBJECTS], [])


if __name__ == "__main__":
    unittest.main()
