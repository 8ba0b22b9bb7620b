// Package model holds the protocol of package cycles in Promela, and tests that check
// it with spin. It has no Go API.
//
//	cycles.pml     the mutators, what must hold, and the bugs to plant
//	runtime.pml    loads, stores and releases, step by step
//	collector.pml  one search of the collector, with its teardown
//
// Change the model with the code. To check it, at small sizes and then at large ones:
//
//	go test -v ./cycles/model
//	go test -v ./cycles/model -deep -timeout 1h
package model
