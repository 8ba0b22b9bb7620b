package direct_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/swiftarc/swiftarc/internal/direct"
	"github.com/swiftarc/swiftarc/memgraph"
	"github.com/swiftarc/swiftarc/object"
	"github.com/swiftarc/swiftarc/refs"
)

type dying struct {
	refs.Self[dying]
	check func(self object.Strong)
}

func (d *dying) Deinit() {
	typed := d.StrongSelf()
	self := typed.Untyped()
	typed.Release()
	defer self.Release()
	d.check(self)
}

func TestOnlyASoleReferenceToALiveObjectIsUnique(t *testing.T) {
	defer memgraph.SetTracking(memgraph.SetTracking(memgraph.TrackOff))
	isUnique := func(s object.Strong) bool {
		_, ok := direct.UniquePayload(direct.Handle(s))
		return ok
	}
	s := object.New(dying{check: func(self object.Strong) { assert.False(t, isUnique(self), "in Deinit") }})
	defer s.Release()
	unowned := s.Unowned()
	defer unowned.Release()
	payload, ok := direct.UniquePayload(direct.Handle(s))
	assert.True(t, ok)
	assert.Equal(t, s.Payload(), payload)

	other := s.Retain()
	assert.False(t, isUnique(s))
	other.Release()
	assert.False(t, isUnique(object.Strong{}))
}
