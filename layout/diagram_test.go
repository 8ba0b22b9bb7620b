package layout_test

import (
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/swiftarc/swiftarc/layout"
)

var picture = regexp.MustCompile(`\|(.{8})\|`)

func TestDiagramDrawsEveryByteOnce(t *testing.T) {
	g := generator{Rand: rand.New(rand.NewPCG(1, 0))}
	checked := 0
	for range 1000 {
		l := mustOf(t, g.value(3).describe(nil))
		text := l.Diagram()
		if strings.Contains(text, "more bytes") {
			continue
		}
		var marks []byte
		for _, row := range picture.FindAllStringSubmatch(text, -1) {
			for column, mark := range []byte(row[1]) {
				if mark != ' ' {
					require.Equal(t, len(marks)%8, column, text)
					marks = append(marks, mark)
				}
			}
		}
		require.Len(t, marks, l.Stride, text)
		require.Equal(t, l.Padding, strings.Count(string(marks), "."), text)
		require.Equal(t, l.Stride-l.Size, strings.Count(string(marks), "~"), text)
		checked++
	}
	assert.Greater(t, checked, 800)
}

func TestDiagramShortensLongFields(t *testing.T) {
	l, err := layout.InstanceOf(layout.NewActor("Counter").Field("n", layout.Int))
	require.NoError(t, err)
	assert.Equal(t, `Counter instance: size 120, alignment 16
    0  |HHHHHHHH|  metadata pointer
    8  |HHHHHHHH|  reference counts
   16  |HHHHHHHH|  actor's job queue
       |   ::   |  80 more bytes
  104  |HHHHHHHH|
  112  |########|  n: Int
`, l.Diagram())
}

func TestNamesStayText(t *testing.T) {
	s := layout.NewStruct("A\x1b[2J").Field("b\tc\n", layout.Existential("P\r")).Field("größe", layout.Int)
	text := mustOf(t, s).Diagram()
	assert.Contains(t, text, `"A\x1b[2J": size 48`)
	assert.Contains(t, text, `"b\tc\n": any "P\r"`)
	assert.Contains(t, text, "größe: Int")

	_, err := layout.Of(s.Field("\a", nil))
	assert.ErrorContains(t, err, `."\a": invalid type`)
}

func TestTypesAreSpelledAsInSwift(t *testing.T) {
	for want, typ := range map[string]layout.Type{
		"(() -> Void)?":      layout.Optional(layout.Closure),
		"(any P & Q)??":      layout.Optional(layout.Optional(layout.Existential("P", "Q", "P"))),
		"weak (any P)?":      layout.Weak(layout.ClassExistential("P")),
		"any (P & Q).Type":   layout.ExistentialMetatype("P", "Q"),
		"Any.Type":           layout.ExistentialMetatype(),
		"[String: Set<Int>]": layout.Dictionary(layout.String, layout.Set(layout.Int)),
	} {
		assert.Equal(t, want, typ.String())
	}
}
