//go:build race

package proc

// Race reports whether the race detector is built in.
const Race = true
