// Reads the arguments of a function-style C solution and writes its result. It comes before the
// solution, out of reach of its macros, and takes as few names from it as it can.
#include <stdio.h>
#include <stdlib.h>

// The name of the argument that is being read.
static const char* dissent_name;
static struct {
    char* text;
    size_t length, room;
} dissent_frame;

#define DISSENT_FAIL(...) \
    (fputs("dissent: ", stderr), fprintf(stderr, __VA_ARGS__), fputc('\n', stderr), exit(1))

// An exact size lets a sanitizer see a read past the end.
static inline void* dissent_allocate(size_t count, size_t size) {
    void* const block = malloc(count * size > 0 ? count * size : 1);
    if (block == NULL) DISSENT_FAIL("there is no memory for the arguments");
    return block;
}

// The nodes of this call's lists and trees.
static struct {
    void** nodes;
    size_t count, room;
} dissent_made;

static inline void* dissent_new_node(size_t size) {
    if (dissent_made.count == dissent_made.room) {
        dissent_made.room = 2 * dissent_made.room + 16;
        dissent_made.nodes = realloc(dissent_made.nodes, dissent_made.room * sizeof(void*));
        if (dissent_made.nodes == NULL) DISSENT_FAIL("there is no memory for the arguments");
    }
    return dissent_made.nodes[dissent_made.count++] = calloc(1, size);
}

static inline int dissent_byte(void) {
    const int byte = getchar_unlocked();
    if (byte == EOF) DISSENT_FAIL("the arguments ended early");
    return byte;
}

// Reads a line that holds an integer, or else `null`.
static inline int dissent_optional(long long* value) {
    const int first = dissent_byte();
    unsigned long long size = 0;
    for (int digit = first == '-' ? dissent_byte() : first; digit != '\n'; digit = dissent_byte()) {
        size = size * 10 + (unsigned)(digit - '0');
    }
    *value = (long long)(first == '-' ? 0 - size : size);
    return first != 'n';
}

static inline long long dissent_integer(void) {
    long long value;
    dissent_optional(&value);
    return value;
}

#define DISSENT_STORE(place, value)                                                              \
    do {                                                                                         \
        const long long dissent_given = (value);                                                 \
        (place) = dissent_given;                                                                 \
        if ((long double)(place) != dissent_given && (__typeof__(place))0.5 != 0.5) {            \
            DISSENT_FAIL("`%s` has the value %lld, which does not fit the type of its parameter", \
                         dissent_name, dissent_given);                                           \
        }                                                                                        \
    } while (0)
#define DISSENT_READ_INTEGER(place) DISSENT_STORE(place, dissent_integer())

static inline double dissent_real(void) {
    char line[64];
    if (fgets(line, sizeof line, stdin) == NULL) DISSENT_FAIL("the arguments ended early");
    return strtod(line, NULL);
}

static inline void* dissent_string(size_t length) {
    char* const text = dissent_allocate(length + 1, 1);
    if (fread(text, 1, length + 1, stdin) <= length) DISSENT_FAIL("the arguments ended early");
    text[length] = '\0';
    return text;
}

static inline char dissent_character(void) {
    const long long length = dissent_integer();
    if (length != 1) {
        DISSENT_FAIL("`%s` has the length %lld, which does not fit a char", dissent_name, length);
    }
    const char letter = (char)dissent_byte();
    dissent_byte();
    return letter;
}

static inline void dissent_put_byte(char byte) {
    if (dissent_frame.length == dissent_frame.room) {
        dissent_frame.room = 2 * dissent_frame.room + 256;
        dissent_frame.text = realloc(dissent_frame.text, dissent_frame.room);
        if (dissent_frame.text == NULL) DISSENT_FAIL("there is no memory for the result");
    }
    dissent_frame.text[dissent_frame.length++] = byte;
}

static inline void dissent_put(const char* text) {
    while (*text != '\0') dissent_put_byte(*text++);
}

static inline void dissent_put_unsigned(unsigned long long value) {
    if (value > 9) dissent_put_unsigned(value / 10);
    dissent_put_byte((char)('0' + value % 10));
}

static inline void dissent_put_integer(long long value) {
    if (value < 0) dissent_put_byte('-');
    dissent_put_unsigned(value < 0 ? 0 - (unsigned long long)value : (unsigned long long)value);
}

static inline void dissent_put_real(double value) {
    if (!__builtin_isfinite(value)) DISSENT_FAIL("the function returned %f", value);
    char text[32];
    for (int digits = 15; digits <= 17; ++digits) {
        snprintf(text, sizeof text, "%.*g", digits, value);
        if (strtod(text, NULL) == value) break;
    }
    dissent_put(text);
    if (__builtin_strpbrk(text, ".e") == NULL) dissent_put(".0");
}

// Writes a number as what it is, so that a result of the wrong type never looks right.
#define DISSENT_PUT_NUMBER(value)                 \
    _Generic((value) * 1,                         \
        float: dissent_put_real,                  \
        double: dissent_put_real,                 \
        long double: dissent_put_real,            \
        unsigned long: dissent_put_unsigned,      \
        unsigned long long: dissent_put_unsigned, \
        default: dissent_put_integer)(value)

