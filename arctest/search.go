package arctest

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/swiftarc/swiftarc/internal/step"
)

// This file chooses the schedules. Left alone, a run stays with one goroutine for as long
// as that can go on, and then takes the one with the lowest number. A schedule is the list
// of turns at which it does otherwise.

// A turn says: when goroutine from has taken so many steps, run goroutine to.
type turn struct{ from, steps, to int }

// A plan is a schedule to run.
type plan struct {
	turns    []turn
	expected []mark // the steps that an earlier run took, up to the last turn
	isLoose  bool   // turns that do not fit are passed over

	random     *rand.Rand // if set, it makes the turns,
	switchOdds int        // at one in this many of the points where it need not switch
}

// search returns the run that failed, if one did.
func (x *explorer) search() (result Exploration, failed *run) {
	if x.replay != nil {
		turns, _, _ := parseReplay(*x.replay)
		r := x.run(plan{turns: turns})
		if r.failure == nil || r.doesNotFit {
			r = x.run(plan{turns: turns}) // the first may have filled a cache
		}
		return Exploration{Schedules: 1, Preemptions: -1}, r.ifFailed()
	}
	if result, failed = x.inOrder(x.preemptions); failed != nil || result.Exhaustive {
		return result, x.confirmed(failed)
	}
	random := rand.New(rand.NewPCG(x.seed, 0))
	for failed == nil && result.Random < x.random {
		result.Random++
		failed = x.run(plan{random: random, switchOdds: 2 << (result.Random % 4)}).ifFailed()
	}
	if failed == nil || !failed.failure.canRepeat {
		return result, failed
	}
	failed = x.shrink(failed)
	if result.Preemptions == x.preemptions && failed.preemptions > x.preemptions+1 {
		further, simpler := x.inOrder(failed.preemptions - 1)
		if simpler != nil && !simpler.failure.isMisuse {
			failed = simpler
		}
		if further.Preemptions > result.Preemptions || failed == simpler {
			further.Random = result.Random
			result = further
		}
	}
	return result, x.confirmed(failed)
}

// inOrder runs the schedules with no preemption, then those with one, and so on. Each run
// adds the schedules that have its turns and one more, later one, so none comes up twice.
func (x *explorer) inOrder(bound int) (result Exploration, failed *run) {
	result.Preemptions = -1
	var (
		queues  = [2][]plan{{{}}} // with this round's number of preemptions, and with one more
		leftOut [2]bool
	)
	for preemptions := 0; ; preemptions++ {
		for len(queues[0]) > 0 {
			if result.Schedules == x.schedules {
				return result, nil
			}
			p := queues[0][0]
			queues[0][0], queues[0] = plan{}, queues[0][1:]
			result.Schedules++
			r := x.run(p)
			if r.failure == nil && result.Schedules == 1 {
				r = x.again(r) // no other run checks its last steps
			}
			if r.failure != nil {
				return result, r
			}
			for _, c := range r.choices {
				more := 0
				if c.preempts {
					more = 1
				}
				if preemptions+more > bound || len(queues[more]) >= x.schedules-result.Schedules {
					leftOut[more] = true
				} else {
					queues[more] = append(queues[more], plan{turns: append(slices.Clip(p.turns), c.turn), expected: r.marks[:c.step]})
				}
			}
		}
		if leftOut[0] {
			return result, nil
		}
		result.Preemptions = preemptions
		if len(queues[1]) == 0 {
			result.Exhaustive = !leftOut[1]
			return result, nil
		}
		queues, leftOut = [2][]plan{queues[1]}, [2]bool{leftOut[1]}
	}
}

// again repeats a run.
func (x *explorer) again(r *run) *run {
	second := x.run(plan{turns: r.turns, expected: r.marks})
	if second.failure == nil && len(second.marks) > len(r.marks) {
		second.diverge("ended", second.marks[len(r.marks)].String())
	}
	return second
}

// confirmed notes whether a failure comes again, as its replay promises.
func (x *explorer) confirmed(r *run) *run {
	if r != nil && r.failure.canRepeat {
		second := x.again(r)
		r.cameOnce = second.failure == nil || second.failure.isMisuse
	}
	return r
}

// maxShrinks bounds the runs that shrink takes.
const maxShrinks = 2000

// shrink drops the turns that a failure does not need, one or two at a time.
func (x *explorer) shrink(best *run) *run {
	for tries, improved := 0, true; improved; {
		improved = false
		for width := 2; width > 0; width-- {
			for i := 0; i+width <= len(best.turns) && tries < maxShrinks; tries++ {
				r := x.run(plan{turns: slices.Delete(slices.Clone(best.turns), i, i+width), isLoose: true})
				if r.failure != nil && r.failure.canRepeat && r.preemptions <= best.preemptions {
					best, improved = r, true
				} else {
					i++
				}
			}
		}
	}
	return best
}

// The first word of a schedule's text says where it switches.
const betweenOperations, betweenSteps = "ops", "steps"

// replayText returns the schedule in a form such as "ops 0.3>2 2.1>1".
func (r *run) replayText() string {
	text := betweenOperations
	if r.fine {
		text = betweenSteps
	}
	for _, t := range r.turns {
		text += " " + t.String()
	}
	return text
}

func (t turn) String() string { return fmt.Sprintf("%d.%d>%d", t.from, t.steps, t.to) }

func parseReplay(text string) (turns []turn, fine bool, err error) {
	words := strings.Fields(text)
	if len(words) == 0 || words[0] != betweenOperations && words[0] != betweenSteps {
		return nil, false, errors.New("want the text that a failure printed")
	}
	if fine = words[0] == betweenSteps; fine && !step.Fine {
		return nil, false, errors.New("it switches at atomic steps, so run the test with -tags arcsteps")
	}
	for _, word := range words[1:] {
		var t turn
		if _, err := fmt.Sscanf(word, "%d.%d>%d", &t.from, &t.steps, &t.to); err != nil || t.String() != word {
			return nil, false, fmt.Errorf("%q is not a switch, such as 1.2>3", word)
		}
		turns = append(turns, t)
	}
	return turns, fine, nil
}
