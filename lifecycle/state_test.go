package lifecycle_test

import (
	"testing"

	"github.com/swiftarc/swiftarc/lifecycle"
	"github.com/stretchr/testify/assert"
)

func TestNextAnswersExactlyTheRowsOfTheTable(t *testing.T) {
	type question struct {
		from         lifecycle.State
		cause        lifecycle.Cause
		hasSideTable bool
	}
	want := map[question]lifecycle.State{}
	for _, row := range lifecycle.Transitions() {
		want[question{row.From, row.Cause, false}] = row.To
		want[question{row.From, row.Cause, true}] = row.ToWithSideTable
	}
	for from := range lifecycle.Dead + 2 {
		for cause := range lifecycle.LastWeakReleased + 2 {
			for _, hasSideTable := range []bool{false, true} {
				q := question{from, cause, hasSideTable}
				to, ok := lifecycle.Next(from, cause, hasSideTable)
				assert.Equal(t, want[q], to, "%+v", q)
				assert.Equal(t, want[q] != 0, ok, "%+v", q)
			}
		}
	}
}

func TestNoTransitionPointsBack(t *testing.T) {
	for _, row := range lifecycle.Transitions() {
		assert.Equal(t, row.From+1, row.ToWithSideTable, "%+v", row)
		assert.True(t, row.To == 0 || row.To > row.From && row.To != lifecycle.Freed, "%+v", row)
	}
}

func TestCallersCannotChangeTheTable(t *testing.T) {
	lifecycle.Transitions()[0].To = lifecycle.Dead
	to, _ := lifecycle.Next(lifecycle.Live, lifecycle.LastStrongReleased, false)
	assert.Equal(t, lifecycle.Deiniting, to)
}

func TestEveryConstantHasANameAndOtherValuesShowTheirNumber(t *testing.T) {
	assert.Equal(t, "Dead", lifecycle.Dead.String())
	assert.Equal(t, "last weak reference released", lifecycle.LastWeakReleased.String())
	assert.Equal(t, "state changed", lifecycle.StateChanged.String())
	assert.Equal(t, "unowned(unsafe)", lifecycle.UnownedUnsafe.String())
	assert.Equal(t, "not isolated", lifecycle.ErrNotIsolated.Error())
	assert.Equal(t, "State(0)", lifecycle.State(0).String())
	assert.Equal(t, "State(6)", (lifecycle.Dead + 1).String())
}

func TestParseIDReadsWhatStringPrints(t *testing.T) {
	const id = lifecycle.ID(0xffff_0000_0000_0020)
	for _, text := range []string{id.String(), id.String()[1:], "FFFF000000000020"} {
		parsed, err := lifecycle.ParseID(text)
		assert.NoError(t, err)
		assert.Equal(t, id, parsed)
	}
	for _, text := range []string{"", "#", "Conn", "-1", "#1ffff000000000020"} {
		_, err := lifecycle.ParseID(text)
		assert.ErrorContains(t, err, "is not an object ID", "%q", text)
	}
}
