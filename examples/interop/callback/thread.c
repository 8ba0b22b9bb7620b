//go:build cgo

#include <pthread.h>

#include "_cgo_export.h"

// The token is a void * only in this file. Go must never see it as a pointer.
static void *borrow(void *context) {
    borrowingCallback((uintptr_t)context);
    return NULL;
}

static void *take(void *context) {
    takingCallback((uintptr_t)context);
    return NULL;
}

int run_on_thread(uint64_t context, int take_retained) {
    pthread_t thread;
    int error = pthread_create(&thread, NULL, take_retained ? take : borrow, (void *)(uintptr_t)context);
    return error ? error : pthread_join(thread, NULL);
}
