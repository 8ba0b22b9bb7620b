package ctest

// #cgo CFLAGS: -I${SRCDIR}/../..
// #include <stdint.h>
// int ctest_run_on_thread(uintptr_t job);
import "C"

import (
	"runtime/cgo"
	"syscall"
)

// OnThread has a new C thread call f, and waits for the thread to end.
func OnThread(f func()) {
	job := cgo.NewHandle(f)
	defer job.Delete()
	if errno := C.ctest_run_on_thread(C.uintptr_t(job)); errno != 0 {
		panic(syscall.Errno(errno))
	}
}

//export ctest_run_job
func ctest_run_job(job C.uintptr_t) { cgo.Handle(job).Value().(func())() }
