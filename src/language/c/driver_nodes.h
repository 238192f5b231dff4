// Numbers the nodes of LeetCode's `struct Node`, which are read and written as a table.

static struct {
    void** nodes;
    size_t count, room;
    // Open addressing, with four slots for each node that there is room for: a place plus one.
    size_t* slots;
} dissent_table;

static inline size_t* dissent_slot(const void* node) {
    const size_t mask = 4 * dissent_table.room - 1;
    size_t at = (size_t)(((unsigned long long)(size_t)node * 0x9e3779b97f4a7c15u) >> 32) & mask;
    while (dissent_table.slots[at] > 0 && dissent_table.nodes[dissent_table.slots[at] - 1] != node) {
        at = (at + 1) & mask;
    }
    return &dissent_table.slots[at];
}

// A node that is not in the table is added.
static inline long long dissent_place_of(void* node) {
    if (node == NULL) return -1;
    if (dissent_table.count == dissent_table.room) {
        dissent_table.room = dissent_table.room > 0 ? 2 * dissent_table.room : 16;
        dissent_table.nodes = realloc(dissent_table.nodes, dissent_table.room * sizeof node);
        free(dissent_table.slots);
        dissent_table.slots = calloc(4 * dissent_table.room, sizeof(size_t));
        if (dissent_table.nodes == NULL || dissent_table.slots == NULL) {
            DISSENT_FAIL("there is no memory for the nodes");
        }
        for (size_t i = 0; i < dissent_table.count; ++i) *dissent_slot(dissent_table.nodes[i]) = i + 1;
    }
    size_t* const slot = dissent_slot(node);
    if (*slot == 0) {
        dissent_table.nodes[dissent_table.count] = node;
        *slot = ++dissent_table.count;
    }
    return (long long)*slot - 1;
}

static inline void dissent_clear_table(void) {
    dissent_table.count = dissent_table.room = 0;
}

// Starts a table with as many blank nodes as the input says.
static inline void dissent_start_table(size_t node_size) {
    dissent_clear_table();
    for (long long left = dissent_integer(); left > 0; --left) dissent_place_of(calloc(1, node_size));
}

static inline void* dissent_link(void) {
    const long long place = dissent_integer();
    return place < 0 ? NULL : dissent_table.nodes[place];
}

static inline void dissent_put_field(long long value) {
    dissent_put_byte(' ');
    dissent_put_integer(value);
}
