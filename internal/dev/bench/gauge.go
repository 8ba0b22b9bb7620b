package main

import (
	"fmt"
	"time"
)

// A gauge is what a side reads around the operations of a work.
type gauge string

const (
	wallTime   gauge = "wall" // nanoseconds for one operation
	cpuTime    gauge = "cpu"  // the same in processor time, summed over all threads
	peakMemory gauge = "peak" // the most resident memory that the process has had, in MiB
)

// measure reads the gauge for a body that does ops operations.
func (g gauge) measure(ops int, body func()) (float64, error) {
	switch g {
	case wallTime:
		start := time.Now()
		body()
		return float64(time.Since(start)) / float64(ops), nil
	case cpuTime:
		start, err := processorTime()
		if err != nil {
			return 0, err
		}
		body()
		end, err := processorTime()
		return float64(end-start) / float64(ops), err
	case peakMemory:
		body()
		bytes, err := peakResident()
		return float64(bytes) / (1 << 20), err
	}
	return 0, fmt.Errorf("no gauge is called %q", g)
}
