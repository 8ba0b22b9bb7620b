/* swiftarc.h: reference-counted objects that C shares with Go.
 *
 * Link with the shared library that cmd/libswiftarc builds, or with any Go program
 * or library that imports package capi. The header is C99 and C++11, for 64-bit
 * targets, and may be copied into your project.
 *
 *     swiftarc_spec spec = {.size = sizeof spec, .name = "Message",
 *                           .context = strdup("hello"), .destructor = free};
 *     swiftarc_token message;
 *     if (swiftarc_new(&spec, &message) == SWIFTARC_OK) {
 *         swiftarc_retain(message);
 *         swiftarc_release(message);
 *         swiftarc_release(message);   // calls free
 *     }
 *
 * Rules for every function
 *
 *   - It may be called from any thread, and from a destructor, but not from a
 *     signal handler or in the child of a fork.
 *   - It returns a status. No Go panic leaves it.
 *   - Any integer is safe to pass as a token. One that is zero, stale or forged is
 *     an error, and never names a newer object.
 *   - A failure changes no count, except where swiftarc_release says so, and sets
 *     a token or pointer result to zero.
 *   - A pointer argument must not be NULL unless its description allows that.
 *
 * Compatibility
 *
 *   No function, number or field here will change or go. Later versions may add
 *   functions, statuses, flags and options, and fields at the end of a struct. Treat
 *   a status that you do not know as a failure, and ignore flags that you do not know.
 *   Names that start with swiftarc_ or SWIFTARC_ are reserved.
 */
#ifndef SWIFTARC_H
#define SWIFTARC_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The version of this header. It rises by one with each release that adds to it. */
#define SWIFTARC_ABI_VERSION 2

/* A token is a strong, weak or unowned reference to an object. 0 is never one.
 *
 * Copying the integer counts nothing. All tokens of one kind for one object are
 * equal, and the library counts the references that they hold between them. To use
 * one as a callback's context, cast it through uintptr_t. No token is an address, so
 * Go may hold it as a pointer too: see ToOpaque and FromOpaque in package refs. */
typedef uint64_t swiftarc_token;

typedef int32_t swiftarc_status;

#define SWIFTARC_OK            0
#define SWIFTARC_FAILED        1  /* an error that has no status of its own */
#define SWIFTARC_BAD_ARGUMENT  2  /* a NULL pointer, or a bad size, name or option */
#define SWIFTARC_BAD_TOKEN     3  /* the token is zero, or was never issued */
#define SWIFTARC_STALE         4  /* what the token stood for has been released */
#define SWIFTARC_NOT_LIVE      5  /* the object's last strong reference has gone */
#define SWIFTARC_OVER_RELEASE  6  /* others keep the object, but its strong tokens hold nothing */
#define SWIFTARC_OVERFLOW      7  /* a count or the heap is at its limit */
#define SWIFTARC_WRONG_KIND    8  /* a weak or unowned token where a strong one is needed */
#define SWIFTARC_WRONG_TYPE    9  /* the object is not of the type asked for */
#define SWIFTARC_DEINIT_FAILED 10 /* the release happened, and the teardown had an error */
#define SWIFTARC_PANICKED      11 /* Go code panicked, and the panic was stopped */

/* ---- Objects that C makes ---- */

/* Runs once, on the thread of the last strong release, before that returns and
 * under no lock. It must return: no longjmp, C++ exception or thread exit. */
typedef void (*swiftarc_destructor)(void *context);

/* The most bytes in a name, without its NUL. */
#define SWIFTARC_MAX_NAME 255

/* What swiftarc_new makes. Use an initializer, so that fields you omit are zero. */
typedef struct swiftarc_spec {
    uint64_t size;                  /* sizeof(swiftarc_spec) */
    const char *name;               /* what the context is, in UTF-8; copied */
    void *context;                  /* any value: the library never follows it */
    swiftarc_destructor destructor; /* may be NULL */
} swiftarc_spec;

/* Makes an object that owns spec->context, and stores a strong token that holds its
 * one reference. On failure the destructor is not called: the context is still yours.
 * The name, which must not be NULL or empty, is for swiftarc_context and leak reports.
 * A spec from a later header is accepted if the fields that this library does not
 * know are zero. */
swiftarc_status swiftarc_new(const swiftarc_spec *spec, swiftarc_token *strong);

/* Stores the context of a Live object that swiftarc_new or capi.Adopt made with that
 * name, or with any name if name is NULL. The context is borrowed from the strong
 * reference. Any other object is SWIFTARC_WRONG_TYPE. */
swiftarc_status swiftarc_context(swiftarc_token strong, const char *name, void **context);

/* ---- References, to objects of either language ---- */

/* Adds a reference of the token's kind. A strong token's object must be Live. */
swiftarc_status swiftarc_retain(swiftarc_token token);

