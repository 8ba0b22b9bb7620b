package ctest

/*
#include <stdlib.h>
#include <string.h>
#include "swiftarc.h"

void ctest_run_job(uintptr_t job);

// The destructors are not static, because Go takes their addresses.
void ctest_count(void *counter) { ++*(int *)counter; }

void ctest_release_token(void *token) {
	swiftarc_release(*(swiftarc_token *)token);
	free(token);
}

static long sum_slowly(const unsigned char *bytes, int n, uintptr_t pause) {
	long sum = 0;
	for (int i = 0; i < n; i++) {
		if (i % (n / 4) == 0) ctest_run_job(pause);
		sum += bytes[i];
	}
	return sum;
}
*/
import "C"

import (
	"runtime/cgo"
	"unsafe"
)

// C's destructors.
var (
	Free         = C.free                // for CString
	Count        = C.ctest_count         // for NewCounter: adds 1, and frees nothing
	ReleaseToken = C.ctest_release_token // for BoxToken: releases the token and frees the box
)

// CString copies text into C's memory.
func CString(text string) unsafe.Pointer { return unsafe.Pointer(C.CString(text)) } // SAFETY: only the type changes

// GoString copies a C string.
func GoString(text unsafe.Pointer) string { return C.GoString((*C.char)(text)) } // SAFETY: the caller says that it is one

// NewCounter returns a C int that starts at 0, and a function that reads it.
func NewCounter(t interface{ Cleanup(func()) }) (counter unsafe.Pointer, read func() int) {
	counter = C.calloc(1, C.sizeof_int)
	t.Cleanup(func() { C.free(counter) })
	return counter, func() int { return int(*(*C.int)(counter)) } // SAFETY: it has that size
}

// BoxToken moves a token into C's memory.
func BoxToken[T ~uint64](token T) unsafe.Pointer {
	box := C.malloc(C.sizeof_swiftarc_token)
	*(*T)(box) = token // SAFETY: it has that size
	return box
}

// SumSlowly has C add up n bytes, and call pause before each quarter of them.
func SumSlowly(bytes unsafe.Pointer, n int, pause func()) int {
	job := cgo.NewHandle(pause)
	defer job.Delete()
	return int(C.sum_slowly((*C.uchar)(bytes), C.int(n), C.uintptr_t(job))) // SAFETY: the caller says that there are n
}
