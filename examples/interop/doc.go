// Package interop is five lessons in sharing objects with C, Swift and Nim. They are
// in its directories, and README.md is their text. Its test compiles and runs each
// one, and compares what it prints with what README.md shows.
package interop
