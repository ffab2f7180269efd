import os
import resource
import shutil
import signal
import subprocess
import tarfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from harness import DOUBLE, MIRC, ROOT, CommandTest, storing


def limit_files_to(size):
    return lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))


class Outputs(CommandTest):
    def setUp(self):
        super().setUp()
        self.write("k.rs", DOUBLE)
        self.write("k.ptx", "old")

    def assert_nothing_changed(self, *others):
        self.assertEqual(self.read("k.ptx"), "old")
        self.assertEqual({path.name for path in self.folder.iterdir()}, {"k.rs", "k.ptx", *others})

    def test_a_full_disk_leaves_the_old_output(self):
        self.mirc("k.rs", "-o", "k.mir")
        self.assertIn("cannot write `k.ptx`", self.error("k.mir", preexec_fn=limit_files_to(100)))
        self.assert_nothing_changed("k.mir")
        with open("/dev/full", "w") as full:
            self.assertIn("No space left", self.error("k.mir", "-o", "-", stdout=full))
        self.assertIn("cannot write `none/k.ptx`", self.error("k.mir", "-o", "none/k.ptx"))

    def test_a_kill_at_any_moment_leaves_the_old_output_or_the_new(self):
        self.mirc("k.rs", "-o", "k.mir")
        started = time.monotonic()
        new = self.ptx("k.mir")
        duration = time.monotonic() - started
        for step in range(20):
            self.write("k.ptx", "old")
            with subprocess.Popen([MIRC, "k.mir"], cwd=self.folder, env=self.env) as process:
                time.sleep(duration * step / 16)
                process.kill()
            self.assertIn(self.read("k.ptx"), ["old", new])

    def test_a_missing_or_failing_rustc(self):
        answering = f'case $1 in -V|--print*) exec "{shutil.which("rustc")}" "$1";; esac\n'
        self.ptx("k.rs")
        for rustc, cause in [
            ("/no/rustc", "No such file"),
            (self.write_script("bin/broken", "echo no toolchain >&2; exit 1"), "no toolchain"),
            (self.write_script("bin/other", "echo gcc 12"), "expected a version of rustc"),
            (self.write_script("bin/old", "echo rustc 1.70.0"), "needs Rust 1.90"),
            (self.write_script("bin/failing", answering + "exit 101"), "status 101"),
            (self.write_script("bin/killed", answering + "echo fn half; kill -KILL $$"), "stopped"),
        ]:
            self.assertIn(cause, self.error("k.rs", env={"RUSTC": rustc}))
        self.assertIn(
            "cannot find `rustc`", self.error("k.rs", env={"PATH": "/none", "CARGO_HOME": "/none", "RUSTC": ""})
        )
        self.assert_nothing_changed("bin")

    def test_a_newer_rustc_is_tried_and_a_failure_says_so(self):
        newer = self.write_script(
            "rustc", 'case $1 in -V) echo rustc 1.200.0;; --print*) rustc "$1";; *) exit 1;; esac'
        )
        message = self.error("k.rs", env={"RUSTC": newer, "MIRC_CACHE": self.folder / "cache"})
        self.assertRegex(message, r"(?s)compiling `core`.*rustc 1.200.0 is untested")

    def test_a_shim_is_asked_each_time_and_rustup_only_when_its_choice_may_change(self):
        shim = self.write_script("bin/rustc", 'case $1 in -V) echo rustc "$RELEASE";; *) echo /none;; esac')
        for release in ("1.91.7", "1.92.7"):
            self.assertIn(release, self.mirc("doctor", status=1, env={"RUSTC": shim, "RELEASE": release}).stdout)
        os.link(shim, self.folder / "bin/rustup")
        env = {"RUSTC": shim, "RUSTUP_TOOLCHAIN": "", "MIRC_CACHE": self.folder / "cache"}
        for release, choice, seen in [("1.91.7", "a", "1.91.7"), ("1.92.7", "a", "1.91.7"), ("1.92.7", "b", "1.92.7")]:
            self.write("rust-toolchain.toml", choice)
            self.assertIn(seen, self.mirc("doctor", status=1, env={**env, "RELEASE": release}).stdout)

    def test_a_failing_ptxas(self):
        self.write_script("cuda/bin/ptxas", "echo out of order >&2; exit 3")
        self.assertIn(
            "out of order", self.error("k.rs", "--verify", "-o", "k.ptx", env={"CUDA_HOME": self.folder / "cuda"})
        )
        self.assert_nothing_changed("cuda")

    def test_a_cache_that_cannot_be_made(self):
        self.assertIn("set MIRC_CACHE", self.error("k.rs", env={"MIRC_CACHE": self.folder / "k.rs/cache"}))
        self.assert_nothing_changed()