// A negative length stands for that of a C string.
static inline void dissent_put_string(const char* text, long length) {
    if (text == NULL && length != 0) DISSENT_FAIL("the function gave NULL for a string");
    dissent_put_byte('"');
    for (long i = 0; length < 0 ? text[i] != '\0' : i < length; ++i) {
        if (text[i] == '"' || text[i] == '\\') dissent_put_byte('\\');
        if ((unsigned char)text[i] >= ' ') {
            dissent_put_byte(text[i]);
        } else {
            dissent_put(text[i] < 16 ? "\\u000" : "\\u001");
            dissent_put_byte("0123456789abcdef"[text[i] % 16]);
        }
    }
    dissent_put_byte('"');
}

// The solution may define the nodes itself, so what handles them is expanded after it. A cycle
// shows when a walk meets its mark, which moves up at every power of two.
#define DISSENT_LINKED(Node)                                                            \
    static inline Node* dissent_linked(int dissent_has_cycle) {                         \
        Node *head = NULL, **end = &head;                                               \
        for (long long left = dissent_integer(); left > 0; --left) {                    \
            *end = dissent_new_node(sizeof(Node));                                      \
            DISSENT_READ_INTEGER((*end)->val);                                          \
            end = &(*end)->next;                                                        \
        }                                                                               \
        long long place = dissent_has_cycle ? dissent_integer() : -1;                   \
        Node* target = place < 0 ? NULL : head;                                         \
        for (; target != NULL && place > 0; --place) target = target->next;             \
        *end = target;                                                                  \
        return head;                                                                    \
    }                                                                                   \
    static inline void dissent_put_linked(const Node* node) {                           \
        const Node* mark = NULL;                                                        \
        dissent_put_byte('[');                                                          \
        for (size_t count = 1; node != NULL; node = node->next, ++count) {              \
            if (node == mark) DISSENT_FAIL("the function gave a list that has a cycle"); \
            if ((count & (count - 1)) == 0) mark = node;                                \
            if (count > 1) dissent_put_byte(',');                                       \
            DISSENT_PUT_NUMBER(node->val);                                              \
        }                                                                               \
        dissent_put_byte(']');                                                          \
    }

#define DISSENT_BINARY(Node)                                                                  \
    static inline Node* dissent_binary(void) {                                                \
        const size_t length = dissent_integer();                                              \
        Node *root = NULL, ***slots = dissent_allocate(2 * length + 1, sizeof *slots);        \
        slots[0] = &root;                                                                     \
        for (size_t i = 0, end = 1; i < length; ++i) {                                        \
            long long value;                                                                  \
            if (!dissent_optional(&value)) continue;                                          \
            Node* const node = *slots[i] = dissent_new_node(sizeof(Node));                    \
            DISSENT_STORE(node->val, value);                                                  \
            slots[end++] = &node->left;                                                       \
            slots[end++] = &node->right;                                                      \
        }                                                                                     \
        free(slots);                                                                          \
        return root;                                                                          \
    }                                                                                         \
    static inline size_t dissent_count(const Node* node, const Node* mark, size_t depth) {    \
        if (node == NULL) return 0;                                                           \
        if (node == mark) DISSENT_FAIL("the function gave a tree that has a cycle");          \
        if ((depth & (depth - 1)) == 0) mark = node;                                          \
        const size_t on_the_left = dissent_count(node->left, mark, depth + 1);                \
        return 1 + on_the_left + dissent_count(node->right, mark, depth + 1);                 \
    }                                                                                         \
    static inline void dissent_put_binary(const Node* root) {                                 \
        size_t unwritten = dissent_count(root, NULL, 1);                                      \
        const Node** const level_order = dissent_allocate(2 * unwritten + 1, sizeof root);    \
        level_order[0] = root;                                                                \
        dissent_put_byte('[');                                                                \
        for (size_t i = 0, end = 1; unwritten > 0; ++i) {                                     \
            if (i > 0) dissent_put_byte(',');                                                 \
            if (level_order[i] == NULL) {                                                     \
                dissent_put("null");                                                          \
                continue;                                                                     \
            }                                                                                 \
            DISSENT_PUT_NUMBER(level_order[i]->val);                                          \
            level_order[end++] = level_order[i]->left;                                        \
            level_order[end++] = level_order[i]->right;                                       \
            --unwritten;                                                                      \
        }                                                                                     \
        dissent_put_byte(']');                                                                \
        free(level_order);                                                                    \
    }

static inline void dissent_serve(void (*call)(void)) {
    // Unbuffered, debugging output survives a crash.
    setvbuf(stdout, NULL, _IONBF, 0);
    for (long long calls = dissent_integer(); calls > 0; --calls) {
        dissent_frame.length = dissent_made.count = 0;
        dissent_put("\036dissent:");
        call();
        dissent_put_byte('\n');
        if (fwrite(dissent_frame.text, 1, dissent_frame.length, stdout) < dissent_frame.length) {
            DISSENT_FAIL("the result could not be written");
        }
    }
}
