package main

import (
	"log"
	"slices"
)

// results has the best figure of each job that was run.
type results map[job]float64

// measure runs each job that the rows need once a round. A row's sides run next to
// each other, so that a busy spell on the machine falls on them all.
func measure(rows []row, rounds int, has func(side) bool, run func(job) (float64, error)) (results, error) {
	var jobs []job
	for _, r := range rows {
		for _, s := range append([]side{ours}, r.peers...) {
			if j := r.job(s); has(s) && !slices.Contains(jobs, j) {
				jobs = append(jobs, j)
			}
		}
	}
	best := results{}
	for round := range rounds {
		log.Printf("round %d of %d", round+1, rounds)
		for _, j := range jobs {
			old, again := best[j]
			if again && !j.timed() {
				continue // a size has no best: a lucky low peak would flatter
			}
			figure, err := run(j)
			if err != nil {
				return nil, err
			}
			if !again || figure < old {
				best[j] = figure
			}
		}
		slices.Reverse(jobs) // so that no side always goes first
	}
	return best, nil
}
