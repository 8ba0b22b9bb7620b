package main

import (
	"flag"
	"fmt"
	"os"
	"runtime/pprof"
	"strings"
	"sync"

	"github.com/swiftarc/swiftarc/internal/osmem"
	"github.com/swiftarc/swiftarc/refs"
)

// workerCommand, as the first argument, makes this executable one of the Go sides.
const workerCommand = "worker"

// A trial is a work being done in this process.
type trial struct {
	work
	gauge   gauge
	profile string // where to write a CPU profile of the timed part, if anywhere
}

// A task does a trial, and returns its figure.
type task func(trial) (float64, error)

func runWorker(args []string) error {
	var t trial
	flags := flag.NewFlagSet(workerCommand, flag.ExitOnError)
	plain := flags.Bool("plain", false, "measure plain Go")
	recycle := flags.Bool("recycle", false, "recycle objects")
	flags.StringVar(&t.profile, "cpuprofile", "", "write a CPU profile to `file`")
	_ = flags.Parse(args) // exits on an error
	if _, err := fmt.Sscan(strings.Join(flags.Args(), " "), &t.name, &t.ops, &t.size, &t.gauge); err != nil {
		return fmt.Errorf("want WORK OPS SIZE GAUGE: %w", err)
	}
	do := ourTasks[t.name]
	if *plain {
		do = plainTasks[t.name]
	}
	if do == nil {
		return fmt.Errorf("no work is called %q", t.name)
	}
	if *recycle {
		refs.Recycle[pair]()
		refs.Recycle[node]()
		refs.Recycle[ringNode]()
		refs.Recycle[loopNode]()
	}
	figure, err := do(t)
	if err == nil {
		fmt.Println(figure)
	}
	return err
}

// time warms up, then measures the trial's operations. body does n of them, rounded
// up to its own unit, which divides t.ops.
func (t trial) time(body func(n int)) (float64, error) {
	body(t.ops / 10)
	if t.profile != "" {
		file, err := os.Create(t.profile)
		if err != nil {
			return 0, err
		}
		defer file.Close()
		if err := pprof.StartCPUProfile(file); err != nil {
			return 0, err
		}
		defer pprof.StopCPUProfile()
	}
	return t.gauge.measure(t.ops, func() { body(t.ops) })
}

// timeTwo shares the operations between two goroutines.
func (t trial) timeTwo(body func(n int)) (float64, error) {
	return t.time(func(n int) { together(func() { body(n / 2) }, func() { body(n / 2) }) })
}

func together(a, b func()) {
	var group sync.WaitGroup
	group.Go(a)
	group.Go(b)
	group.Wait()
}

// Objects cross between threads in large batches, so that the cost of each
// language's queue does not show.
const batchSize, batches = 4096, 4

// timeHandoff has one goroutine fill batches while another empties them.
func timeHandoff[T any](t trial, fill, empty func([]T)) (float64, error) {
	vacant, full := make(chan []T, batches), make(chan []T, batches)
	for range batches {
		vacant <- make([]T, batchSize)
	}
	return t.time(func(n int) {
		pass := func(from, to chan []T, do func([]T)) {
			for done := 0; done < n; done += batchSize {
				batch := <-from
				do(batch)
				to <- batch
			}
		}
		together(func() { pass(vacant, full, fill) }, func() { pass(full, vacant, empty) })
	})
}

// timeLive makes t.size objects and then lets them all go, over and over.
func timeLive[T any](t trial, fill, empty func([]T)) (float64, error) {
	held := make([]T, t.size)
	return t.time(func(n int) {
		for done := 0; done < n; done += t.size {
			fill(held)
			empty(held)
		}
	})
}

// residentPerObject is the growth in resident memory, apart from the array of references.
func residentPerObject[T any](t trial, fill, empty func([]T)) (float64, error) {
	held := make([]T, t.size)
	empty(held) // brings its pages in
	before, err := osmem.Resident()
	if err != nil {
		return 0, err
	}
	fill(held)
	after, err := osmem.Resident()
	empty(held)
	return float64(after-before) / float64(t.size), err
}

// timeTrees builds, walks and drops one tree after another. once does that for a
// tree of so many nodes, and returns the number that it counted.
func (t trial) timeTrees(once func(nodes int) int) (float64, error) {
	return t.time(func(n int) {
		for done := 0; done < n; done += treeNodes {
			if counted := once(treeNodes); counted != treeNodes {
				panic(fmt.Sprintf("a tree has %d nodes, not %d", counted, treeNodes))
			}
		}
	})
}
