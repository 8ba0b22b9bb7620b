package layout_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/swiftarc/swiftarc/layout"
)

func ExampleLayout_CaseBytes() {
	node := layout.NewClass("Node")
	l, _ := layout.Of(layout.NewEnum("Child").Case("left", node).Case("right", node))
	for _, b := range l.CaseBytes("right") {
		fmt.Printf("byte %d & %#x == %#x\n", b.Offset, b.Mask, b.Value)
	}
	// Output: byte 7 & 0x80 == 0x80
}

// The bytes of many more enums are compared with Swift's by arcplay's tests.
func TestCaseBytes(t *testing.T) {
	word := func(low byte) (all []layout.CaseByte) {
		for i := range 8 {
			all = append(all, layout.CaseByte{Offset: i, Mask: 0xFF})
		}
		all[0].Value = low
		return all
	}
	holder := layout.NewStruct("Holder").Field("r", layout.Unowned(layout.Optional(layout.NewClass("R"))))
	for _, c := range []struct {
		typ  layout.Type
		name string
		want []layout.CaseByte
	}{
		{layout.Optional(layout.Bool), "none", []layout.CaseByte{{Offset: 0, Mask: 0xFF, Value: 2}}},
		{layout.Optional(layout.Bool), "some", nil},
		{layout.Optional(layout.Bool), "other", nil},
		{layout.Optional(layout.Int), "none", []layout.CaseByte{{Offset: 8, Mask: 0xFF, Value: 1}}},
		{layout.Optional(layout.CFunction), "none", word(0)},
		{layout.Optional(holder), "none", word(1)},
		{layout.Int, "none", nil},
	} {
		l, err := layout.Of(c.typ)
		require.NoError(t, err)
		assert.Equal(t, c.want, l.CaseBytes(c.name), "%s.%s", c.typ, c.name)
	}
	assert.Nil(t, layout.Layout{}.CaseBytes("none"))
}
