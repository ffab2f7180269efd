/* importer/dump/stock.h - Whether a plain `rustc --emit=mir` dump was made from the source beside it. */
#ifndef MIRC_STOCK_H
#define MIRC_STOCK_H
#include "importer/dump/input.h"
#include "importer/dump/toolchain.h"

bool stock_is_from_rustc(Text mir);
/* If rustc makes this very dump from `source->path`, sets the edition and the profile in which it does. */
bool stock_is_reproduced(Text mir, const Toolchain *toolchain, InputOptions *source);
#endif
