// Package dev is the parent of everything that only develops the library: benchmarks,
// stress and differential tests, and support for tests. Nothing that ships imports them.
package dev
