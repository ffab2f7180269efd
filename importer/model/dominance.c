#include "importer/model/dominance.h"
#include "importer/model/walk.h"
#include "support/scratch.h"

/* `leap` is a farther ancestor, placed so that any ancestor is reached in a logarithmic number of steps. */
typedef struct {
    BlockId parent, leap;
    uint32_t depth;
    bool has_parent;
} Node;

static BlockId common_ancestor(const Node *nodes, BlockId a, BlockId b) {
    while (a != b) {
        BlockId later = a > b ? a : b;
        b = a > b ? b : a;
        a = nodes[later].leap >= b ? nodes[later].leap : nodes[later].parent;
    }
    return a;
}

/* Edges that close a loop cannot change the tree if each loop has one entry, so one sweep finds it. */
static void find_parents(const Body *body, Node *nodes) {
    for (BlockId id = 0; id < body->blocks.count; id++) {
        Node *node = &nodes[id];
        const Node *parent = &nodes[node->parent];
        const Node *leap = &nodes[parent->leap];
        node->leap = parent->depth - leap->depth == leap->depth - nodes[leap->leap].depth ? leap->leap : node->parent;
        node->depth = id ? parent->depth + 1 : 0;
        const Terminator *terminator = &body->blocks.items[id].terminator;
        for (uint32_t edge = successor_count(terminator); edge--;) {
            BlockId next = successor_at(terminator, edge);
            if (next <= id) continue;
            nodes[next].parent = nodes[next].has_parent ? common_ancestor(nodes, nodes[next].parent, id) : id;
            nodes[next].has_parent = true;
        }
    }
}

static bool loops_have_one_entry(const Body *body, const Dominance *tree) {
    for (BlockId id = 0; id < body->blocks.count; id++) {
        const Terminator *terminator = &body->blocks.items[id].terminator;
        for (uint32_t edge = successor_count(terminator); edge--;) {
            BlockId next = successor_at(terminator, edge);
            if (next <= id && !dominates(tree, next, id)) return false;
        }
    }
    return true;
}

const Dominance *dominance_of(const Body *body) {
    uint32_t count = body->blocks.count;
    Dominance *tree = SCRATCH_ARRAY(Dominance, count);
    ScratchMark mark = scratch_mark();
    Node *nodes = SCRATCH_ARRAY(Node, count);
    uint32_t *numbered_below = SCRATCH_ARRAY(uint32_t, count);
    find_parents(body, nodes);
    for (BlockId id = count - 1; id; id--) tree[nodes[id].parent].size += ++tree[id].size;
    tree[0].size = count;
    for (BlockId id = 1; id < count; id++) {
        BlockId parent = tree[id].parent = nodes[id].parent;
        tree[id].first = tree[parent].first + 1 + numbered_below[parent];
        numbered_below[parent] += tree[id].size;
    }
    if (!loops_have_one_entry(body, tree))
        for (BlockId id = 1; id < count; id++) tree[id] = (Dominance){id, 1, 0};
    scratch_release(mark);
    return tree;
}
