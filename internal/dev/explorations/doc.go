// Package explorations runs the runtime's own code through arctest.Explore, with a switch
// of goroutines possible at each atomic step. The spin models check the protocols; this
// checks the Go that ships.
//
//	go test -tags arcsteps ./internal/dev/explorations
//
// The flag -deep allows one more preemption and many more schedules. TestPlantedBugs puts
// each bug of the spin models into the Go code, and requires an exploration to find it.
package explorations
