LLVM_CONFIG ?= llvm-config-22
CFLAGS ?= -O2 -g
BUILD ?= build
PREFIX ?= /usr/local
STRIP := -s

ifeq ($(shell command -v $(LLVM_CONFIG))$(filter clean,$(MAKECMDGOALS)),)
$(error $(LLVM_CONFIG) is missing: run scripts/setup, or set LLVM_CONFIG to that of LLVM 22)
endif

SOURCES := $(sort $(shell find cli emit runtime lower importer support -name '*.c'))
EMBEDDED := $(sort $(shell find runtime -type f \( -path 'runtime/crates/*.rs' -o -path 'runtime/crates/*.toml' -o -path 'runtime/catalog/*' \)))
LIBRARY_OBJECTS := $(patsubst %.c,$(BUILD)/%.o,$(filter-out cli/main.c,$(SOURCES))) $(BUILD)/embedded.o
UNIT_TESTS := $(patsubst %.c,$(BUILD)/%,$(wildcard test/*_test.c))
TEST_HELPERS := $(patsubst %.c,$(BUILD)/%.o,$(wildcard test/helpers/*.c))

PREPROCESS := -std=c11 -D_GNU_SOURCE -I. -isystem $(shell $(LLVM_CONFIG) --includedir)
# CI sets WERROR=-Werror. A user's newer compiler may warn of more, which must not stop the build.
WARNINGS := -Wall -Wextra $(WERROR)
COMPILE = $(CC) $(PREPROCESS) $(WARNINGS) $(CFLAGS) -MMD -MP
LLVM_LIBRARIES = -L$(shell $(LLVM_CONFIG) --libdir) \
    $(shell $(LLVM_CONFIG) --link-static --libs nvptx native orcjit passes irreader linker)
# emit/llvm_passes.c says why.
REPLACED := _ZN4llvm28PassInstrumentationCallbacks23getPassNameForClassNameENS_9StringRefE
LIBRARIES = $(LLVM_LIBRARIES) -Wl,--wrap=$(REPLACED) -Wl,-Bstatic -lyaml -lzstd -lz -lstdc++ -Wl,-Bdynamic -lm -lpthread -ldl
LINK = $(CC) $(CFLAGS) $(LDFLAGS) -B$(shell $(LLVM_CONFIG) --bindir) -fuse-ld=lld -no-pie -static-libgcc -Wl,--gc-sections

.PHONY: test test-programs unit-tests fixtures command-tests smoketest sanitize
.PHONY: all library install uninstall dist clean print-preprocessor-flags always
.SECONDARY:
.DELETE_ON_ERROR:

all: $(BUILD)/mirc
library: $(BUILD)/libmirc.a

$(BUILD)/mirc: $(BUILD)/cli/main.o $(BUILD)/libmirc.a
	$(LINK) $^ $(LIBRARIES) -o $@

$(BUILD)/libmirc.a: $(LIBRARY_OBJECTS)
	@rm -f $@ && $(AR) rcsT $@ $^

$(BUILD)/%.o: %.c
	@mkdir -p $(@D)
	$(COMPILE) -c $< -o $@

# Written anew each time, since a removed file changes no date, but replaced only when it differs.
$(BUILD)/embedded.c: always
	@mkdir -p $(@D) && scripts/embed $(EMBEDDED) > $@.new && { cmp -s $@.new $@ && rm $@.new || mv $@.new $@; }

$(BUILD)/embedded.o: $(BUILD)/embedded.c
	$(COMPILE) -c $< -o $@

$(UNIT_TESTS) $(BUILD)/test/fixture_runner $(BUILD)/test/layouts/compare: %: %.o $(TEST_HELPERS) $(BUILD)/libmirc.a
	$(LINK) $^ $(LIBRARIES) -lcmocka -o $@

test-programs: $(UNIT_TESTS) $(BUILD)/test/fixture_runner $(BUILD)/mirc

# One after another, since each uses every core, and all of them even if one fails.
in_turn = failed=0; for goal in $(2); do $(1) $$goal || failed=1; done; exit $$failed

test: test-programs
	@+$(call in_turn,$(MAKE) --no-print-directory,unit-tests fixtures command-tests edge-tests)

unit-tests: $(UNIT_TESTS) $(BUILD)/mirc
	@failed=0; for test in $(UNIT_TESTS); do MIRC=$(BUILD)/mirc $$test || failed=1; done; exit $$failed

fixtures: $(BUILD)/test/fixture_runner $(BUILD)/mirc
	@$^ check '$(FILTER)'

smoketest: $(BUILD)/test/fixture_runner $(BUILD)/mirc
	@$^ assemble '$(FILTER)'

include test/edges/rules.mk bench/speed/rules.mk test/differential/rules.mk test/fuzz/rules.mk bench/compile/rules.mk

command-tests: dist
	@$(BUILD)/mirc - --emit mir < /dev/null > /dev/null # fills the cache
	@test/command/run $(BUILD)/dist/$(DIST) '$(FILTER)'

# Nothing is freed before exit, so there are no leaks to find.
SANITIZED := $(BUILD)/sanitized
SANITIZERS := -O1 -g -fsanitize=address,undefined -fno-sanitize-recover=all
sanitize: export ASAN_OPTIONS := detect_leaks=0:exitcode=99
sanitize: export UBSAN_OPTIONS := print_stacktrace=1:exitcode=99
sanitize: MAKE_SANITIZED = $(MAKE) --no-print-directory BUILD=$(SANITIZED) CFLAGS='$(SANITIZERS)'
sanitize:
	@+$(MAKE_SANITIZED) test-programs
	@+$(call in_turn,$(MAKE_SANITIZED) DESTDIR= PREFIX=$(SANITIZED)/prefix STRIP=,unit-tests fixtures install)
	@test/command/run --quick $(SANITIZED)/prefix '$(FILTER)'

VERSION = $(shell sed -n 's/.*MIRC_VERSION "\(.*\)"/\1/p' support/version.h)
DIST = mirc-$(VERSION)-$(shell uname -m)-linux
ROOT = $(DESTDIR)$(patsubst ~/%,$(HOME)/%,$(PREFIX))
COMPLETIONS := bash:bash-completion/completions/mirc zsh:zsh/site-functions/_mirc fish:fish/vendor_completions.d/mirc.fish

install: $(BUILD)/mirc
	install -D $(STRIP) $< "$(ROOT)/bin/mirc"
	install -D -m 644 man/mirc.1 "$(ROOT)/share/man/man1/mirc.1"
	install -D -m 644 -t "$(ROOT)/share/doc/mirc" README.md CHANGELOG.md
	install -D -m 644 -t "$(ROOT)/share/doc/mirc/docs" docs/*.md
	set -e; for shell in $(COMPLETIONS); do \
	    $< completion $${shell%:*} > $(BUILD)/completion; \
	    install -D -m 644 $(BUILD)/completion "$(ROOT)/share/$${shell#*:}"; \
	done

uninstall:
	rm -rf "$(ROOT)/bin/mirc" "$(ROOT)/share/man/man1/mirc.1" "$(ROOT)/share/doc/mirc"
	for shell in $(COMPLETIONS); do rm -f "$(ROOT)/share/$${shell#*:}"; done

dist: $(BUILD)/mirc
	rm -rf $(BUILD)/dist
	$(MAKE) install DESTDIR= PREFIX=$(BUILD)/dist/$(DIST)
	tar -czf $(BUILD)/$(DIST).tar.gz --sort=name --owner=0 --group=0 -C $(BUILD)/dist $(DIST)

print-preprocessor-flags:
	@echo $(PREPROCESS) $(WARNINGS)

clean:
	rm -rf $(BUILD)

-include $(shell find $(BUILD) -type f -name '*.d' 2>/dev/null)
