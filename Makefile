LLVM_CONFIG ?= llvm-config-22
CFLAGS ?= -O2 -g
BUILD ?= build

FOLDERS := cli emit runtime lower importer support
SOURCES := $(sort $(shell find $(FOLDERS) -name '*.c'))
OBJECTS := $(SOURCES:%.c=$(BUILD)/%.o)
LIBRARY_OBJECTS := $(filter-out $(BUILD)/cli/main.o,$(OBJECTS))

PREPROCESS := -std=c11 -D_GNU_SOURCE -I. -isystem $(shell $(LLVM_CONFIG) --includedir)
WARNINGS := -Wall -Wextra -Werror
LLVM_LIBRARIES = -L$(shell $(LLVM_CONFIG) --libdir) \
    $(shell $(LLVM_CONFIG) --link-static --libs nvptx native orcjit passes irreader linker)
LIBRARIES = $(LLVM_LIBRARIES) -lyaml -lzstd -lz -lstdc++ -lm -lpthread -ldl
LINK = $(CC) $(CFLAGS) $(LDFLAGS) -B$(shell $(LLVM_CONFIG) --bindir) -fuse-ld=lld -Wl,--gc-sections

.PHONY: all library clean
all: $(BUILD)/mirc
library: $(BUILD)/libmirc.a

$(BUILD)/mirc: $(BUILD)/cli/main.o $(BUILD)/libmirc.a
	$(LINK) $^ $(LIBRARIES) -o $@

$(BUILD)/libmirc.a: $(LIBRARY_OBJECTS)
	@rm -f $@ && $(AR) rcsT $@ $^

$(BUILD)/%.o: %.c
	@mkdir -p $(@D)
	$(CC) $(PREPROCESS) $(WARNINGS) $(CFLAGS) -MMD -MP -c $< -o $@

clean:
	rm -rf $(BUILD)

-include $(OBJECTS:.o=.d)
