import shutil
import struct
from pathlib import Path

from harness import DOUBLE, ROOT, CommandTest

LAYOUTS = """
#[repr(C, packed(2))] pub struct Packed { small: u8, large: u64 }
#[repr(align(32))] pub struct Wide(u8);
pub enum Mode { Back = -1, Forth = 7 }
pub enum Shape { Dot, Disc(u16), Box { w: u8, h: u32 } }
pub struct All { class: u8, packed: Packed, mode: Mode, shapes: [Shape; 2], int: (u8, i128, f64), wide: Wide }

#[cuda_device::kernel]
fn read(bytes: &[u8], _layout: *const All, out: &mut [u64]) {
    assert!(bytes.len() == size_of::<All>());
    let all = unsafe { bytes.as_ptr().cast::<All>().read_unaligned() };
    let [Shape::Disc(radius), Shape::Box { w, h }] = all.shapes else { panic!() };
    let Mode::Back = all.mode else { panic!() };
    out.copy_from_slice(&[all.class.into(), all.packed.small.into(), all.packed.large, radius.into(), w.into(),
        h.into(), all.int.0.into(), all.int.1 as u64, all.int.2 as u64, all.wide.0.into()]);
}
"""

FILL = """
#include "k.h"
#include <stdio.h>
int main(void) {
    static All all;
    all.class_ = 1, all.packed.small = 2, all.packed.large = 3, all.mode = Mode_Back;
    all.shapes[0].Disc._0 = 4, all.shapes[0].tag.value = Shape_Disc;
    all.shapes[1].Box.w = 5, all.shapes[1].Box.h = 6, all.shapes[1].tag.value = Shape_Box;
    all.int_._0 = 7, all.int_._1 = 8, all.int_._2 = 9, all.wide._0 = 10;
    for (size_t i = 0; i < sizeof all; i++) printf("%d,", ((unsigned char *)&all)[i]);
}
"""


class Launch(CommandTest):
    def run_kernel(self, *words, **options):
        return self.mirc("run", "k.rs", "--device", "cpu", *words, **options)

    def test_what_c_and_cxx_write_through_the_header_is_what_the_kernel_reads(self):
        self.write("k.rs", LAYOUTS)
        self.write("fill.c", FILL)
        self.mirc("k.rs", "-o", "k.h")
        for language in ("c", "c++"):
            self.command("cc", "-x", language, "-Wall", "-Werror", "fill.c", "-o", "fill")
            printed = self.run_kernel(f"bytes={self.command('./fill').stdout}", "_layout=null", "out=zeros:10").stdout
            self.assertEqual(printed, f"out = {list(range(1, 11))}\n")

    def test_a_saved_buffer_is_not_printed_and_can_be_given_again(self):
        self.write("k.rs", DOUBLE)
        self.assertEqual(self.run_kernel("--block", 4, "x=iota:2x2", "--save", "x=a é.npy").stdout, "")
        self.assertTrue((self.folder / "a é.npy").read_bytes().endswith(struct.pack("<4I", 0, 2, 4, 6)))
        timed = self.run_kernel("--block", 3, "x=@a é.npy", "--time")
        self.assertEqual(timed.stdout, "x = [0, 4, 8, 6]\n")
        self.assertRegex(timed.stderr, r"kernel time: [\d.]+ (us|ms|s) median")
        self.assertIn("`y`, which is no buffer", self.run_kernel("x=1", "--save", "y=y.npy", status=1).stderr)

    def test_impossible_launches_are_wrong_usage(self):
        self.write("k.rs", DOUBLE)
        for option, value, cause in [
            ("--block", "32,33", "at most 1024 threads"),
            ("--grid", "1,65536", "at most 65535 along y"),
            ("--grid", "0", "each at least 1"),
            ("--cluster", "2", "multiple of --cluster"),
            ("--heap-size", "much", "number of bytes"),
        ]:
            self.assertIn(cause, self.run_kernel("x=1", option, value, status=2).stderr)

    def test_the_c_example_compiles(self):
        compiler = shutil.which("ptxas")
        headers = Path(compiler).resolve().parents[1] / "include" if compiler else None
        if not headers or not (headers / "cuda.h").exists():
            self.skipTest("cuda.h is not installed")
        example = ROOT / "fixtures/examples/host"
        self.mirc(example / "line.rs", "-o", "line.h")
        self.command("cc", "-c", "-Wall", "-Werror", "-I.", f"-I{headers}", example / "launch.c")
