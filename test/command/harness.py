"""What the tests of the installed command share."""

import os
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PREFIX = Path(os.environ["MIRC_TEST_PREFIX"])
MIRC = PREFIX / "bin/mirc"

DOUBLE = """use cuda_device::{DisjointSlice, kernel, thread};

#[kernel]
fn double(mut x: DisjointSlice<u32>) {
    if let Some(value) = x.get_mut(thread::index_1d()) {
        *value *= 2;
    }
}
"""


def storing(expression, items=""):
    """The source of a kernel `store` that writes the value to `out`."""
    return (
        f'{items}\n#[unsafe(no_mangle)]\npub extern "ptx-kernel" fn store(out: &mut u64) {{ *out = {expression}; }}\n'
    )


class CommandTest(unittest.TestCase):
    is_slow = False

    def setUp(self):
        scratch = tempfile.TemporaryDirectory(prefix="mirc tést ")
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name).resolve()
        self.env = {**os.environ, "PATH": f"{MIRC.parent}:{os.environ['PATH']}"}

    def write(self, name, contents):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(contents.encode() if isinstance(contents, str) else contents)
        return path

    def write_script(self, name, body):
        path = self.write(name, f"#!/bin/sh\n{body}\n")
        path.chmod(0o755)
        return path

    def read(self, name):
        return (self.folder / name).read_text()

    def command(self, *words, status=0, env=None, folder=".", **options):
        if "input" not in options:
            options["stdin"] = subprocess.DEVNULL
        options.setdefault("stdout", subprocess.PIPE)
        done = subprocess.run(
            [str(word) for word in words],
            cwd=self.folder / folder,
            env={**self.env, **{name: str(value) for name, value in (env or {}).items()}},
            stderr=subprocess.PIPE,
            text=True,
            timeout=600,
            **options,
        )
        self.assertEqual(done.returncode, status, f"{words}\n{done.stderr[-3000:]}")
        return done

    def mirc(self, *words, **options):
        return self.command(MIRC, *words, **options)

    def error(self, *words, status=1, **options):
        return self.mirc(*words, status=status, **options).stderr

    def ptx(self, *words, **options):
        return self.mirc(*words, "--emit", "ptx", **options).stdout

    def stored(self, *words, **options):
        """What a kernel made by `storing` writes."""
        printed = self.mirc("run", *words, "--device", "cpu", "out=0", **options).stdout
        return int(printed.removeprefix("out = ").strip("[]\n"))
