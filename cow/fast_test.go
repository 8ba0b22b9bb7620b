package cow_test

import (
	"os/exec"
	"regexp"
	"runtime"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/swiftarc/swiftarc/cow"
	"github.com/swiftarc/swiftarc/internal/proc"
	"github.com/swiftarc/swiftarc/refs"
)

func TestWhatAllocatesNothing(t *testing.T) {
	if proc.PureGo {
		t.Skip("under the purego tag, hashing a key allocates")
	}
	setTracking(t, 0)
	a, large := cow.NewArray(1, 2, 3), cow.NewString(bothForms[1])
	defer a.Release()
	defer large.Release()
	d := cow.NewDictionary(map[string]int{"k": 1})
	defer d.Release()
	sum := 0
	for name, work := range map[string]func(){
		"zero values": func() {
			var v record
			sum += v.Tags.Len() + v.Window.Len() + v.Notes.Len() + v.Name.Len() + v.Next.Get().Seen.Len()
			for range v.Tags.All() {
				sum++
			}
			v.Raw.Set(v.Raw.Copy())
			v.Raw.Reset()
			v.Raw.AppendSlice(nil)
			v.Seen.Reset()
			v.Seen.Delete(1)
		},
		"Copy":            func() { b := a.Copy(); b.Release() },
		"Slice":           func() { s := a.Slice(1, 2); s.Release() },
		"unshared writes": func() { a.Store(0, a.RemoveLast()); a.Append(1); *a.Mutable(1)++; d.Store("k", 2) },
		"a loop": func() {
			for _, n := range a.All() {
				sum += n
			}
		},
		"a small String": func() {
			s := cow.NewString("fifteen")
			s.Append(" bytes.")
			s.AppendRune('.')
			other := refs.Move(&s)
			other.WithBytes(func(b []byte) { sum += len(b) })
			other.Release()
		},
		"reading a large String": func() { large.WithBytes(func(b []byte) { sum += len(b) }) },
	} {
		assert.Zero(t, testing.AllocsPerRun(100, work), name)
	}
}

// Only the slow paths may be left as calls in the assembly.
func TestFastPathsInlineIntoTheCaller(t *testing.T) {
	if runtime.GOARCH != "amd64" && runtime.GOARCH != "arm64" {
		t.Skip("atomic operations are calls on this target")
	}
	build := exec.Command("go", "build", "-gcflags=-S", "./testdata/inline")
	build.Env = append(build.Environ(), "GOFLAGS=")
	out, err := build.CombinedOutput()
	require.NoError(t, err, "%s", out)
	sum := regexp.MustCompile(`(?s)inline\.Sum STEXT.*?\n\S`).Find(out)
	require.Regexp(t, `CALL\s.*appendSlow`, string(sum))
	assert.Empty(t, regexp.MustCompile(`CALL\s.*\.(Append|Store|Mutable|Len|Get|[Tt]ry\w+|Locate|inline\w*|func\d+)\(SB\)`).FindAllString(string(sum), -1))
}
