/* What one run is given. A checker, validator or generator also gets arguments and files, as
 * src/lane/tool.rs describes. */

enum { MAX_ARGUMENTS = 64, MAX_GIVEN_FILES = 7 };

struct call {
    uint32_t argument_count, file_count;
    /* The standard input, and then each file. */
    struct text contents[1 + MAX_GIVEN_FILES];
    struct text names[MAX_GIVEN_FILES], arguments[MAX_ARGUMENTS];
};

static struct call *call;

static struct {
    uint32_t flag; /* RAN_AS_TOOL, or 0 for a solution */
    int success;
    bool arguments_vary;
} tool;

static bool starts_with(const char *text, const char *prefix) {
    while (*prefix && *text == *prefix) text++, prefix++;
    return !*prefix;
}

/* What follows `key`, which ends in `=`, in the environment. */
static char *setting(const char *key) {
    extern char **__environ;
    for (char **entry = __environ; entry && *entry; entry++) {
        if (!starts_with(*entry, key)) continue;
        char *value = *entry;
        while (*value++ != '=') continue;
        return value;
    }
    return NULL;
}

static void learn_tool(void) {
    const char *success = setting("DISSENT_TOOL=");
    if (!success) return;
    tool.flag = RAN_AS_TOOL;
    while (*success) tool.success = tool.success * 10 + *success++ - '0';
    tool.arguments_vary = setting("DISSENT_ARGUMENTS_VARY=");
}

/* Fills in `call` from the input at `*cursor`, and moves the cursor past it. */
static void take_call(const char **cursor) {
    call->contents[0] = next_text(cursor);
    if (!tool.flag) return;
    const char *inner = call->contents[0].bytes;
    if ((call->argument_count = next_number(&inner)) > MAX_ARGUMENTS) give_up();
    for (uint32_t i = 0; i < call->argument_count; i++) call->arguments[i] = next_text(&inner);
    if ((call->file_count = next_number(&inner)) > MAX_GIVEN_FILES) give_up();
    for (uint32_t i = 0; i < call->file_count; i++) {
        call->names[i] = next_text(&inner);
        call->contents[1 + i] = next_text(&inner);
    }
    call->contents[0] = next_text(&inner);
}

static uint32_t status_of_exit(int code) {
    return (code & 0xff) == tool.success ? CLEAN : FAILED | (code & 0xff) << 16;
}

static uint32_t status_of_signal(int signal) { return FAILED | (uint32_t)signal << 24; }
