import os
import re

from harness import DOUBLE, ROOT, CommandTest, storing

STRUCT = "pub struct P { a: u8, b: u64 }\nimpl P { fn sum(&self) -> u64 { self.a as u64 + self.b } }\n"
PLAIN = STRUCT + "pub fn store(out: &mut u64) { *out = P { a: 2, b: *out + 40 }.sum(); }\n"


def as_windows_saves(text):
    return b"\xef\xbb\xbf" + text.replace("\n", "\r\n").encode()


class FullDumps(CommandTest):
    def test_a_dump_compiles_as_its_source_did(self):
        source = self.write("k.rs", storing("TEXT.len() as u64", 'const TEXT: &str = r"\n//@ end\n//@@ x\n";'))
        self.mirc("k.rs", "-o", "k.mir")
        ptx = self.ptx("k.rs")
        source.unlink()
        self.assertEqual(self.ptx("k.mir", env={"RUSTC": "/no/rustc"}), ptx)
        self.assertEqual(self.stored("k.mir"), 16)

    def test_later_additions_are_skipped(self):
        self.write("k.rs", storing("5"))
        dump = self.mirc("k.rs", "--emit", "mir").stdout
        self.write("k.mir", dump.replace("//@ end", "//@ colour blue\n//@ section new\ntext\n//@ end"))
        self.assertEqual(self.stored("k.mir"), 5)

    def test_a_dump_that_cannot_serve_says_why(self):
        self.write("k.rs", storing("5"))
        dump = self.mirc("k.rs", "--emit", "mir").stdout
        for text, cause in [
            (dump[: len(dump) // 2], "incomplete"),
            (dump.replace("mirc-dump 1", "mirc-dump 2"), "upgrade mirc"),
            (re.sub("compiler rustc .*", "compiler rustc 1.93.77 (0 2026-01-01)", dump), "install 1.93.77"),
            (dump.encode("utf-16"), "UTF-16"),
            (b"\x7fELF\0\0", "not text"),
        ]:
            self.write("k.mir", text)
            self.assertIn(cause, self.error("k.mir"))
        self.write("k.mir", dump)
        self.assertIn("when the dump is made", self.error("k.mir", "--debug-assertions", status=2))

    def test_libraries_are_added_with_extern(self):
        self.write("base.rs", "pub struct Unit(pub u64);\npub fn twice<T: Copy>(x: T) -> [T; 2] { [x, x] }")
        self.write("left.rs", "pub fn make() -> base::Unit { base::Unit(base::twice(20).iter().sum()) }")
        self.write("right.rs", "pub fn take(unit: other::Unit) -> u64 { unit.0 + 2 }")
        self.write("k.rs", storing("b::take(a::make())"))
        self.mirc("base.rs", "-o", "base.mir")
        self.mirc("left.rs", "--extern", "base=base.mir", "-o", "left.mir")
        self.mirc("right.rs", "--extern", "other=base.mir", "-o", "right.mir")
        (self.folder / "base.mir").unlink()
        self.assertEqual(self.stored("k.rs", "--extern", "a=left.mir", "--extern", "b=right.mir"), 42)


class StockDumps(CommandTest):
    def dump(self, *flags):
        self.write("src/k.rs", PLAIN)
        self.command("rustc", "--crate-type=lib", "--emit=mir", "src/k.rs", "-o", "src/k.mir", *flags)

    def test_the_source_beside_it_supplies_the_types(self):
        for flags in [[], ["-O", "--edition=2021"]]:
            self.dump(*flags)
            self.assertEqual(self.stored("src/k.mir"), 42)

    def test_the_profile_is_the_dumps(self):
        self.dump()
        self.assertIn("overflow", self.error("run", "src/k.mir", "--device", "cpu", f"out={2**64 - 1}"))

    def test_another_source_is_not_used(self):
        self.dump()
        self.write("src/k.rs", PLAIN.replace("40", "50"))
        self.assertIn("`src/k.rs` was not consulted", self.error("src/k.mir"))
        (self.folder / "src/k.rs").unlink()
        self.assertRegex(self.error("src/k.mir"), r"(?s)`P`.*help: ")

    def test_the_manuals_hand_written_mir_runs(self):
        manual = (ROOT / "docs/inputs.md").read_text()
        self.write("k.mir", re.sub("(?m)^    ", "", re.search(r"    //@ section decl.*?\n\n", manual, re.S)[0]))
        self.assertEqual(self.mirc("run", "k.mir", "--device", "cpu", "pair=3,4", "out=0").stdout, "out = [3]\n")


class AsUsersSaveThem(CommandTest):
    def test_the_number_of_cores_changes_nothing(self):
        body = "(x: &[u32], out: &mut u32) { *out = x.iter().map(|value| value ^ 5).sum() }"
        self.write("k.rs", "\n".join(f"pub fn kernel_{number}{body}" for number in range(100)))
        ptx, one_core = self.ptx("k.rs"), {min(os.sched_getaffinity(0))}
        self.assertEqual(ptx.count(".entry "), 100)
        self.assertEqual(self.ptx("k.rs", preexec_fn=lambda: os.sched_setaffinity(0, one_core)), ptx)

    def test_line_ends_marks_folders_and_streams_change_nothing(self):
        source = DOUBLE.replace("*value *= 2;", 'assert!(*value > 1, "small");')
        self.write("k.rs", source)
        ptx, dump = self.ptx("k.rs"), self.mirc("k.rs", "--emit", "mir").stdout
        self.assertEqual(self.ptx(self.write("a b/ü/k.rs", as_windows_saves(source))), ptx)
        self.assertEqual(
            self.mirc("a b/ü/k.rs", "--emit", "mir").stdout.split("section metadata")[0],
            dump.split("section metadata")[0],
        )
        self.assertEqual(self.ptx(self.write("other/k.mir", as_windows_saves(dump))), ptx)
        self.assertEqual(self.mirc("-", input=dump).stdout, ptx)
        self.assertIn(".entry double", self.mirc("-", input=source).stdout)

    def test_a_stock_dump_may_have_windows_line_ends(self):
        self.write("k.rs", "pub fn store(out: &mut u64) { *out = (1..=4).product(); }")
        dump = self.command("rustc", "--crate-type=lib", "--emit=mir=-", "k.rs").stdout
        self.assertEqual(self.stored(self.write("alone.mir", as_windows_saves(dump))), 24)

    def test_any_file_name_will_do(self):
        for name in ["my kernel (1).rs", "3d.rs", "core.rs", "größe.rs", "-x.rs"]:
            self.write(name, storing("9"))
            self.assertEqual(self.stored(f"./{name}"), 9)

    def test_a_missing_input_is_named(self):
        for name in ["none.rs", "none.mir", "none/Cargo.toml"]:
            self.assertIn(f"`{name}`: No such file", self.error(name))
