package reportjson

import (
	"math"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/swiftarc/swiftarc/lifecycle"
)

type Inner struct {
	ID    lifecycle.ID `json:"id"`
	Stack []string     `json:"stack"`
}

func TestValuesAreWrittenForOtherLanguages(t *testing.T) {
	text, err := ForScript(struct {
		Inner
		Stack   int                              `json:"stack"`
		Word    uint64                           `json:"word,string"`
		States  map[lifecycle.ID]lifecycle.State `json:"states"`
		List    []int                            `json:"list"`
		Missing *Inner                           `json:"missing"`
		Empty   string                           `json:"empty,omitempty"`
		Never   time.Time                        `json:"never,omitzero"`
		Taken   time.Time                        `json:"taken,omitzero"`
		Skipped int                              `json:"-"`
		Text    string
		hidden  int
	}{
		Inner: Inner{ID: 1<<63 | 1}, Word: math.MaxUint64, Taken: time.Unix(1, 0).UTC(), Text: "</script>", hidden: 1,
		States: map[lifecycle.ID]lifecycle.State{2: lifecycle.Freed, 1: lifecycle.Live},
	})
	require.NoError(t, err)
	assert.Equal(t, `{"id":"#8000000000000001","stack":0,"word":"18446744073709551615","states":{"#1":"Live","#2":"Freed"},`+
		`"list":[],"missing":null,"taken":"1970-01-01T00:00:01Z","Text":"\u003c/script\u003e"}`, string(text))
}

func TestIndentedTextKeepsArrows(t *testing.T) {
	text, err := Indented([]string{"A -> B"})
	require.NoError(t, err)
	assert.Equal(t, "[\n  \"A -> B\"\n]\n", string(text))
	_, err = Indented([]float64{math.NaN()})
	assert.Error(t, err)
}
