//go:build cgo

/* What swiftarc.h promises, checked from C. */
#include <pthread.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>

#include "cases.h"
#include "swiftarc.h"

#define QUOTE(x) #x
#define LINE(x) QUOTE(x)
#define CHECK(condition) \
    do { if (!(condition)) return "cases.c:" LINE(__LINE__) ": " #condition; } while (0)
#define OK(call) CHECK((call) == SWIFTARC_OK)
#define COUNT(array) (sizeof(array) / sizeof *(array))

static void count(void *counter) { __atomic_add_fetch((int *)counter, 1, __ATOMIC_SEQ_CST); }

static swiftarc_token make(void *context, swiftarc_destructor destructor) {
    swiftarc_spec spec = {sizeof spec, "Probe", context, destructor};
    swiftarc_token token;
    swiftarc_new(&spec, &token);
    return token;
}

static swiftarc_info inspect(swiftarc_token token) {
    swiftarc_info info = {.size = sizeof info};
    swiftarc_inspect(token, &info);
    return info;
}

static int is(swiftarc_token token, int state, uint64_t strong, uint64_t unowned, uint64_t weak) {
    swiftarc_info info = inspect(token);
    return info.state == state && info.strong == strong && info.unowned == unowned && info.weak == weak;
}

static int said(const char *text) {
    const char *message;
    return swiftarc_last_error(&message) == SWIFTARC_OK && strstr(message, text) != NULL;
}

static const char *five_states(void) {
    int destroyed = 0;
    swiftarc_token strong = make(&destroyed, count), unowned, weak, loaded;
    CHECK(strcmp(inspect(strong).type, "capi.Object") == 0);
    CHECK(inspect(strong).word == 0x3);
    OK(swiftarc_retain(strong));
    CHECK(inspect(strong).word == 0x200000003 && inspect(strong).held == 2);
    OK(swiftarc_release(strong));

    OK(swiftarc_unowned(strong, &unowned));
    CHECK(is(strong, SWIFTARC_STATE_LIVE, 1, 2, 1));
    CHECK(!(inspect(strong).flags & SWIFTARC_FLAG_SIDE_TABLE));
    OK(swiftarc_weak(unowned, &weak));
    CHECK(is(strong, SWIFTARC_STATE_LIVE, 1, 2, 2));
    CHECK(inspect(strong).flags & SWIFTARC_FLAG_SIDE_TABLE);
    CHECK(inspect(strong).side_table_word == 0x5);
    CHECK(inspect(strong).kind == SWIFTARC_KIND_STRONG);
    CHECK(inspect(weak).kind == SWIFTARC_KIND_WEAK && inspect(weak).id == inspect(strong).id);
    CHECK(inspect(unowned).kind == SWIFTARC_KIND_UNOWNED && inspect(unowned).id == inspect(strong).id);

    swiftarc_token each[] = {strong, weak, unowned};
    for (size_t i = 0; i < COUNT(each); i++) {
        OK(swiftarc_load(each[i], &loaded));
        CHECK(loaded == strong && inspect(strong).strong == 2);
        OK(swiftarc_release(loaded));
    }

    CHECK(destroyed == 0);
    OK(swiftarc_release(strong));
    CHECK(destroyed == 1 && is(weak, SWIFTARC_STATE_DEINITED, 1, 1, 2));
    CHECK(swiftarc_load(unowned, &loaded) == SWIFTARC_NOT_LIVE && loaded == 0);
    CHECK(swiftarc_load(weak, &loaded) == SWIFTARC_NOT_LIVE);
    CHECK(swiftarc_weak(unowned, &loaded) == SWIFTARC_NOT_LIVE);
    OK(swiftarc_retain(unowned));
    OK(swiftarc_release(unowned));

    OK(swiftarc_release(unowned));
    CHECK(is(weak, SWIFTARC_STATE_FREED, 1, 0, 1) && inspect(weak).word == 0);
    CHECK(swiftarc_load(weak, &loaded) == SWIFTARC_NOT_LIVE);
    CHECK(swiftarc_unowned(weak, &loaded) == SWIFTARC_NOT_LIVE);
    OK(swiftarc_retain(weak));
    OK(swiftarc_release(weak));

    OK(swiftarc_release(weak));
    CHECK(is(weak, SWIFTARC_STATE_DEAD, 0, 0, 0) && destroyed == 1);
    return NULL;
}

static const char *refused_everywhere(swiftarc_token token, swiftarc_status want) {
    swiftarc_token weak = 1, unowned = 1, strong = 1;
    swiftarc_info info = {.size = sizeof info};
    CHECK(swiftarc_retain(token) == want);
    CHECK(swiftarc_release(token) == want);
    CHECK(swiftarc_weak(token, &weak) == want && weak == 0);
    CHECK(swiftarc_unowned(token, &unowned) == want && unowned == 0);
    CHECK(swiftarc_load(token, &strong) == want && strong == 0);
    CHECK(swiftarc_inspect(token, &info) == want);
    CHECK(info.state == (want == SWIFTARC_STALE ? SWIFTARC_STATE_DEAD : 0));
    return NULL;
}

static const char *stale_tokens(void) {
    swiftarc_token old[3] = {make(NULL, NULL)}, newer[1000];
    void *context = &context;
    OK(swiftarc_weak(old[0], &old[1]));
    OK(swiftarc_unowned(old[0], &old[2]));
    for (size_t i = 0; i < COUNT(old); i++) OK(swiftarc_release(old[i]));
    for (size_t i = 0; i < COUNT(newer); i++) newer[i] = make(NULL, NULL);

    for (size_t i = 0; i < COUNT(old); i++) {
        const char *failure = refused_everywhere(old[i], SWIFTARC_STALE);
        if (failure) return failure;
    }
    CHECK(swiftarc_context(old[0], NULL, &context) == SWIFTARC_STALE && context == NULL);
    for (size_t i = 0; i < COUNT(newer); i++) {
        CHECK(is(newer[i], SWIFTARC_STATE_LIVE, 1, 1, 1));
        OK(swiftarc_release(newer[i]));
    }
    return NULL;
}

static const char *zero_and_mistaken_tokens(void) {
    swiftarc_token real = make(NULL, NULL);
    void *context;
    swiftarc_token wrong[] = {0, 1, 42, UINT64_MAX, (uint32_t)real, real + 1, real - 1, inspect(real).id};
    for (size_t i = 0; i < COUNT(wrong); i++) {
        const char *failure = refused_everywhere(wrong[i], SWIFTARC_BAD_TOKEN);
        if (failure) return failure;
        CHECK(swiftarc_context(wrong[i], NULL, &context) == SWIFTARC_BAD_TOKEN);
    }
    CHECK(is(real, SWIFTARC_STATE_LIVE, 1, 1, 1));
    OK(swiftarc_release(real));
    return NULL;
}

static const char *released_twice_while_the_object_lives(void) {
    swiftarc_token strong = make(NULL, NULL), weak, unowned;
    OK(swiftarc_weak(strong, &weak));
    OK(swiftarc_unowned(strong, &unowned));
    OK(swiftarc_release(weak));
    OK(swiftarc_release(unowned));
    CHECK(swiftarc_release(weak) == SWIFTARC_STALE);
    CHECK(swiftarc_release(unowned) == SWIFTARC_STALE);
    CHECK(is(strong, SWIFTARC_STATE_LIVE, 1, 1, 1));
    OK(swiftarc_release(strong));
    return NULL;
}

static const char *null_pointers(void) {
    int destroyed = 0;
    swiftarc_spec spec = {sizeof spec, "Probe", &destroyed, count};
    swiftarc_token strong = make(NULL, NULL), made = 1;
    CHECK(swiftarc_new(NULL, &made) == SWIFTARC_BAD_ARGUMENT && made == 0);
    CHECK(swiftarc_new(&spec, NULL) == SWIFTARC_BAD_ARGUMENT && destroyed == 0);
    CHECK(swiftarc_context(strong, NULL, NULL) == SWIFTARC_BAD_ARGUMENT);
    CHECK(swiftarc_weak(strong, NULL) == SWIFTARC_BAD_ARGUMENT);
    CHECK(swiftarc_unowned(strong, NULL) == SWIFTARC_BAD_ARGUMENT);
    CHECK(swiftarc_load(strong, NULL) == SWIFTARC_BAD_ARGUMENT);
    CHECK(swiftarc_inspect(strong, NULL) == SWIFTARC_BAD_ARGUMENT);
    CHECK(swiftarc_snapshot(NULL, 0) == SWIFTARC_BAD_ARGUMENT);
    CHECK(swiftarc_last_error(NULL) == SWIFTARC_BAD_ARGUMENT);
    CHECK(swiftarc_status_name(SWIFTARC_OK, NULL) == SWIFTARC_BAD_ARGUMENT);
    CHECK(swiftarc_abi_version(NULL) == SWIFTARC_BAD_ARGUMENT);
    CHECK(is(strong, SWIFTARC_STATE_LIVE, 1, 1, 1));
    OK(swiftarc_release(strong));
    return NULL;
}

static const char *names(void) {
    int destroyed = 0;
    char name[SWIFTARC_MAX_NAME + 2] = {0};
    memset(name, 'n', SWIFTARC_MAX_NAME + 1);
    swiftarc_spec spec = {sizeof spec, NULL, &destroyed, count};
    swiftarc_token strong, weak;
    void *context;

    const char *bad[][2] = {{NULL, "is NULL"}, {"", "is empty"}, {name, "longer than 255"}, {"\xff", "UTF-8"}};
    for (size_t i = 0; i < COUNT(bad); i++) {
        spec.name = bad[i][0];
        CHECK(swiftarc_new(&spec, &strong) == SWIFTARC_BAD_ARGUMENT && said(bad[i][1]));
    }
    CHECK(destroyed == 0);

    spec.name = name + 1;
    OK(swiftarc_new(&spec, &strong));
    CHECK(swiftarc_context(strong, name + 1, &context) == SWIFTARC_OK && context == &destroyed);
    name[1] = 'x'; /* the library has its own copy */
    CHECK(swiftarc_context(strong, name + 1, &context) == SWIFTARC_WRONG_TYPE && context == NULL);
    CHECK(swiftarc_context(strong, NULL, &context) == SWIFTARC_OK && context == &destroyed);
    OK(swiftarc_weak(strong, &weak));
    CHECK(swiftarc_context(weak, NULL, &context) == SWIFTARC_WRONG_KIND);
    OK(swiftarc_release(weak));
    OK(swiftarc_release(strong));
    return NULL;
}

static void *remembered;
static void remember(void *context) { remembered = context; }

static const char *contexts_that_are_not_addresses(void) {
    uintptr_t values[] = {1, 0, 0xc000000000, UINTPTR_MAX};
    for (size_t i = 0; i < COUNT(values); i++) {
        void *context = (void *)1;
        swiftarc_token strong = make((void *)values[i], remember);
        OK(swiftarc_context(strong, "Probe", &context));
        OK(swiftarc_release(strong));
        CHECK((uintptr_t)context == values[i] && remembered == context);
    }
    return NULL;
}

static const char *structs_from_other_versions(void) {
    struct { swiftarc_spec known; uint64_t added; } spec = {{sizeof spec, "Probe", NULL, NULL}, 7};
    struct { swiftarc_info known; uint64_t added; } info = {{.size = sizeof info}, 7};
    swiftarc_token strong, other;
    CHECK(swiftarc_new(&spec.known, &strong) == SWIFTARC_BAD_ARGUMENT && said("does not have"));
    spec.added = 0;
    OK(swiftarc_new(&spec.known, &strong));
    OK(swiftarc_inspect(strong, &info.known));
    CHECK(info.known.size == sizeof info.known && info.known.strong == 1 && info.added == 7);

    uint64_t unset[] = {0, sizeof(void *), 31, UINT64_MAX};
    for (size_t i = 0; i < COUNT(unset); i++) {
        spec.known.size = info.known.size = unset[i];
        CHECK(swiftarc_new(&spec.known, &other) == SWIFTARC_BAD_ARGUMENT && said("sizeof(swiftarc_spec)"));
        CHECK(swiftarc_inspect(strong, &info.known) == SWIFTARC_BAD_ARGUMENT && info.known.size == unset[i]);
    }
    CHECK(swiftarc_snapshot("unwritten", 0x2) == SWIFTARC_BAD_ARGUMENT && said("options 0x2"));
    OK(swiftarc_release(strong));
    return NULL;
}

typedef struct {
    swiftarc_token self, child;
    int child_destroyed;
    const char *failure;
} parent;

static const char *inside_destructor(parent *p) {
    swiftarc_token made;
    CHECK(inspect(p->self).state == SWIFTARC_STATE_DEINITING);
    CHECK(swiftarc_retain(p->self) == SWIFTARC_NOT_LIVE);
    CHECK(swiftarc_weak(p->self, &made) == SWIFTARC_NOT_LIVE);
    CHECK(swiftarc_release(p->self) == SWIFTARC_OVER_RELEASE);
    OK(swiftarc_release(make(NULL, NULL)));
    OK(swiftarc_release(p->child));
    CHECK(p->child_destroyed == 1);
    return NULL;
}

static void destroy_parent(void *p) { ((parent *)p)->failure = inside_destructor(p); }

static const char *calls_from_a_destructor(void) {
    parent p = {.failure = "the destructor did not run"};
    p.child = make(&p.child_destroyed, count);
    p.self = make(&p, destroy_parent);
    OK(swiftarc_release(p.self));
    return p.failure;
}

static void *fail_differently(void *unused) {
    const char *message;
    (void)unused;
    CHECK(swiftarc_last_error(&message) == SWIFTARC_OK && *message == '\0');
    CHECK(swiftarc_release(42) == SWIFTARC_BAD_TOKEN && said("swiftarc_release: "));
    return NULL;
}

static const char *each_thread_has_its_message(void) {
    pthread_t thread;
    void *failure;
    CHECK(swiftarc_retain(0) == SWIFTARC_BAD_TOKEN);
    CHECK(pthread_create(&thread, NULL, fail_differently, NULL) == 0 && pthread_join(thread, &failure) == 0);
    OK(swiftarc_release(make(NULL, NULL)));
    CHECK(said("swiftarc_retain: ") && said("the token is zero"));
    return failure;
}

static const char *version_and_status_names(void) {
    uint32_t version;
    const char *name;
    CHECK(swiftarc_abi_version(&version) == SWIFTARC_OK && version == SWIFTARC_ABI_VERSION);
#define NAMED(status) CHECK(swiftarc_status_name(status, &name) == 0 && strcmp(name, #status) == 0)
    NAMED(SWIFTARC_OK);
    NAMED(SWIFTARC_FAILED);
    NAMED(SWIFTARC_BAD_ARGUMENT);
    NAMED(SWIFTARC_BAD_TOKEN);
    NAMED(SWIFTARC_STALE);
    NAMED(SWIFTARC_NOT_LIVE);
    NAMED(SWIFTARC_OVER_RELEASE);
    NAMED(SWIFTARC_OVERFLOW);
    NAMED(SWIFTARC_WRONG_KIND);
    NAMED(SWIFTARC_WRONG_TYPE);
    NAMED(SWIFTARC_DEINIT_FAILED);
    NAMED(SWIFTARC_PANICKED);
    CHECK(swiftarc_status_name(-1, &name) == SWIFTARC_OK && strcmp(name, "unknown status") == 0);
    return NULL;
}

enum { THREADS = 4, SHARED = 200 };

static struct {
    swiftarc_token token;
    int destroyed;
} shared[SHARED];

/* Each thread owns one reference to each object. It races the others to make the side
 * table, to be the last to release, and to load while another is. */
static void *race(void *unused) {
    (void)unused;
    for (int i = 0; i < SHARED; i++) {
        swiftarc_token weak, loaded;
        OK(swiftarc_weak(shared[i].token, &weak));
        OK(swiftarc_release(shared[i].token));
        for (int tries = 0; tries < 5; tries++) {
            swiftarc_status status = swiftarc_load(weak, &loaded);
            if (status == SWIFTARC_NOT_LIVE) break;
            OK(status);
            CHECK(__atomic_load_n(&shared[i].destroyed, __ATOMIC_SEQ_CST) == 0);
            OK(swiftarc_release(loaded));
        }
        OK(swiftarc_release(weak));
    }
    return NULL;
}

static const char *threads_share_objects(void) {
    pthread_t threads[THREADS];
    void *failures[THREADS];
    for (int i = 0; i < SHARED; i++) {
        shared[i].destroyed = 0;
        shared[i].token = make(&shared[i].destroyed, count);
        for (int t = 1; t < THREADS; t++) OK(swiftarc_retain(shared[i].token));
    }
    for (int t = 0; t < THREADS; t++) CHECK(pthread_create(&threads[t], NULL, race, NULL) == 0);
    for (int t = 0; t < THREADS; t++) CHECK(pthread_join(threads[t], &failures[t]) == 0);
    for (int t = 0; t < THREADS; t++) if (failures[t]) return failures[t];
    for (int i = 0; i < SHARED; i++) {
        CHECK(shared[i].destroyed == 1 && is(shared[i].token, SWIFTARC_STATE_DEAD, 0, 0, 0));
    }
    return NULL;
}

static const char *bytes_that_cannot_be_declared(void) {
    swiftarc_token strong = make(NULL, NULL), weak;
    OK(swiftarc_weak(strong, &weak));
    OK(swiftarc_declare_bytes(strong, 1ULL << 48));
    CHECK(swiftarc_declare_bytes(strong, (1ULL << 48) + 1) == SWIFTARC_BAD_ARGUMENT);
    CHECK(swiftarc_declare_bytes(strong, UINT64_MAX) == SWIFTARC_BAD_ARGUMENT);
    CHECK(swiftarc_declare_bytes(weak, 1) == SWIFTARC_WRONG_KIND);
    CHECK(swiftarc_declare_bytes(0, 1) == SWIFTARC_BAD_TOKEN);
    OK(swiftarc_release(weak));
    OK(swiftarc_release(strong));
    CHECK(swiftarc_declare_bytes(strong, 1) == SWIFTARC_STALE);
    return NULL;
}

#define CASE(function) {#function, function}

test_case case_at(int index) {
    static const test_case cases[] = {
        CASE(five_states),
        CASE(stale_tokens),
        CASE(zero_and_mistaken_tokens),
        CASE(released_twice_while_the_object_lives),
        CASE(null_pointers),
        CASE(names),
        CASE(contexts_that_are_not_addresses),
        CASE(structs_from_other_versions),
        CASE(calls_from_a_destructor),
        CASE(each_thread_has_its_message),
        CASE(version_and_status_names),
        CASE(threads_share_objects),
        CASE(bytes_that_cannot_be_declared),
        {NULL, NULL},
    };
    return cases[index];
}
