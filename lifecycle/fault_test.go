package lifecycle_test

import (
	"fmt"
	"testing"

	"github.com/swiftarc/swiftarc/lifecycle"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func staleFault() *lifecycle.Fault {
	return lifecycle.NewFault(lifecycle.Fault{Kind: lifecycle.ErrStale, Op: "Get", Type: "main.Conn",
		ID: 0x40, State: lifecycle.Dead, Detail: "retain it"})
}

func TestAFaultNamesOperationTypeObjectAndState(t *testing.T) {
	const want = "swiftarc: Get: stale handle: main.Conn #40 is Dead: retain it"
	f := staleFault()
	assert.EqualError(t, f, want)
	assert.Equal(t, want+" "+want+` "`+want+`"`, fmt.Sprintf("%v %s %q", f, f, f))
}

func TestAWrappedFaultKeepsItsKind(t *testing.T) {
	err := fmt.Errorf("closing: %w", staleFault())
	assert.ErrorIs(t, err, lifecycle.ErrStale)
	assert.NotErrorIs(t, err, lifecycle.ErrNotLive)
}

func TestAFaultsStacksStartAtItsCaller(t *testing.T) {
	f := staleFault()
	require.NotEmpty(t, f.StackTrace())
	assert.Equal(t, "staleFault", fmt.Sprintf("%n", f.StackTrace()[0]))

	f.MadeAt, f.ReleasedAt = f.StackTrace(), f.StackTrace()[1:]
	assert.Regexp(t, `; made at fault_test.go:\d+; released at fault_test.go:\d+$`, f.Error())
	assert.Regexp(t, `(?s)staleFault.*made at:.*staleFault.*released at:.*TestAFaultsStacks`, fmt.Sprintf("%+v", f))
}
