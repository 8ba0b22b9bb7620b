// Package model holds the count protocol of packages object and sidetable in Promela,
// and tests that check it with spin. It has no Go API.
//
//	counts.pml      the goroutines, what must hold, and the bugs to plant
//	operations.pml  the functions of package object, step by step
//	word.pml        the header and the side table
//
// Change the model with the code. To check it, at small sizes and then at large ones:
//
//	go test -v ./object/model
//	go test -v ./object/model -deep -timeout 1h
package model
