package buffer_test

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"runtime"
	"runtime/debug"
	"testing"
	"testing/iotest"

	"github.com/swiftarc/swiftarc/arctest"
	"github.com/swiftarc/swiftarc/buffer"
	"github.com/swiftarc/swiftarc/lifecycle"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

type writerFunc func([]byte) (int, error)

func (f writerFunc) Write(p []byte) (int, error) { return f(p) }

func TestReadAtBehavesAsTheStandardLibrarys(t *testing.T) {
	f, content := newFile(t, 300)
	b, err := buffer.Map(f, buffer.ReadOnly)
	require.NoError(t, err)
	defer b.Release()
	assert.NoError(t, iotest.TestReader(io.NewSectionReader(b.Get(), 0, 300), content))

	for _, offset := range []int64{0, 290, 299, 300, 301, math.MaxInt64} {
		for _, size := range []int{0, 10, 11} {
			want, got := make([]byte, size), make([]byte, size)
			wantN, wantErr := bytes.NewReader(content).ReadAt(want, offset)
			n, err := b.Get().ReadAt(got, offset)
			assert.Equal(t, []any{want, wantN, wantErr}, []any{got, n, err}, "%d at %d", size, offset)
		}
	}
}

func TestWriteAtWritesAllOrNothing(t *testing.T) {
	b := newBuffer(t, 4)
	defer b.Release()
	n, err := b.Get().WriteAt([]byte("ab"), 2)
	require.NoError(t, err)
	assert.Equal(t, 2, n)
	for _, offset := range []int64{-1, 3, math.MaxInt64} {
		n, err = b.Get().WriteAt([]byte("xy"), offset)
		assert.ErrorIs(t, err, lifecycle.ErrOutOfRange)
		assert.Zero(t, n)
	}
	assert.Equal(t, "\x00\x00ab", string(b.Get().Bytes()))
}

func TestWriteToLendsTheBytesAndReportsTheWritersFailures(t *testing.T) {
	arctest.Check(t)
	b := newBuffer(t, 4)
	id := b.ID()
	n, err := b.Get().WriteTo(writerFunc(func([]byte) (int, error) { return 3, nil }))
	assert.Equal(t, []any{int64(3), io.ErrShortWrite}, []any{n, err})
	n, err = b.Get().WriteTo(writerFunc(func([]byte) (int, error) { return 1, os.ErrClosed }))
	assert.Equal(t, []any{int64(1), os.ErrClosed}, []any{n, err})
	assert.PanicsWithValue(t, "boom", func() { b.Get().WriteTo(writerFunc(func([]byte) (int, error) { panic("boom") })) })

	n, err = b.Get().WriteTo(writerFunc(func(p []byte) (int, error) {
		assert.Same(t, &b.Get().Bytes()[0], &p[0])
		b.Release()
		arctest.State(t, id, lifecycle.Live, "until the writer returns")
		return len(p), nil
	}))
	assert.Equal(t, []any{int64(4), nil}, []any{n, err})
	arctest.State(t, id, lifecycle.Dead)
}

func TestAFileThatIsCutShortGivesErrors(t *testing.T) {
	if runtime.GOOS != "linux" && runtime.GOOS != "darwin" {
		t.Skip("a mapped file cannot be cut short here")
	}
	f, content := newFile(t, 1<<20)
	b, err := buffer.Map(f, buffer.ReadWrite)
	require.NoError(t, err)
	defer b.Release()
	require.NoError(t, f.Truncate(10))

	p := make([]byte, 10)
	_, err = b.Get().ReadAt(p, 1<<19)
	assert.ErrorIs(t, err, io.ErrUnexpectedEOF)
	_, err = b.Get().WriteAt(p, 1<<19)
	assert.ErrorIs(t, err, io.ErrUnexpectedEOF)
	_, err = b.Get().WriteTo(new(bytes.Buffer))
	assert.ErrorIs(t, err, io.ErrUnexpectedEOF)
	assert.False(t, debug.SetPanicOnFault(false), "the goroutine's setting is put back")

	_, err = b.Get().ReadAt(p, 0)
	require.NoError(t, err)
	assert.Equal(t, content[:10], p)
}

func TestAFileThatIsCutInsideAPageGivesErrors(t *testing.T) {
	if runtime.GOOS != "linux" && runtime.GOOS != "darwin" {
		t.Skip("a mapped file cannot be cut short here")
	}
	page := os.Getpagesize()
	for _, fate := range []string{"open", "deleted", "closed", "renamed"} {
		for _, length := range []int{3000, 3 * page} { // the cut is in the last page, or before it
			for _, access := range []buffer.Access{buffer.ReadOnly, buffer.ReadWrite} {
				t.Run(fmt.Sprint(fate, " ", length, " ", access), func(t *testing.T) {
					offset := int64(page + 5)
					f, content := newFile(t, 5*page)
					other, err := os.OpenFile(f.Name(), os.O_RDWR, 0)
					require.NoError(t, err)
					defer other.Close()
					b, err := buffer.MapRange(f, offset, length, access)
					require.NoError(t, err)
					defer b.Release()
					switch fate {
					case "deleted":
						require.NoError(t, os.Remove(f.Name()))
					case "renamed":
						if runtime.GOOS != "linux" {
							t.Skip("only Linux says where a mapped file has gone")
						}
						require.NoError(t, os.Rename(f.Name(), f.Name()+".1"))
						require.NoError(t, os.WriteFile(f.Name(), content, 0o600))
						fallthrough
					case "closed":
						require.NoError(t, f.Close())
					}
					require.NoError(t, other.Truncate(offset+10))
					checkCutAtTen(t, b.Get(), content[offset:])
				})
			}
		}
	}
}

func checkCutAtTen(t *testing.T, b *buffer.Buffer, content []byte) {
	p := make([]byte, 4)
	for offset, want := range map[int64]int{6: 4, 7: 3, 10: 0, 2000: 0} {
		n, err := b.ReadAt(p, offset)
		assert.Equal(t, content[offset:][:want], p[:n])
		assert.Equal(t, want < len(p), errors.Is(err, io.ErrUnexpectedEOF), "at %d: %v", offset, err)
	}
	_, err := b.WriteTo(io.Discard)
	assert.ErrorIs(t, err, io.ErrUnexpectedEOF)
	if b.Access() == buffer.ReadWrite {
		_, err = b.WriteAt([]byte("lost"), 7)
		assert.ErrorIs(t, err, io.ErrUnexpectedEOF)
		assert.Equal(t, content[:10], b.Bytes()[:10])
		_, err = b.WriteAt([]byte("kept"), 6)
		assert.NoError(t, err)
		assert.ErrorIs(t, b.Flush(), io.ErrUnexpectedEOF)
	}
}

func TestAFaultInAnotherBuffersBytesIsNotTakenForAShortFile(t *testing.T) {
	setGuard(t, 1)
	source, target := newBuffer(t, 8), newBuffer(t, 8)
	defer source.Release()
	stale := target.Get().Bytes()
	target.Release()
	assert.True(t, pageFaults(func() { source.Get().ReadAt(stale, 0) }))
}
