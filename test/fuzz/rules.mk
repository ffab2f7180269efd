# `make fuzz` runs every libFuzzer target for FUZZ_SECONDS; `make fuzz FUZZ_TARGETS=npy` runs one.
FUZZ_CC ?= clang-22
FUZZ_SECONDS ?= 60
FUZZ_TARGETS ?= $(patsubst test/fuzz/%_fuzzer.c,%,$(wildcard test/fuzz/*_fuzzer.c))
FUZZ := $(BUILD)/fuzz
FUZZ_FLAGS := -O1 -g -fsanitize=address,undefined -fno-sanitize-recover=all -DMAX_EVALUATION_STEPS=1000000
FUZZ_OBJECTS := $(filter-out %/support/arena.o,$(SOURCES:%.c=$(FUZZ)/%.o)) $(BUILD)/embedded.o

.PHONY: fuzz
fuzz: $(BUILD)/mirc $(FUZZ_TARGETS:%=$(FUZZ)/%_fuzzer)
	test/fuzz/run $(BUILD)/mirc $(FUZZ) $(FUZZ_SECONDS) $(FUZZ_TARGETS)

$(FUZZ)/%_fuzzer: $(FUZZ)/test/fuzz/%_fuzzer.o $(FUZZ)/test/fuzz/harness.o $(FUZZ)/test/fuzz/mutator.o $(FUZZ)/libmirc.a
	$(FUZZ_CC) $(FUZZ_FLAGS) -fsanitize=fuzzer -fuse-ld=lld -Wl,--gc-sections $^ $(LIBRARIES) -o $@

$(FUZZ)/libmirc.a: $(filter-out %/cli/main.o,$(FUZZ_OBJECTS)) $(FUZZ)/test/fuzz/program.o
	@rm -f $@ && $(AR) rcsT $@ $^

$(FUZZ)/test/%.o: test/%.c
	@mkdir -p $(@D)
	$(FUZZ_CC) $(PREPROCESS) $(FUZZ_FLAGS) -O2 -MMD -MP -c $< -o $@

$(FUZZ)/%.o: %.c
	@mkdir -p $(@D)
	$(FUZZ_CC) $(PREPROCESS) $(FUZZ_FLAGS) -fsanitize=fuzzer-no-link -include test/fuzz/globals.h -MMD -MP -c $< -o $@
