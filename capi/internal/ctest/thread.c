//go:build cgo

#include <pthread.h>

#include "_cgo_export.h"

static void *start(void *job) {
    ctest_run_job((uintptr_t)job);
    return NULL;
}

int ctest_run_on_thread(uintptr_t job) {
    pthread_t thread;
    int error = pthread_create(&thread, NULL, start, (void *)job);
    return error ? error : pthread_join(thread, NULL);
}
