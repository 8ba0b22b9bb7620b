// Version 1 of the ABI, which compiled programs rely on. Never change this file: if
// it stops compiling, the header is wrong. A later version gets a file of its own.
#include <cstddef>
#include <type_traits>

#include "swiftarc.h"

#define SAME(...) static_assert(std::is_same<__VA_ARGS__>::value, #__VA_ARGS__)
#define VALUE(name, value) static_assert(SWIFTARC_##name == value, #name)
#define FIELD(owner, offset, type, name) \
    static_assert(offsetof(owner, name) == offset, #name); SAME(decltype(owner::name), type)
#define FUNCTION(name, ...) int32_t (*use_##name)(__VA_ARGS__) = swiftarc_##name

static_assert(SWIFTARC_ABI_VERSION >= 1, "version");
SAME(swiftarc_token, uint64_t);
SAME(swiftarc_status, int32_t);
SAME(swiftarc_destructor, void (*)(void *));

VALUE(OK, 0);
VALUE(FAILED, 1);
VALUE(BAD_ARGUMENT, 2);
VALUE(BAD_TOKEN, 3);
VALUE(STALE, 4);
VALUE(NOT_LIVE, 5);
VALUE(OVER_RELEASE, 6);
VALUE(OVERFLOW, 7);
VALUE(WRONG_KIND, 8);
VALUE(WRONG_TYPE, 9);
VALUE(DEINIT_FAILED, 10);
VALUE(PANICKED, 11);
VALUE(MAX_NAME, 255);
VALUE(KIND_STRONG, 1);
VALUE(KIND_WEAK, 2);
VALUE(KIND_UNOWNED, 3);
VALUE(STATE_LIVE, 1);
VALUE(STATE_DEINITING, 2);
VALUE(STATE_DEINITED, 3);
VALUE(STATE_FREED, 4);
VALUE(STATE_DEAD, 5);
VALUE(FLAG_SIDE_TABLE, 1);
VALUE(FLAG_IMMORTAL, 2);
VALUE(FLAG_TRACKED, 4);
VALUE(SNAPSHOT_REFERENCES, 1);

FIELD(swiftarc_spec, 0, uint64_t, size);
FIELD(swiftarc_spec, 8, const char *, name);
FIELD(swiftarc_spec, 16, void *, context);
FIELD(swiftarc_spec, 24, swiftarc_destructor, destructor);

FIELD(swiftarc_info, 0, uint64_t, size);
FIELD(swiftarc_info, 8, uint64_t, id);
FIELD(swiftarc_info, 16, const char *, type);
FIELD(swiftarc_info, 24, int32_t, kind);
FIELD(swiftarc_info, 28, int32_t, state);
FIELD(swiftarc_info, 32, uint64_t, flags);
FIELD(swiftarc_info, 40, uint64_t, held);
FIELD(swiftarc_info, 48, uint64_t, strong);
FIELD(swiftarc_info, 56, uint64_t, unowned);
FIELD(swiftarc_info, 64, uint64_t, weak);
FIELD(swiftarc_info, 72, uint64_t, word);
FIELD(swiftarc_info, 80, uint64_t, side_table_word);

FUNCTION(new, const swiftarc_spec *, uint64_t *);
FUNCTION(context, uint64_t, const char *, void **);
FUNCTION(retain, uint64_t);
FUNCTION(release, uint64_t);
FUNCTION(weak, uint64_t, uint64_t *);
FUNCTION(unowned, uint64_t, uint64_t *);
FUNCTION(load, uint64_t, uint64_t *);
FUNCTION(inspect, uint64_t, swiftarc_info *);
FUNCTION(snapshot, const char *, uint64_t);
FUNCTION(last_error, const char **);
FUNCTION(status_name, int32_t, const char **);
FUNCTION(abi_version, uint32_t *);

// The library must accept the structs at the sizes that version 1 gave them.
int main() {
    swiftarc_spec spec = {};
    swiftarc_info info = {};
    swiftarc_token token;
    spec.size = 32, spec.name = "Old", info.size = 88;
    return use_new(&spec, &token) || use_inspect(token, &info) || info.size != 88 || use_release(token);
}
