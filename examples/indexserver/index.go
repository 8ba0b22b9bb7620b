//go:build cgo && (linux || darwin)

package main

/*
#include "lines.h"

void foundLine(void *context, char *line, size_t length);
*/
import "C"

import (
	"bytes"
	"errors"
	"unsafe"

	"github.com/swiftarc/swiftarc/buffer"
	"github.com/swiftarc/swiftarc/refs"
)

// An index is one generation of the file. To change the file, rename a new one over it:
// writing into it would change the generations that are still mapped.
type index struct {
	thread *refs.Thread
	table  *C.lines // points into text
	text   refs.Strong[buffer.Buffer]
}

func openIndex(file string, thread *refs.Thread) (refs.Strong[index], error) {
	var tableSize int
	ix, err := refs.Init(func(ix *index) (err error) {
		ix.thread = thread
		if ix.text, err = buffer.Open(file); err != nil {
			return err
		}
		return thread.Do(func() error {
			text := ix.text.Get()
			if ix.table = C.lines_open((*C.char)(text.Pointer()), C.size_t(text.Len())); ix.table == nil {
				return errors.New("no memory for the table of lines")
			}
			tableSize = int(C.lines_size(ix.table))
			return nil
		})
	})
	if err != nil {
		return refs.Strong[index]{}, err
	}
	refs.DeclareBytes(ix.ID(), tableSize) // so that totals and reports count C's heap
	return ix, nil
}

// DeinitExecutor sends Deinit to the C library's thread, whichever goroutine lets go last.
func (ix *index) DeinitExecutor() refs.Executor { return ix.thread }

// Deinit frees the table. The text is unmapped after it, as a field.
func (ix *index) Deinit() { C.lines_close(ix.table) }

func (ix *index) count(query string) int {
	if query == "" {
		return 0
	}
	return bytes.Count(ix.text.Get().Bytes(), []byte(query))
}

// warm reads each page, so that the first searches do not wait for the disk.
func (ix *index) warm() { ix.count("\n") }

// matches gathers what C finds.
type matches struct{ lines []byte }

func (ix *index) search(query string) ([]byte, error) {
	found := refs.New(matches{})
	defer found.Release()
	err := ix.thread.Do(func() error {
		// SAFETY: C reads the query's bytes only during the call.
		text := (*C.char)(unsafe.Pointer(unsafe.StringData(query)))
		C.lines_find(ix.table, text, C.size_t(len(query)), C.lines_callback(C.foundLine), refs.PassUnretained(found).ToOpaque())
		return nil
	})
	return found.Get().lines, err
}

//export foundLine
func foundLine(context unsafe.Pointer, line *C.char, length C.size_t) {
	found, err := refs.FromOpaque[matches](context).TakeUnretained()
	if err != nil {
		panic(err) // search holds it until C returns
	}
	defer found.Release()
	// SAFETY: C passes a line of the mapping, which the search's index keeps.
	found.Get().lines = append(found.Get().lines, unsafe.Slice((*byte)(unsafe.Pointer(line)), length)...)
}
