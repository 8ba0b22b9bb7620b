package memgraph_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	httppprof "net/http/pprof"
	"path"
	"runtime"
	"runtime/pprof"
	"testing"

	"github.com/google/pprof/profile"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/swiftarc/swiftarc/internal/annex"
	"github.com/swiftarc/swiftarc/lifecycle"
	"github.com/swiftarc/swiftarc/memgraph"
	"github.com/swiftarc/swiftarc/object"
	"github.com/swiftarc/swiftarc/refs"
)

func TestTrackingReadsAndWritesItsNames(t *testing.T) {
	for text, want := range map[string]memgraph.Tracking{"off": memgraph.TrackOff, "full": memgraph.TrackFull, "sampled": memgraph.TrackSampled, "50": 50} {
		var got memgraph.Tracking
		require.NoError(t, got.UnmarshalText([]byte(text)))
		assert.Equal(t, want, got)
		back, err := got.MarshalText()
		require.NoError(t, err)
		assert.Equal(t, text, string(back))
	}
	kept := memgraph.TrackFull
	assert.ErrorContains(t, kept.UnmarshalText([]byte("on")), `"on" is not off, sampled, full`)
	assert.Equal(t, memgraph.TrackFull, kept)

	defer func() { assert.ErrorIs(t, recover().(error), lifecycle.ErrBadArgument) }()
	memgraph.SetTracking(-1)
}

func TestSampledHandlesThatWereForgottenMakeOneGroup(t *testing.T) {
	type packet struct{ n int }
	const n = 50_000
	defer memgraph.SetTracking(memgraph.SetTracking(memgraph.TrackSampled))
	left := fromNow(t)
	forgotten := make([]refs.Strong[packet], n)
	defer refs.Destroy(&forgotten)
	for i := range forgotten {
		forgotten[i] = refs.New(packet{i})
	}
	runtime.GC()
	leaks := left().Leaks
	require.Len(t, leaks, 1)
	assert.Equal(t, n, leaks[0].Count)
	require.Len(t, leaks[0].Retains, 1)
	assert.InDelta(t, n/1000, leaks[0].Retains[0].Count, 35)
	assert.Contains(t, leaks[0].Retains[0].Stack[0].Function, t.Name())
}

func openSocket() refs.Strong[int] { return refs.New(0) }

func TestTheProfileCountsStorageByItsMaker(t *testing.T) {
	defer memgraph.SetTracking(memgraph.SetTracking(memgraph.TrackFull))
	objects := pprof.Lookup(memgraph.ProfileName)
	before := objects.Count()
	s := openSocket()
	unowned, weak := s.Unowned(), s.Weak()
	defer weak.Release()
	s.Release()
	assert.Equal(t, before+1, objects.Count(), "a zombie")
	unowned.Release()
	assert.Equal(t, before, objects.Count(), "only a side table")
}

func served(t *testing.T, path string) []byte {
	response := httptest.NewRecorder()
	httppprof.Index(response, httptest.NewRequest(http.MethodGet, path, nil))
	require.Equal(t, http.StatusOK, response.Code)
	body, err := io.ReadAll(response.Body)
	require.NoError(t, err)
	return body
}

func TestPprofListsAndOpensTheProfile(t *testing.T) {
	defer memgraph.SetTracking(memgraph.SetTracking(memgraph.TrackFull))
	sockets := make([]refs.Strong[int], 7)
	defer refs.Destroy(&sockets)
	for i := range sockets {
		sockets[i] = openSocket()
	}
	assert.Contains(t, string(served(t, "/debug/pprof/")), ">swiftarc</a>")
	assert.Regexp(t, `\n7 @.*\n#\s+\w+\s+\S+\.openSocket\+`, string(served(t, "/debug/pprof/swiftarc?debug=1")), "the top frame is the user's")

	parsed, err := profile.ParseData(served(t, "/debug/pprof/swiftarc"))
	require.NoError(t, err)
	flat := map[string]int64{}
	for _, sample := range parsed.Sample {
		flat[path.Ext(sample.Location[0].Line[0].Function.Name)] += sample.Value[0]
	}
	assert.EqualValues(t, 7, flat[".openSocket"])
}

func TestATypeIsTrackedByTheNameThatTheTotalsPrint(t *testing.T) {
	stopSampling(t)
	type foreign struct{}
	for name, build := range map[string]func() (lifecycle.ID, func()){
		"closure func(int) int capturing {step, limit}": func() (lifecycle.ID, func()) {
			c := refs.NewClosure(struct{ step, limit int }{}, func(*struct{ step, limit int }, int) int { return 0 })
			return c.ID(), c.Release
		},
		"memgraph_test.foreign[sqlite3]": func() (lifecycle.ID, func()) {
			s := refs.New(foreign{})
			annex.SetName(s.ID(), "sqlite3")
			return s.ID(), s.Release
		},
	} {
		isTracked := func() bool {
			id, release := build()
			defer release()
			assert.Contains(t, memgraph.Stats().String(), name)
			return object.Inspect(id).Tracked
		}
		assert.False(t, isTracked(), name)
		assert.True(t, memgraph.TrackTypeNamed(name), name)
		assert.True(t, isTracked(), name)
		memgraph.UntrackTypeNamed(name)
		assert.False(t, isTracked(), name)
	}
}
