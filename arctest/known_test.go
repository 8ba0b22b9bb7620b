//arcvet:ignore these tests leak on purpose

package arctest_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/swiftarc/swiftarc/arctest"
	"github.com/swiftarc/swiftarc/memgraph"
	"github.com/swiftarc/swiftarc/refs"
)

func leakZombie() {
	p := refs.New(Packet{})
	p.Unowned()
	p.Release()
}

func TestAKnownLeakIsAPassingTest(t *testing.T) {
	arctest.Check(t)
	cycle, zombie := arctest.Cycle("Parent.child -> Child.onTap -> captured Parent"), arctest.Left[Packet](memgraph.Zombie)
	both := func() { leakCycle(); leakCycle(); leakZombie() }
	leaks := func(f func(), want ...arctest.Leak) func(*fakeT) bool {
		return func(t *fakeT) bool { return arctest.Leaks(t, f, want...) }
	}
	runCases(t, []assertionCase{
		{"", leaks(both, cycle, zombie)},
		{"", leaks(leakCycle, arctest.Cycle("Child.onTap -> captured Parent.child -> Child"))},
		{"", leaks(func() { refs.New(Parent{child: refs.New(Child{})}) }, arctest.Left[Parent](memgraph.HeldFromOutside))},
		{`want the leak "ZOMBIE: arctest_test.Packet", which is not there$`, leaks(func() {}, zombie)},
		{"another leak:\nZOMBIE", leaks(both, cycle)},
		{"not there\n.*another leak:\nROOT CYCLE", leaks(leakCycle, arctest.Cycle("Parent.child -> Child.onTap -> Parent"))},
		{"not there", leaks(leakCycle, arctest.Cycle("Parent.child -> Child.onTap -> captured Child"))},
		{"not there", leaks(leakCycle, arctest.Cycle(""))},
		{"not there", leaks(leakZombie, arctest.Left[Child](memgraph.Zombie))},
		{"not there", leaks(leakZombie, arctest.Left[Packet](memgraph.SideTable))},
		{"at least one leak", leaks(leakZombie)},
	})
}

func TestACheckGoesOnAfterLeaks(t *testing.T) {
	failure := checked(func(ft *fakeT) {
		arctest.Leaks(ft, leakZombie, arctest.Left[Packet](memgraph.Zombie))
		refs.New(Child{})
	}).failure()
	assert.Regexp(t, "^arctest: the test left 1 object(?s:.*)Child", failure)
	assert.NotContains(t, failure, "Of these", "the goroutine has the test's label again")
}
