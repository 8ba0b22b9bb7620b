package heapdump_test

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"testing"
	"testing/iotest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/swiftarc/swiftarc/internal/dev/graphtest"
	"github.com/swiftarc/swiftarc/internal/heapdump"
	"github.com/swiftarc/swiftarc/lifecycle"
)

const headerSize = 28

func version1(t testing.TB) []byte {
	file, err := os.ReadFile("../../memgraph/testdata/v1.memgraph")
	require.NoError(t, err)
	return file
}

// withHeader makes a file of body, as docs/snapshot-format.md says to.
func withHeader(body []byte) []byte {
	file := binary.LittleEndian.AppendUint32([]byte("\x89memgraph\r\n\x00"), 1)
	file = binary.LittleEndian.AppendUint64(file, uint64(headerSize+len(body)))
	return append(binary.LittleEndian.AppendUint32(file, crc32.ChecksumIEEE(body)), body...)
}

// Never write memgraph/testdata/v1.memgraph again: it stands for the files that users have.
func TestVersion1FileStillOpens(t *testing.T) {
	s, err := heapdump.ReadFile("../../memgraph/testdata/v1.memgraph")
	require.NoError(t, err)
	assert.Equal(t, graphtest.Sample(), s)
}

// The same goes for memgraph/testdata/v2.memgraph.
func TestVersion2FileStillOpens(t *testing.T) {
	s, err := heapdump.ReadFile("../../memgraph/testdata/v2.memgraph")
	require.NoError(t, err)
	assert.Equal(t, graphtest.LiveSample(), s)
}

func TestWhatIsWrittenReadsBack(t *testing.T) {
	headersOnly := new(graphtest.Heap)
	headersOnly.New("main.A")
	for name, s := range map[string]*heapdump.Dump{"sample": graphtest.Sample(), "live": graphtest.LiveSample(), "empty": new(graphtest.Heap).Dump(), "headers": headersOnly.Dump()} {
		s.HeadersOnly = name == "headers"
		var file bytes.Buffer
		n, err := s.WriteTo(&file)
		require.NoError(t, err)
		assert.EqualValues(t, file.Len(), n)
		back, err := heapdump.Read(iotest.OneByteReader(&file))
		require.NoError(t, err)
		assert.Equal(t, s, back, name)
	}
}

func TestBadFilesGetOneLineErrors(t *testing.T) {
	good := version1(t)
	patched := func(at int, with ...byte) []byte {
		file := slices.Clone(good)
		copy(file[at:], with)
		return file
	}
	// An empty body is 10 zeros, then the types, fields, frames and stacks.
	preamble := make([]byte, 10)
	for name, tc := range map[string]struct {
		file []byte
		want string
	}{
		"empty":          {nil, "not a memgraph snapshot: it is empty"},
		"foreign":        {[]byte("bplist00 and so on, at some length"), "not a memgraph snapshot"},
		"line ends":      {bytes.ReplaceAll(good, []byte("\r\n"), []byte("\n")), "not a memgraph snapshot"},
		"newer":          {patched(12, 3), "format 3 is newer"},
		"version 0":      {patched(12, 0), "damaged"},
		"over the limit": {patched(20, 1), "over the limit of 4 GiB"},
		"claims 4 GiB":   {patched(16, 0xff, 0xff, 0xff, 0xff), "truncated"},
		"flipped bit":    {patched(100, good[100]^1), "checksum"},
		"two in one":     {slices.Concat(good, good), "there is more after"},
		"long body":      {withHeader(append(slices.Clone(good[headerSize:]), 0)), "more after the last table"},
		"short body":     {withHeader(good[headerSize : len(good)-1]), "inconsistent"},
		"endless list":   {withHeader(slices.Concat(preamble, []byte{0xff, 0xff, 0xff, 0xff, 7})), "longer than the rest of the file"},
		"missing frame":  {withHeader(slices.Concat(preamble, []byte{0, 0, 0, 2, 0, 1, 5, 0, 0, 0, 0})), "frame that does not exist"},
		"missing object": {withHeader(slices.Concat(preamble, []byte{0, 0, 0, 1, 0, 0, 1, 0, 0, 0, 1, 0, 0})), "edge 0 joins objects 0 and 0 of 0"},
	} {
		t.Run(name, func(t *testing.T) {
			path := filepath.Join(t.TempDir(), "bad")
			require.NoError(t, os.WriteFile(path, tc.file, 0o600))
			var before, after runtime.MemStats
			runtime.ReadMemStats(&before)
			_, fromFile := heapdump.ReadFile(path)
			_, fromStream := heapdump.Read(bytes.NewReader(tc.file))
			runtime.ReadMemStats(&after)
			require.ErrorContains(t, fromStream, tc.want)
			assert.EqualError(t, fromFile, path+": "+fromStream.Error())
			assert.NotContains(t, fromStream.Error(), "\n")
			assert.Less(t, after.TotalAlloc-before.TotalAlloc, uint64(1<<20), "a claim in the file must not be allocated")
		})
	}
}

