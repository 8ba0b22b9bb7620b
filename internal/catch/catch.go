// Package catch turns a fault's panic into an error, for functions that promise one.
package catch

import "github.com/swiftarc/swiftarc/lifecycle"

// Fault must be deferred. It stores a fault in *err, and lets any other panic go on.
func Fault(err *error) {
	switch value := recover().(type) {
	case nil:
	case *lifecycle.Fault:
		*err = value
	default:
		panic(value)
	}
}
