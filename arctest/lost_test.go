package arctest_test

import (
	"runtime"
	"testing"

	"github.com/swiftarc/swiftarc/object"
	"github.com/swiftarc/swiftarc/refs"
	"github.com/stretchr/testify/assert"
)

func TestADroppedBackedFailsTheTestWhetherOrNotItWasCollected(t *testing.T) {
	needLabels(t)
	var kept *refs.Backed[Packet]
	assert.Contains(t, checked(func(*fakeT) { kept = refs.NewBacked(refs.New(Packet{})) }).failure(), "Packet")
	kept.Close()

	lose := func(*fakeT) {
		id := refs.NewBacked(refs.New(Packet{})).ID() //arcvet:ignore loses it on purpose
		runtime.GC()
		assert.NoError(t, refs.Wait(t.Context(), id))
	}
	assert.Regexp(t, `dropped without being closed: .*Packet .* lost_test.go:\d+`, checked(lose).failure())

	previous := object.SetErrorHandler(func(error) {})
	t.Cleanup(func() { object.SetErrorHandler(previous) })
	assert.Empty(t, checked(lose).failure(), "a test that takes the report itself")
}
