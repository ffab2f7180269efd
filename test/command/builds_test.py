import os
import re
import shutil
import time

from harness import ROOT, CommandTest, storing


def recipe(language):
    return re.search(f"```{language}\n(.*?)```", (ROOT / "docs/builds.md").read_text(), re.S)[1]


def manifest(name, rest="", version="0.1.0"):
    return f'[package]\nname = "{name}"\nversion = "{version}"\nedition = "2021"\n{rest}\n'


class Make(CommandTest):
    def test_the_manuals_recipe_follows_modules_and_included_files(self):
        self.write("Makefile", recipe("make"))
        self.write("kernel.rs", storing('part::N + include_bytes!("a #$ table").len() as u64', "mod part;"))
        sources = [self.write("part.rs", "pub const N: u64 = 1;"), self.write("a #$ table", "xy")]
        self.env = {name: value for name, value in self.env.items() if not name.startswith("MAKE")}
        self.command("make")
        for source in sources:
            self.command("make", "-q")
            os.utime(source, (time.time() + 5,) * 2)
            self.command("make", "-q", "kernel.fatbin", status=1)
            os.utime(source, (0, 0))


class Cargo(CommandTest):
    is_slow = True

    def write_workspace(self):
        self.write("Cargo.toml", '[workspace]\nmembers = ["top", "macros"]\nexclude = ["v1", "v2"]\nresolver = "2"')
        for major in (1, 2):
            self.write(f"v{major}/Cargo.toml", manifest("twin", version=f"{major}.0.0"))
            self.write(
                f"v{major}/src/lib.rs",
                f"pub struct T(pub u{major * 8});\npub fn get<const N: u64>() -> u64 {{ N * size_of::<T>() as u64 }}",
            )
        self.write("macros/Cargo.toml", manifest("macros", "[lib]\nproc-macro = true"))
        self.write(
            "macros/src/lib.rs",
            '#[proc_macro]\npub fn seven(_: proc_macro::TokenStream) -> proc_macro::TokenStream { "7".parse().unwrap() }',
        )
        self.write("helper/Cargo.toml", manifest("helper-crate", '[dependencies]\ntwin = { path = "../v1" }'))
        self.write(
            "helper/src/lib.rs", "pub use twin::get;\n#[cuda_device::kernel]\npub fn fill(x: &mut [u8]) { x.fill(3) }"
        )
        dependencies = 'helper-crate = { path = "../helper" }\nnew = { package = "twin", path = "../v2" }\nmacros = { path = "../macros" }'
        self.write(
            "top/Cargo.toml",
            manifest("top", f'[lib]\ncrate-type = ["cdylib"]\n[features]\nmore = []\n[dependencies]\n{dependencies}'),
        )
        self.write("top/build.rs", 'fn main() { println!("cargo::rustc-env=WORD=hello"); }')
        terms = 'helper_crate::get::<100>() + new::get::<1000>() + macros::seven!() + 10 * env!("WORD").len() as u64'
        self.write("top/src/lib.rs", storing(terms + ' + cfg!(feature = "more") as u64 + 2 * cfg!(extra) as u64'))

    def test_a_workspace_with_everything(self):
        self.write_workspace()
        self.assertEqual(self.stored("top/Cargo.toml", "--kernel", "store"), 2157)
        self.assertEqual(self.stored(".", "-p", "top", "--kernel", "store", "--features", "more"), 2158)
        self.assertEqual(self.stored("top", "--kernel", "store", "--cfg", "extra"), 2159)
        self.mirc("top", "-MD", "-o", "k.ptx")
        self.assertEqual(sorted(re.findall(r"\.entry (\w+)", self.read("k.ptx"))), ["fill", "store"])
        self.assertIn("/v1/src/lib.rs", self.read("k.d"))

        self.assertNotIn("Checking", self.mirc("top", "-o", "k.mir").stderr)
        self.assertEqual(self.stored("k.mir", "--kernel", "store"), 2157)
        self.write("helper/src/lib.rs", "pub fn get<const N: u64>() -> u64 { 0 }")
        self.assertEqual(re.findall(r"Checking (\S+)", self.mirc("top").stderr), ["helper-crate", "top"])
        self.write("top/src/lib.rs", "fn f() -> u8 { () }")
        self.assertIn("--> top/src/lib.rs:1:16", self.error("top"))

    def test_a_module_may_be_named_like_a_dependency(self):
        self.write("Cargo.toml", manifest("top", '[dependencies]\ndep = { path = "dep" }'))
        self.write("dep/Cargo.toml", manifest("dep"))
        self.write(
            "dep/src/lib.rs", "pub fn f() -> u64 { 1 }\n#[macro_export]\nmacro_rules! g { () => { $crate::f() } }"
        )
        module = "mod dep { pub fn f() -> u64 { 20 } }"
        self.write("src/lib.rs", storing("dep::f() + ::dep::f() + 100 * ::dep::g!()", module))
        self.assertEqual(self.stored("."), 121)
        self.assertNotIn("Checking", self.mirc(".", "--list").stderr)

    def test_the_manuals_build_script(self):
        self.write("Cargo.toml", manifest("host"))
        self.write("build.rs", recipe("rust"))
        self.write("src/main.rs", 'fn main() { print!("{}", include_str!(concat!(env!("OUT_DIR"), "/kernels.ptx"))); }')
        self.write("kernels/Cargo.toml", manifest("kernels"))
        for value in ("12345", "54321"):
            self.write("kernels/src/lib.rs", storing(value))
            self.assertIn(value, self.command("cargo", "run").stdout)


class PublishedCrates(CommandTest):
    is_slow = True

    def test_results_equal_the_native_ones(self):
        shutil.copytree(ROOT / "test/packages/published", self.folder, dirs_exist_ok=True)
        cases = self.command("cargo", "run").stdout.splitlines()
        self.assertEqual(len(cases), 16)
        self.mirc("Cargo.toml", "-o", "all.mir")
        for case in cases:
            name, native = case.split(" ", 1)
            with self.subTest(name):
                done = self.mirc("run", "all.mir", "--kernel", name, "--device", "cpu", "--block", 4, "out=zeros:4")
                self.assertEqual(done.stdout.strip(), native)
        self.mirc("all.mir", "--verify")
