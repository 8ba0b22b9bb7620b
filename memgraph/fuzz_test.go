package memgraph_test

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"os"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/swiftarc/swiftarc/memgraph"
)

// resealed returns file with a true length and checksum in its header.
func resealed(file []byte) []byte {
	const lengthAt, checksumAt, bodyAt = 16, 24, 28
	file = bytes.Clone(file)
	if len(file) >= bodyAt {
		binary.LittleEndian.PutUint64(file[lengthAt:], uint64(len(file)))
		binary.LittleEndian.PutUint32(file[checksumAt:], crc32.ChecksumIEEE(file[bodyAt:]))
	}
	return file
}

// FuzzRead gives each input a true header too, to get past the checksum. What
// the reader accepts must answer every question, and write back unchanged.
func FuzzRead(f *testing.F) {
	for _, name := range []string{"testdata/v1.memgraph", "testdata/v2.memgraph"} {
		file, err := os.ReadFile(name)
		require.NoError(f, err)
		f.Add(file)
	}
	var small bytes.Buffer
	_, err := cycleOfTwo().WriteTo(&small)
	require.NoError(f, err)
	f.Add(small.Bytes())
	f.Fuzz(func(t *testing.T, input []byte) {
		for _, file := range [][]byte{input, resealed(input)} {
			s, err := memgraph.Read(bytes.NewReader(file))
			if err != nil {
				require.NotContains(t, err.Error(), "\n")
				continue
			}
			var again bytes.Buffer
			_, err = s.WriteTo(&again)
			require.NoError(t, err)
			back, err := memgraph.Read(&again)
			require.NoError(t, err)
			require.Equal(t, s, back)
			require.NotContains(t, allReports(t, s), "\x1b")
		}
	})
}