/* Gives up a reference of the token's kind. The last strong release destroys the
 * object, and whatever only it kept, before it returns.
 *
 * After SWIFTARC_DEINIT_FAILED or SWIFTARC_PANICKED the reference is gone and the
 * teardown has finished all the same, so do not release it again. */
swiftarc_status swiftarc_release(swiftarc_token token);

/* Stores a weak token that holds a new reference, from a token of any kind. The object
 * must be Live. A weak reference keeps only the object's side table. */
swiftarc_status swiftarc_weak(swiftarc_token token, swiftarc_token *weak);

/* Stores an unowned token that holds a new reference, from a token of any kind. The
 * object must still have its storage, which an unowned reference keeps without
 * putting off its destruction. */
swiftarc_status swiftarc_unowned(swiftarc_token token, swiftarc_token *unowned);

/* Stores a strong token that holds a new reference, from a token of any kind.
 * SWIFTARC_NOT_LIVE stands for both Swift's nil weak reference and its trap on an
 * unowned one; that token must still be released. */
swiftarc_status swiftarc_load(swiftarc_token token, swiftarc_token *strong);

/* Says that the object holds that many bytes elsewhere, such as behind its context,
 * for totals and leak reports to count. Each call replaces the last, and the object's
 * destruction takes them off. The most is 2^48. Since version 2. */
swiftarc_status swiftarc_declare_bytes(swiftarc_token strong, uint64_t bytes);

/* ---- Inspection ---- */

#define SWIFTARC_KIND_STRONG  1
#define SWIFTARC_KIND_WEAK    2
#define SWIFTARC_KIND_UNOWNED 3

#define SWIFTARC_STATE_LIVE      1 /* strong references exist */
#define SWIFTARC_STATE_DEINITING 2 /* it is being destroyed */
#define SWIFTARC_STATE_DEINITED  3 /* a zombie: unowned references keep its storage */
#define SWIFTARC_STATE_FREED     4 /* weak references keep its side table */
#define SWIFTARC_STATE_DEAD      5 /* nothing is left */

#define SWIFTARC_FLAG_SIDE_TABLE 0x1ULL /* the counts have moved to a side table */
#define SWIFTARC_FLAG_IMMORTAL   0x2ULL /* it lasts as long as the process */
#define SWIFTARC_FLAG_TRACKED    0x4ULL /* its history is recorded for leak reports */

/* An object at one moment. */
typedef struct swiftarc_info {
    uint64_t size;    /* in: sizeof(swiftarc_info); out: how many bytes were filled in */
    uint64_t id;      /* the same for every token of the object, and never used again */
    const char *type; /* the Go type's name, valid for ever; "capi.Object" if C made it */
    int32_t kind;     /* the token's SWIFTARC_KIND_ */
    int32_t state;    /* the object's SWIFTARC_STATE_ */
    uint64_t flags;   /* SWIFTARC_FLAG_ bits */
    uint64_t held;    /* the references that tokens of this kind hold */

    /* The counts as Swift reports them: strong never reads 0 before Dead, unowned
     * has an extra 1 until Deinited, and weak has one until Freed. */
    uint64_t strong;
    uint64_t unowned;
    uint64_t weak;

    uint64_t word;            /* the header's count word in Swift's format; 0 once Freed */
    uint64_t side_table_word; /* the side table's counts in that format, or 0 */
} swiftarc_info;

/* Fills in *info, whose size you set first, and changes no count. With SWIFTARC_STALE
 * it is filled in too, and says what became of the object. Other failures leave it
 * as it was. */
swiftarc_status swiftarc_inspect(swiftarc_token token, swiftarc_info *info);

/* Also record the references in objects' fields, which `memgraph leaks` needs. The
 * objects must then be at rest: until the call returns, no thread or goroutine may
 * write such a field or make a last release. */
#define SWIFTARC_SNAPSHOT_REFERENCES 0x1ULL

/* Writes every object, with its counts and the references that tokens hold, to a file
 * for the memgraph command. options is 0 or SWIFTARC_SNAPSHOT_ bits. The file is
 * replaced in one step; if it cannot be, the status is SWIFTARC_FAILED. */
swiftarc_status swiftarc_snapshot(const char *path, uint64_t options);

/* ---- Errors and versions ---- */

/* Stores the message of the calling thread's latest failure, or "" if it has had
 * none. The text is UTF-8, is meant for people, and is valid until the thread's next
 * failure or its exit. Success does not clear it. */
swiftarc_status swiftarc_last_error(const char **message);

/* Stores the name of a status, such as "SWIFTARC_STALE", valid for ever. For a number
 * that this library does not know, it stores "unknown status" and succeeds. */
swiftarc_status swiftarc_status_name(swiftarc_status status, const char **name);

/* Stores the SWIFTARC_ABI_VERSION that the library was built with. */
swiftarc_status swiftarc_abi_version(uint32_t *version);

#ifdef __cplusplus
}
#endif

#endif /* SWIFTARC_H */
