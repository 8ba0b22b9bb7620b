//go:build unix

package atomicfile

import (
	"fmt"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func contents(t *testing.T, name string) string {
	text, err := os.ReadFile(name)
	require.NoError(t, err)
	return string(text)
}

func TestDescriptorIsWrittenWhereItStands(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, mode := range []int{os.O_APPEND, 0} { // >> and >
		log, err := os.OpenFile("log", os.O_WRONLY|os.O_CREATE|os.O_TRUNC|mode, 0o600)
		require.NoError(t, err)
		defer log.Close()
		link := fmt.Sprint("stdout", mode)
		require.NoError(t, os.Symlink(fmt.Sprint("/dev/fd/", log.Fd()), link))
		fmt.Fprint(log, "before ")
		require.NoError(t, Write(link, writing("page", nil)))
		fmt.Fprint(log, " after")
		assert.Equal(t, "before page after", contents(t, "log"))
	}
}

func TestDanglingLinksAreFollowed(t *testing.T) {
	t.Chdir(t.TempDir())
	require.NoError(t, os.MkdirAll("far/away", 0o700))
	for link, target := range map[string]string{
		"near": "far/away", "first": "near/second", "far/away/second": "../target", "loop": "loop", "lost": "nowhere/file",
	} {
		require.NoError(t, os.Symlink(target, link))
	}
	require.NoError(t, Write("first", writing("new", nil)))
	assert.Equal(t, "new", contents(t, "far/target"))
	info, err := os.Stat("far/target")
	require.NoError(t, err)
	assert.EqualValues(t, 0o600, info.Mode().Perm())

	assert.ErrorContains(t, Write("loop", writing("new", nil)), "too many levels")
	assert.ErrorIs(t, Write("lost", writing("new", nil)), os.ErrNotExist)
	for _, link := range []string{"first", "loop", "lost"} {
		_, err := os.Readlink(link)
		assert.NoError(t, err, "%s is still a link", link)
	}
}
