//go:build !linux

package main

import (
	"errors"
	"time"
)

var errLinuxOnly = errors.New("processor time and memory are measured only on Linux")

func processorTime() (time.Duration, error) { return 0, errLinuxOnly }

func peakResident() (bytes int, err error) { return 0, errLinuxOnly }
