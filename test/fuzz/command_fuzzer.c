/* A command line, with a word on each line. */
#include "cli/options.h"
#include "test/fuzz/harness.h"

void fuzz_one(Text input) {
    VEC(char *) words = {0};
    vec_push(&words, format("mirc"));
    for (Text line; text_next_line(&input, &line);) vec_push(&words, text_to_string(line));
    vec_push(&words, NULL);
    Options options = options_read((int)words.count - 1, words.items);
    options.run.device = "cpu";
    run_uses_gpu(&options.run);
}
