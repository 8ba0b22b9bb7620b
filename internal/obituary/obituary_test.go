package obituary

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestOnlyTheSubscriptionsThatStandAreTold(t *testing.T) {
	const subscribers = 4
	for cancelled := range 1 << subscribers { // each subset
		var notices []*Notice
		told := 0
		for i := range subscribers {
			notices = append(notices, Subscribe(1, func() { told += 1 << i }))
		}
		for i, n := range notices {
			if cancelled&(1<<i) != 0 {
				n.Cancel()
				n.Cancel()
			}
		}
		Publish(2)
		assert.Zero(t, told)
		Publish(1)
		Publish(1)
		assert.Equal(t, 1<<subscribers-1-cancelled, told)
		assert.Empty(t, shardOf(1).latest)
	}
}

func TestASubscriberMayCancelWhileItIsTold(t *testing.T) {
	var first, second *Notice
	told := 0
	tell := func() { told++; first.Cancel(); second.Cancel() }
	first, second = Subscribe(1, tell), Subscribe(1, tell)
	Publish(1)
	assert.Equal(t, 2, told)
}
