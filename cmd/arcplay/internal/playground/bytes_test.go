package playground

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/swiftarc/swiftarc/cmd/arcplay/internal/bytemap"
	"github.com/swiftarc/swiftarc/internal/dev/browsertest"
)

func TestBytesAreDrawnInTheirColumns(t *testing.T) {
	runs := []bytemap.Run{
		{Offset: 0, Size: 1, Role: bytemap.Tag, Name: "tag", Bits: []string{"00101010"}},
		{Offset: 1, Size: 5, Role: bytemap.Padding, Name: "padding"},
		{Offset: 6, Size: 4, Role: bytemap.Data, Name: "across", Type: "Pair"},
		{Offset: 10, Size: 1, Role: bytemap.Tag, Name: "spare bits", Bits: []string{"01xxxxxx"}},
		{Offset: 11, Size: 813, Role: bytemap.Data, Name: "long"},
	}
	run := Record(t.Context(), Program{})
	run.Start, run.Layouts = "view=layout", layouts{Types: []bytemap.Type{{Name: "T", Kind: "struct", Size: 824, Runs: runs}}}
	v := visit{Tab: browsertest.New(t), t: t}
	v.OpenFile(run.Write)
	v.settle()

	assert.Equal(t, []string{"0", "8", "816"}, v.Texts(".offset"))
	assert.Equal(t, "⋮ 800 more bytes", v.Text(".skipped"))
	assert.Equal(t, []string{"1 / span 1", "2 / span 5", "7 / span 2", "1 / span 2", "3 / span 1", "4 / span 5", "1 / span 8"},
		browsertest.Eval[[]string](v.Tab, `[...document.querySelectorAll(".strip .run")].map(e => e.style.gridColumn)`))
	assert.Equal(t, []string{"2a", "01······"}, v.Texts(".strip .tag"))
	assert.Equal(t, []string{"tag", "padding", "across: Pair", "spare bits", "long"}, v.Texts(".names .run-name"))
	v.Resize(360, 740)
	assert.Empty(t, v.Overflows())
}

func TestLayoutViewFollowsTheSource(t *testing.T) {
	v := open(t, link(t, "protocol Shape {}\nenum Reading { case whole(Int), flag(Bool) }\nstruct Bad { var x: Unheard }")+"&view=layout")
	assert.Equal(t, []string{"value buffer, word 0", "value buffer, word 1", "value buffer, word 2", "type metadata", "witness table for Shape"},
		v.Texts(`[aria-label="Shape"] > .bytes .run-name`))
	assert.Equal(t, "9 size", v.Text(`[aria-label="Reading"] .figure`))
	assert.Equal(t, "01", v.Text(`[aria-label="case flag(Bool)"] .strip .tag`))
	assert.Equal(t, "ff", v.Text(`[aria-label="Reading"] [aria-label^="nil"] .strip .tag`))
	assert.Regexp(t, "^No layout at line 3.*Unheard", v.Text("#layouts .problem"))
	assert.Contains(t, v.Text("#layouts > :last-child"), "typealias")
	assert.Equal(t, "Unheard", v.Text(".culprit"))

	v.enter("class Box { var open = true; weak var lid: Box? }")
	assert.Empty(t, v.Texts("#layouts .problem, .culprit"))
	assert.Equal(t, []string{"metadata pointer", "reference counts", "open: Bool", "padding", "lid: weak Box?"},
		v.Texts(`[aria-label="The instance: 32 bytes"] .run-name`))
	v.Click("#view-run")
	v.settle()
	v.Await(`$("layouts").hidden && !location.hash.includes("view=")`)
}
