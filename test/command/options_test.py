import re

from harness import DOUBLE, PREFIX, ROOT, CommandTest, storing


class Usage(CommandTest):
    def test_wrong_usage_exits_with_2_and_names_the_cause(self):
        self.write("k.rs", DOUBLE)
        for words, cause in [
            ("", "no input"),
            ("k.rs --frobnicate", "`--frobnicate`"),
            ("k.rs -o", "needs a value"),
            ("k.rs k.rs", "one input"),
            ("k.rs -O4", "0|1|2|3"),
            ("k.rs --arch sm_1", "sm_80"),
            ("k.rs --emit exe", "imported-mir"),
            ("k.rs -o k.exe", "--emit"),
            ("k.rs --grid 1", "mirc run"),
            ("k.rs --features a", "Cargo"),
            ("k.rs --extern a", "NAME=FILE"),
            ("k.rs --arch sm_80,sm_90 -o k.ptx", "fatbin"),
            ("k.rs --emit ptx -o ./k.rs", "replace the input"),
            ("k.rs -MD -o -", "output file"),
            ("run k.rs -o k.ptx", "does not apply"),
            ("completion csh", "bash"),
        ]:
            with self.subTest(words):
                self.assertIn(cause, self.error(*words.split(), status=2))
        self.assertEqual([path.name for path in self.folder.iterdir()], ["k.rs"])

    def test_the_man_page_has_every_option_and_the_version(self):
        page = (PREFIX / "share/man/man1/mirc.1").read_text().replace("\\-", "-")
        options = set(re.findall(r"(?<= )--?[a-zA-Z][-a-zA-Z]*", self.mirc("--help").stdout))
        self.assertGreater(len(options), 30)
        self.assertEqual([option for option in options if option not in page], [])
        release = self.mirc("--version").stdout.split()[1]
        self.assertIn(f"mirc {release}", page)
        self.assertIn(f"## {release}", (ROOT / "CHANGELOG.md").read_text())

    def test_bash_completes_options_and_their_values(self):
        script = 'source "$0"; COMP_WORDS=(mirc "$@"); COMP_CWORD=$#; _mirc; echo "${COMPREPLY[*]}"'
        completion = PREFIX / "share/bash-completion/completions/mirc"
        for words, offered in [(["--ver"], "--verify --version"), (["--emit", "f"], "fatbin"), (["doc"], "doctor")]:
            self.assertEqual(self.command("bash", "-c", script, completion, *words).stdout.strip(), offered)

    def test_doctor_names_each_remedy(self):
        self.assertRegex(self.mirc("doctor").stdout, r"ok +rustc +rustc 1\.")
        for variable, remedy in [("RUSTC", "rustup"), ("MIRC_RUST_SRC", "component add"), ("MIRC_CACHE", "export")]:
            self.assertIn(remedy, self.mirc("doctor", status=1, env={variable: "/dev/null/none"}).stdout)


class Outputs(CommandTest):
    def test_the_extension_chooses_the_kind(self):
        self.write("k.rs", DOUBLE)
        self.mirc("k.rs", "-o", "k.mir")
        for name, mark in [("k.ptx", b".entry double"), ("k.cubin", b"\x7fELF"), ("k.ll", b"ptx_kernel")]:
            self.mirc("k.mir", "-o", name)
            self.assertIn(mark, (self.folder / name).read_bytes())

    def test_the_default_output_is_named_after_the_input(self):
        self.write("src/k.rs", DOUBLE)
        self.mirc("src/k.rs", "--verify")
        self.assertFalse((self.folder / "k.ptx").exists())
        self.mirc("src/k.rs")
        self.assertIn(".target sm_75", self.read("k.ptx"))

    def test_several_architectures_give_a_fatbin(self):
        self.write("k.rs", DOUBLE)
        self.mirc("k.rs", "--arch", "sm_80", "--arch", "sm_90", "-o", "k.fatbin")
        fatbin = (self.folder / "k.fatbin").read_bytes()
        self.assertEqual(fatbin[:4], b"\x50\xed\x55\xba")
        self.assertEqual(fatbin.count(b"\x7fELF"), 2)

    def test_kernels_are_listed_from_source_and_from_ptx(self):
        self.write("k.rs", DOUBLE + storing("1"))
        listed = self.mirc("k.rs", "--list").stdout
        self.assertRegex(listed, r"double\(x: .*DisjointSlice<.*u32>\)\n")
        self.assertIn("store(out: &mut u64)", listed)
        self.mirc("k.rs")
        self.assertEqual(self.mirc("k.ptx", "--list").stdout, listed)
        self.assertNotIn("double", self.ptx("k.rs", "--kernel", "store"))

    def test_the_header_is_c(self):
        self.write("k.rs", DOUBLE)
        self.mirc("k.rs", "-o", "k.h")
        self.assertIn('"double"', self.read("k.h"))
        self.command("cc", "-fsyntax-only", "-xc", "k.h")

    def test_line_information_names_the_rust_file(self):
        self.write("src/k.rs", DOUBLE)
        ptx = self.ptx("src/k.rs", "-g", "--verify")
        self.assertRegex(ptx, r'\.file\s+\d+ ".*src/k\.rs"')
        self.assertRegex(ptx, r"\.loc\s+\d+ 6 ")

    def test_cfg_edition_and_profile_reach_rustc(self):
        self.write("k.rs", storing('cfg!(size = "big") as u64 + 2 * cfg!(debug_assertions) as u64'))
        self.assertEqual(self.stored("k.rs"), 0)
        self.assertEqual(self.stored("k.rs", "--cfg", 'size="big"', "--debug-assertions"), 3)
        self.write("old.rs", storing("{ let gen = 7; gen }"))
        self.assertEqual(self.stored("old.rs", "--edition", "2021"), 7)
        self.assertIn("gen", self.error("old.rs"))


class Diagnostics(CommandTest):
    def test_rustc_speaks_in_its_own_words_and_colours(self):
        self.write("src/k.rs", "fn f() {\n    let _: [u8; 3] = 1;\n}\n")
        plain = self.error("src/k.rs")
        self.assertIn("--> src/k.rs:2:22", plain)
        self.assertIn("expected `[u8; 3]`", plain)
        self.assertNotIn("\x1b[", plain)
        self.assertRegex(self.error("src/k.rs", "--color", "always"), r"\x1b\[[\d;]*merror\[E0308\]")

    def test_warnings_are_shown_on_request(self):
        self.write("k.rs", storing("{ let idle = 1; 2 }"))
        self.assertEqual(self.mirc("k.rs").stderr, "")
        self.assertEqual(
            re.findall("warning: unused.*", self.mirc("k.rs", "--warnings").stderr),
            ["warning: unused variable: `idle`"],
        )

    def test_an_error_has_the_line_the_chain_and_a_remedy(self):
        items = """unsafe extern "C" { safe fn no_such_function() -> u64; }
fn inner() -> u64 { no_such_function() }
fn outer() -> u64 { inner() }"""
        self.write("src/k.rs", storing("outer()", items))
        message = self.error("src/k.rs")
        self.assertRegex(
            message, r"^error: .*no_such_function.*\n --> src/k.rs:2:21\n  \|\n2 \| fn inner.*\n  \| {21}\^"
        )
        self.assertRegex(message, r"inner`, called at src/k.rs:3:21\n.*outer`, called at src/k.rs:5:\d+\n.*store`")
        self.assertIn("= help: ", message)
