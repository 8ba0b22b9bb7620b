package differential

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/swiftarc/swiftarc/internal/dev/swifttest"
	"github.com/swiftarc/swiftarc/internal/track"
	"github.com/swiftarc/swiftarc/lifecycle"
	"github.com/swiftarc/swiftarc/object"
	"github.com/swiftarc/swiftarc/refs"
)

const factAnswers = "testdata/facts/answers.txt"

// A fact is an experiment that testdata/facts/main.swift makes under the same name.
// Both must see the same, unless it has a difference.
type fact struct {
	name  string
	try   func(*lab)
	fault lifecycle.FaultKind // what it ends with, if it sees "fatal"

	difference string   // the subject of its row in docs/differences.md
	instead    []string // what this runtime sees
}

// A lab keeps what one experiment sees.
type lab struct {
	seen  []string
	first lifecycle.ID // the first probe, which is the one looked at
}

func (l *lab) see(what any)      { l.seen = append(l.seen, fmt.Sprint(what)) }
func (l *lab) info() object.Info { return object.Inspect(l.first) }
func (l *lab) look()             { l.see(describe(l.info())) }

// A probe runs its will, if it has one, as its Deinit.
type probe struct {
	refs.Self[probe]
	will  func(*probe)
	child refs.Strong[probe]
}

func (p *probe) Deinit() {
	if p.will != nil {
		p.will(p)
	}
}

func (l *lab) probe(will func(*probe)) refs.Strong[probe] {
	s := refs.New(probe{will: will})
	if l.first == 0 {
		l.first = s.ID()
	}
	return s.Take()
}

// inDeinit makes a probe and releases it.
func (l *lab) inDeinit(will func(*probe)) {
	s := l.probe(will)
	s.Release()
}

// swiftsAnswers returns what Swift saw in each experiment.
func swiftsAnswers(t *testing.T) map[string][]string {
	answers := map[string][]string{}
	var name string
	for line := range strings.Lines(readFile(t, factAnswers)) {
		line = strings.TrimRight(line, "\r\n")
		if seen, ok := strings.CutPrefix(line, "\t"); ok {
			answers[name] = append(answers[name], seen)
		} else {
			name = line
		}
	}
	return answers
}

func TestRecordedFactsAreSwifts(t *testing.T) {
	answers := swifttest.Run(t, buildWithSwift(t, "testdata/facts/main.swift"))
	if *update {
		require.NoError(t, os.WriteFile(factAnswers, []byte(answers), 0o666))
	}
	assert.Equal(t, readFile(t, factAnswers), answers)
}

func TestFacts(t *testing.T) {
	facts := slices.Concat(countFacts, limitFacts, fatalFacts, orderFacts)
	answers, differences := swiftsAnswers(t), readFile(t, "../../../docs/differences.md")
	require.Len(t, facts, len(answers), "each of Swift's experiments is made here too")

	inEveryMode(t, func(t *testing.T) {
		for _, f := range facts {
			t.Run(f.name, func(t *testing.T) {
				want := answers[f.name]
				require.NotEmpty(t, want, "Swift has no such experiment")
				if f.difference != "" {
					assert.NotEqual(t, want, f.instead, "this is no difference")
					assert.True(t, strings.Contains(differences, "\n| "+f.difference), "the docs have no row %q", f.difference)
					want = f.instead
				}
				var l lab
				if err := faultOf(func() { f.try(&l) }); err != nil {
					// A tracked reference has a ticket, so its second release is caught sooner.
					spent := f.fault == lifecycle.ErrOverRelease && track.On() && errors.Is(err, lifecycle.ErrStale)
					assert.True(t, errors.Is(err, f.fault) || spent, "want %q, got %v", f.fault, err)
					l.see("fatal")
				}
				assert.Equal(t, want, l.seen)
			})
		}
	})
}
