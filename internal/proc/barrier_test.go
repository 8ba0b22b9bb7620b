package proc

import (
	"runtime/metrics"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestBarrierStopsTheWorld(t *testing.T) {
	stops := func() (n uint64) {
		sample := []metrics.Sample{{Name: "/sched/pauses/total/other:seconds"}}
		metrics.Read(sample)
		for _, count := range sample[0].Value.Float64Histogram().Counts {
			n += count
		}
		return n
	}
	before := stops()
	Barrier()
	assert.Greater(t, stops(), before)
}
