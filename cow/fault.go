package cow

import (
	"fmt"

	"github.com/swiftarc/swiftarc/lifecycle"
)

func fault(op string, kind lifecycle.FaultKind, format string, args ...any) *lifecycle.Fault {
	return lifecycle.NewFault(lifecycle.Fault{Kind: kind, Op: op, Detail: fmt.Sprintf(format, args...)})
}

// checkIndex faults unless start <= i < end.
func checkIndex(op string, i, start, end int) {
	if i < start || i >= end {
		panic(fault(op, lifecycle.ErrOutOfRange, "index %d is not in [%d:%d]", i, start, end))
	}
}

// checkRange faults unless start <= lo <= hi <= end.
func checkRange(op string, lo, hi, start, end int) {
	if lo < start || hi < lo || hi > end {
		panic(fault(op, lifecycle.ErrOutOfRange, "[%d:%d] is not a range within [%d:%d]", lo, hi, start, end))
	}
}

func checkNotEmpty(op string, length int) {
	if length == 0 {
		panic(fault(op, lifecycle.ErrOutOfRange, "the collection is empty"))
	}
}

func checkSize(op string, n int) {
	if n < 0 {
		panic(fault(op, lifecycle.ErrBadArgument, "the size is %d: want 0 or more", n))
	}
}

func checkFunc(op string, isNil bool) {
	if isNil {
		panic(fault(op, lifecycle.ErrBadArgument, "the function is nil"))
	}
}

func checkKey[K comparable](op string, key K) {
	if err := keyError(op, key); err != nil {
		panic(err)
	}
}

func keyError[K comparable](op string, key K) error {
	if same := key; same != key {
		return fault(op, lifecycle.ErrBadArgument, "%v does not equal itself, so it could never be found", key)
	}
	return nil
}
