package arctest_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/swiftarc/swiftarc/arctest"
	"github.com/swiftarc/swiftarc/lifecycle"
	"github.com/swiftarc/swiftarc/refs"
)

func TestOnlyThoseWhoAskSeeFailedLoads(t *testing.T) {
	s := refs.New(1)
	id, w := s.ID(), s.Weak()
	defer w.Release()
	s.Release()
	events := arctest.Record(t)
	assert.False(t, w.With(func(*int) {}))

	assert.Empty(t, events.Events(id))
	assert.Len(t, events.AllEvents(id), 1)
	arctest.Never(t, events, lifecycle.Event{ID: id}, lifecycle.Event{ID: id, Kind: lifecycle.LoadFailed, From: lifecycle.Unowned})
	arctest.InOrder(t, events, lifecycle.Event{ID: id, Kind: lifecycle.LoadFailed, From: lifecycle.Weak})
}
