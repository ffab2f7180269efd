import resource

from harness import CommandTest

MANY = 100_000


def kernel(parameter="*mut u32", statement=""):
    return f"fn k(_1: {parameter}) -> () {{\nlet mut _0: ();\nbb0: {{\n{statement}\nreturn;\n}}\n}}\n"


def declared(items, parameter="S"):
    return f"//@ section declarations\n{items}\n//@ section mir\n{kernel(parameter)}"


def cap_memory():
    resource.setrlimit(resource.RLIMIT_AS, (4 << 30, 4 << 30))


class Limits(CommandTest):
    def setUp(self):
        super().setUp()
        # AddressSanitizer reserves terabytes.
        is_sanitized = "AddressSanitizer" in self.mirc("--version", env={"ASAN_OPTIONS": "help=1"}).stderr
        self.capped = {} if is_sanitized else {"preexec_fn": cap_memory}

    def test_dumps_past_a_limit_are_refused(self):
        for text, cause in [
            (kernel("&" * MANY + "u8"), "nested more than 2000 deep"),
            (kernel(statement="(*" * MANY + "_1" + ")" * MANY + " = const 1_u32;"), "nested more than 2000 deep"),
            (kernel(statement="_4000000000 = const 1_u32;"), "a smaller number"),
            (kernel("[u8; 1000000000000]"), "more than 32764 bytes"),
            (declared("mod a {" * MANY + "}" * MANY), "nested more than 2000 deep"),
            (declared("struct S(S);"), "holds itself"),
            (declared("type S = T; type T = S;"), "in terms of itself"),
            (declared("trait A { type X; } impl A for u8 { type X = <u8 as A>::X; } struct S(<u8 as A>::X);"), "1024"),
        ]:
            with self.subTest(text[:80]):
                self.write("k.mir", text)
                self.assertIn(cause, self.error("k.mir", **self.capped))

    def test_options_past_a_limit_are_refused(self):
        self.write("k.mir", kernel())
        self.write("rows.yaml", "- " + "[" * MANY)
        self.assertIn("nested more than 32 deep", self.error("k.mir", "--intrinsics", "rows.yaml", **self.capped))
        self.assertIn("nested more than 2000", self.error("k.mir", "--kernel", f"k::<{'&' * MANY}u8>", **self.capped))
        for count in (1 << 31, 1 << 60):
            if self.capped or count > 1 << 31:
                message = self.error("run", "k.mir", "--device", "cpu", f"_1=zeros:{count}", **self.capped)
                self.assertRegex(message, "too large|out of memory")

    def test_a_type_that_grows_behind_its_pointers_has_a_signature(self):
        self.write("k.mir", declared("struct S<T>(*const S<[T; 1]>, *const S<(T,)>);", "S<u8>"))
        self.assertEqual(self.mirc("k.mir", "--list", **self.capped).stdout, "k(_1: S<u8>)\n")

    def test_a_dump_gives_the_same_ptx_however_and_wherever_it_is_saved(self):
        text = kernel("&mut [u32]", "").replace(
            "return;",
            'assert(const false, "attempt to divide `{}` by zero", const 1_u32) -> [success: bb1, unwind unreachable];\n}\nbb1: {\nreturn;',
        )
        self.write("k.mir", text)
        self.write("a é/k.mir", "\ufeff" + text.replace("\n", "\r\n"))
        self.assertIn("panic", self.ptx("k.mir"))
        self.assertEqual(self.ptx("a é/k.mir"), self.ptx("k.mir"))
