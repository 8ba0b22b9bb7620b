package zombierace

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/swiftarc/swiftarc/arctest"
)

// A quietT keeps a failure instead of reporting it.
type quietT struct {
	*testing.T
	failure string
}

func (q *quietT) Errorf(format string, args ...any) { q.failure = fmt.Sprintf(format, args...) }

func TestTheLessonShowsWhatIsPrinted(t *testing.T) {
	text, err := os.ReadFile("README.md")
	require.NoError(t, err)
	lesson := strings.ReplaceAll(string(text), "\r", "")
	q := &quietT{T: t}
	arctest.Explore(q, closeDuringDownload)
	heading, _, _ := strings.Cut(q.failure, "\n")
	_, table, hasTable := strings.Cut(q.failure, "\n\n")
	require.True(t, hasTable)
	assert.Contains(t, lesson, heading)
	assert.Contains(t, lesson, table)
}
