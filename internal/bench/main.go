// Bench measures this library beside Swift's runtime, Rust's Arc and plain Go, and
// prints a Markdown table with each target met or missed.
//
//	go run ./internal/bench
//	go run ./internal/bench -run '^trees' -rounds 3 -cpuprofile /tmp/profiles
//
// Swift and Rust take part if swiftc and rustc are on PATH.
//
// # Method
//
// Each side is a program that does one piece of work and prints one number, so every
// measurement starts in a fresh process. The sides take turns, round after round,
// and the table has each one's best round. All of them do the same number of
// operations, after the same warm-up, on objects with a 16-byte payload.
//
// Swift is built with -O and calls its runtime's entry points through pointers, so
// the optimiser cannot drop a retain. The Swift and Rust programs start a second
// thread first, because glibc's malloc skips its locks until there is one. Both use
// the system's malloc, and Go has its default collector settings.
//
// Times are by the wall clock, so they leave out what Go's collector does on an idle
// core. Set GOMAXPROCS=1 to charge that to the single-threaded rows.
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"regexp"
)

func main() {
	log.SetFlags(0)
	log.SetPrefix("bench: ")
	if err := run(os.Args[1:]); err != nil {
		log.Fatal(err)
	}
}

func run(args []string) error {
	if len(args) > 0 && args[0] == workerCommand {
		return runWorker(args[1:])
	}
	flags := flag.NewFlagSet("bench", flag.ExitOnError)
	pattern := flags.String("run", "", "measure only the rows whose names match `regexp`, and those that they are compared with")
	rounds := flags.Int("rounds", 5, "report the best of `n` rounds")
	profiles := flags.String("cpuprofile", "", "also write a CPU profile of this library for each timed row, as `directory`/NAME.pprof")
	_ = flags.Parse(args) // exits on an error
	if flags.NArg() > 0 {
		return fmt.Errorf("unexpected argument %q: select rows with -run", flags.Arg(0))
	}
	if *rounds < 1 {
		return fmt.Errorf("-rounds is %d, and must be at least 1", *rounds)
	}
	match, err := regexp.Compile(*pattern)
	if err != nil {
		return fmt.Errorf("-run: %w", err)
	}
	rows, err := selectRows(allRows(), match)
	if err != nil {
		return err
	}

	dir, err := os.MkdirTemp("", "swiftarc-bench")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	programs, err := buildPrograms(dir)
	if err != nil {
		return err
	}
	best, err := measure(rows, *rounds, programs.has, programs.run)
	if err != nil {
		return err
	}
	fmt.Print(table(rows, best))
	fmt.Printf("\nBest of %d. %s.\n", *rounds, programs.versions())
	if *profiles != "" {
		return programs.profile(rows, best, *profiles)
	}
	return nil
}