func TestEveryTruncationIsCalledOne(t *testing.T) {
	good := version1(t)
	for n := 1; n < len(good); n++ {
		_, err := heapdump.Read(bytes.NewReader(good[:n]))
		require.ErrorContains(t, err, "truncated", "at %d bytes", n)
	}
}

func TestInconsistentSnapshotLeavesTheOldFile(t *testing.T) {
	type snapshot = heapdump.Dump
	for want, spoil := range map[string]func(*snapshot){
		"repeated or out of order":   func(s *snapshot) { s.Objects[1].ID = s.Objects[0].ID },
		"has type 99":                func(s *snapshot) { s.Objects[0].Type = 99 },
		"unknown state":              func(s *snapshot) { s.Objects[0].State = 0 },
		"unknown role":               func(s *snapshot) { s.Types[0].Role = 9 },
		"negative count":             func(s *snapshot) { s.Objects[0].Weak = -1 },
		"strong count of 0":          func(s *snapshot) { s.Objects[0].Strong = 0 },
		"has no side table":          func(s *snapshot) { s.Objects[0].State = lifecycle.Freed },
		"is with an executor":        func(s *snapshot) { s.Objects[0].OnExecutor = true },
		"whose fields are gone":      func(s *snapshot) { s.Objects[0].State = lifecycle.Deinited },
		"marked headers-only":        func(s *snapshot) { s.HeadersOnly, s.Live = true, false },
		"both headers-only and live": func(s *snapshot) { s.HeadersOnly = true },
		"unread field 0":             func(s *snapshot) { s.Unread[0].Reaches[0].Type = 99 },
		"note 0 on cycles":           func(s *snapshot) { s.Uncollected[0].Objects[0] = 999 },
		"edge 1 is out of order":     func(s *snapshot) { s.Edges[0].From = 2 },
		"has field -1":               func(s *snapshot) { s.Edges[0].Field = -1 },
		"token record 0":             func(s *snapshot) { s.Tokens[0].Object = 999 },
		"another reference":          func(s *snapshot) { s.Tracks[0].Retains[0].Edge = 0 },
		"event 0":                    func(s *snapshot) { s.Tracks[0].Events[0].Stack = 999 },
		"stack 0":                    func(s *snapshot) { s.Stacks = nil },
		"region 0":                   func(s *snapshot) { s.Regions[0].End = 0 },
	} {
		path := filepath.Join(t.TempDir(), "app.memgraph")
		require.NoError(t, os.WriteFile(path, []byte("old"), 0o600))
		s := graphtest.LiveSample()
		spoil(s)
		assert.ErrorContains(t, s.WriteFile(path), want)
		kept, err := os.ReadFile(path)
		require.NoError(t, err)
		assert.Equal(t, "old", string(kept))
	}
}

// A file holds these numbers, so renumbering one would change what old files say.
func TestNumbersInFilesAreTheDocumentedOnes(t *testing.T) {
	assert.Equal(t, []heapdump.Role{0, 1, 2}, []heapdump.Role{heapdump.Plain, heapdump.Closure, heapdump.Storage})
	assert.Equal(t, []lifecycle.State{1, 2, 3, 4, 5},
		[]lifecycle.State{lifecycle.Live, lifecycle.Deiniting, lifecycle.Deinited, lifecycle.Freed, lifecycle.Dead})
	assert.Equal(t, []lifecycle.RefKind{1, 2, 3, 4},
		[]lifecycle.RefKind{lifecycle.Strong, lifecycle.Weak, lifecycle.Unowned, lifecycle.UnownedUnsafe})
	assert.Equal(t, []lifecycle.EventKind{1, 2, 3, 4, 5, 6},
		[]lifecycle.EventKind{lifecycle.Created, lifecycle.Retained, lifecycle.Released, lifecycle.SideTableMade, lifecycle.StateChanged, lifecycle.LoadFailed})
	assert.Equal(t, []lifecycle.Cause{1, 2, 3, 4, 5, 6}, []lifecycle.Cause{lifecycle.LastStrongReleased, lifecycle.InitFailed,
		lifecycle.CycleCollected, lifecycle.DeinitFinished, lifecycle.LastUnownedReleased, lifecycle.LastWeakReleased})
}
