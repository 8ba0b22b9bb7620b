package annex_test

import (
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/swiftarc/swiftarc/internal/annex"
	"github.com/swiftarc/swiftarc/object"
)

func TestOnlyTheSubscriptionsThatStandAreTold(t *testing.T) {
	const subscribers = 4
	for cancelled := range 1 << subscribers { // each subset
		s := object.New(1)
		var notices []*annex.Notice
		told := 0
		for i := range subscribers {
			notices = append(notices, annex.Subscribe(s.ID(), func() { told += 1 << i }))
		}
		for i, n := range notices {
			if cancelled&(1<<i) != 0 {
				n.Cancel()
				n.Cancel()
			}
		}
		assert.Zero(t, told)
		s.Release()
		assert.Equal(t, 1<<subscribers-1-cancelled, told)
	}
}

func TestASubscriberMayCancelWhileItIsTold(t *testing.T) {
	s := object.New(1)
	var first, second *annex.Notice
	told := 0
	tell := func() { told++; first.Cancel(); second.Cancel() }
	first, second = annex.Subscribe(s.ID(), tell), annex.Subscribe(s.ID(), tell)
	s.Release()
	assert.Equal(t, 2, told)
}

func TestASubscriptionThatRacesWithTheLastReleaseIsToldOnce(t *testing.T) {
	for range 2000 {
		s := object.New(1)
		id := s.ID()
		var wg sync.WaitGroup
		wg.Add(1) // a second call would make its counter negative
		go s.Release()
		annex.Subscribe(id, wg.Done)
		wg.Wait()
	}
	told := 0
	annex.Subscribe(12345, func() { told++ })
	assert.Equal(t, 1, told, "an ID that no object has")
}

func TestBytesAndNamesEndWithTheObject(t *testing.T) {
	before := annex.TotalBytes()
	s := object.New(1)
	id := s.ID()
	assert.True(t, annex.SetBytes(id, 100))
	assert.True(t, annex.SetBytes(id, 70))
	annex.SetName(id, "socket")
	assert.Equal(t, before+70, annex.TotalBytes())
	assert.Equal(t, "socket", annex.Name(id))
	s.Release()
	assert.False(t, annex.SetBytes(id, 5))
	assert.Equal(t, before, annex.TotalBytes())
	assert.Empty(t, annex.Name(id))
}
