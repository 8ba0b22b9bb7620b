package layout_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/swiftarc/swiftarc/internal/dev/swifttest"
	"github.com/swiftarc/swiftarc/layout"
)

func TestTagSaysWhereCasesGo(t *testing.T) {
	for want, typ := range map[layout.Tag]layout.Type{
		{}:                       layout.NewEnum("Wrapper").Case("only", layout.Int),
		{Bytes: 2}:               layout.NewEnum("Many").EmptyCases(257),
		{ExtraInhabitants: 1}:    layout.Optional(layout.String),
		{SpareBits: 1}:           layout.NewEnum("Flags").Case("a", layout.Bool).Case("b", layout.Bool),
		{Bytes: 1}:               layout.NewEnum("Generic").GenericCase("a", layout.Bool).Case("b", layout.Bool),
		{SpareBits: 7, Bytes: 1}: layout.NewEnum("Both").Case("a", layout.Bool).Case("b", layout.Bool).EmptyCases(300),

		{ExtraInhabitants: 254, Bytes: 1}: layout.NewEnum("Full").Case("a", layout.Bool).EmptyCases(255),
	} {
		assert.Equal(t, want, mustOf(t, typ).Tag, typ.String())
	}
}

func TestTagTakesTheHighestSpareBits(t *testing.T) {
	both := layout.Tuple(layout.Bool, layout.Int16)
	e := layout.NewEnum("E").Case("a", both).Case("b", both).Case("c", both).Case("d", both)
	assert.Contains(t, mustOf(t, e).Diagram(), "1  | t      |  E (tag in bits 0xc0)")

	needMeasuredPlatform(t)
	exe := swifttest.Build(t, swifttest.Source(t, "main.swift", `
		enum E { case a(Bool, Int16), b(Bool, Int16), c(Bool, Int16), d(Bool, Int16) }
		print(withUnsafeBytes(of: E.d(false, 0)) { Array($0) })`))
	assert.Equal(t, "[0, 192, 0, 0]\n", swifttest.Run(t, exe))
}
