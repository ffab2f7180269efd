/* importer/model/dominance.h - Which blocks lie on every path to which others. */
#ifndef MIRC_DOMINANCE_H
#define MIRC_DOMINANCE_H
#include "importer/model/mir.h"

/* A block's subtree in the dominator tree is the `size` blocks from number `first` on, in preorder. */
typedef struct {
    uint32_t first, size;
    BlockId parent;
} Dominance;

/* One per block, in scratch memory, for blocks as `body_order_blocks` leaves them. If some loop has two entries, only
 * block 0 is said to dominate other blocks. */
const Dominance *dominance_of(const Body *body);

/* A block dominates itself. */
static inline bool dominates(const Dominance *tree, BlockId above, BlockId below) {
    return tree[below].first - tree[above].first < tree[above].size;
}
#endif