class FirstUse(CommandTest):
    """One life of a cache, since filling it takes long, with the program from the release's archive."""

    is_slow = True

    def mirc(self, *words, **options):
        return self.command(self.program, *words, **options)

    def unpack(self):
        (archive,) = Path(os.environ["MIRC_TEST_PREFIX"]).parents[1].glob("mirc-*.tar.gz")
        with tarfile.open(archive) as contents:
            contents.extractall(self.folder / "moved")
        (self.program,) = self.folder.glob("moved/*/bin/mirc")
        self.assertNotIn("LLVM", self.command("ldd", self.program).stdout)
        self.assertFalse(bytes(ROOT / "runtime") in self.program.read_bytes(), "it names the checkout")

    def interrupt_a_first_run(self):
        options = {"cwd": self.folder, "env": self.env, "stderr": subprocess.PIPE, "start_new_session": True}
        with subprocess.Popen([self.program, "k.rs"], **options) as process:
            self.assertIn(b"preparing", process.stderr.readline())
            time.sleep(0.5)
            os.killpg(process.pid, signal.SIGKILL)

    def damage(self, cache):
        def overwrite(path):
            with path.open("r+b") as file:
                file.seek(path.stat().st_size // 2)
                file.write(b"damage")

        for pattern, harm in [
            ("rust-*/std-*/mir", overwrite),
            ("rust-*/std-*/libstd.rmeta", Path.unlink),
            ("rust-*/std-*/manifest", lambda path: os.truncate(path, 40)),
            ("rust-*/alloc-*/index", lambda path: os.truncate(path, 1000)),
            ("programs/*", overwrite),
        ]:
            harm(next(cache.glob(pattern)))
            self.assertEqual(self.ptx("k.rs"), self.expected, pattern)

    def use_read_only_copy(self, cache):
        self.mirc("k.rs", "-o", "k.mir")
        copy = cache.rename(self.folder / "copy")
        self.command("find", copy, "-exec", "touch", "{}", "+")
        self.command("chmod", "-R", "a+rX,a-w", self.folder)
        self.addCleanup(self.command, "chmod", "-R", "u+w", self.folder)
        # Permissions do not bind root.
        options = {"env": {"MIRC_CACHE": copy}, "user": 65534 if os.getuid() == 0 else None}
        done = self.mirc("k.mir", "-o", "-", **options)
        self.assertEqual((done.stdout, done.stderr), (self.expected, ""))

    def test_from_nothing_through_every_mishap(self):
        self.write("k.rs", storing("(1..=5).product::<u64>() + vec![1; *out as usize].len() as u64"))
        self.expected = self.command(MIRC, "k.rs", "-o", "-").stdout
        cache = self.folder / "cache"
        self.env |= {"MIRC_CACHE": str(cache), "TMPDIR": str(self.folder)}
        self.unpack()
        self.interrupt_a_first_run()
        with ThreadPoolExecutor(8) as pool:
            runs = list(pool.map(lambda _: self.mirc("k.rs", "-o", "-"), range(8)))
        self.assertEqual([run.stdout for run in runs], [self.expected] * 8)
        self.assertEqual("".join(run.stderr for run in runs).count(" core\n"), 1)
        self.assertEqual(self.stored("k.rs"), 120)

        shutil.rmtree(next(cache.glob("rust-*/alloc-*-index-*")))
        self.assertIn("cannot write the cache", self.error("k.rs", preexec_fn=limit_files_to(1000)))
        self.assertEqual(self.ptx("k.rs"), self.expected)
        self.damage(cache)
        self.use_read_only_copy(cache)
