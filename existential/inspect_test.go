package existential_test

import (
	"fmt"
	"regexp"
	"testing"
	"unsafe"

	"github.com/swiftarc/swiftarc/existential"
	"github.com/swiftarc/swiftarc/object"
	"github.com/swiftarc/swiftarc/refs"
	"github.com/stretchr/testify/assert"
)

var varying = regexp.MustCompile(`  [0-9a-f]{16}| #[0-9a-f]+|existential_test\.`)

func TestInspectDrawsEachKind(t *testing.T) {
	bothWays(t, func(t *testing.T) {
		l, _ := newLeaf()
		defer l.Release()
		inline := existential.New2[counter, named](&pair{first: l.Retain()})
		defer inline.Release()
		boxed := existential.NewAny(&struct {
			w [2]refs.Weak[leaf]
			s string
		}{})
		defer boxed.Release()
		class := existential.NewClass[named](refs.New(view{}))
		defer class.Release()
		draw := func(e existential.Existential) string {
			return "\n" + varying.ReplaceAllString(existential.Inspect(e).String(), "")
		}

		assert.Equal(t, `
+0   value
+8   value
+16  value
+24  type pair
+32  witness table for counter
+40  witness table for named
inline: its 24 bytes fit the buffer's 24, and hold no weak reference or Go pointer
value witnesses of pair: size 24, copy retains and destroy releases its references
  first strong leaf Live (2/1/1)
protocol witnesses for counter:
  Add(int) -> (*pair).Add
  Count() int -> pair.Count
protocol witnesses for named:
  Name() string -> pair.Name`, draw(inline))
		assert.Equal(t, `
+0   reference to view Live (1/1/1)
+8   witness table for named
reference: it is a class instance, so the container holds a reference to it
protocol witnesses for named:
  Name() string -> (*view).Name`, draw(class))
		assert.Equal(t, "\n+0   unused\n+8   unused\nempty", draw(existential.Class[named]{}))
		assert.Contains(t, draw(boxed), "+8   check word for the reference\n+16  unused\n")

		info := existential.Inspect(boxed)
		assert.Equal(t, "its 32 bytes do not fit the buffer's 24, and it holds a weak reference, and it holds a Go pointer", info.Reason)
		assert.Equal(t, []any{existential.Boxed, boxed.Type(), object.Inspect(boxed.ID())}, []any{info.Storage, info.Type, info.Object})
	})
}

func TestTableWordIsTheOneThatGoCallsThrough(t *testing.T) {
	c := existential.New[counter](&plain{})
	defer c.Release()
	var ordinary counter = &plain{}
	assert.Equal(t, *(*uint64)(unsafe.Pointer(&ordinary)), existential.Inspect(c).Words[4]) // SAFETY: an interface is two words
}

func TestString(t *testing.T) {
	bothWays(t, func(t *testing.T) {
		inline, boxed := existential.New2[counter, named](&plain{}), newWide(0)
		instance := existential.NewAny(new(refs.New(view{})))
		assert.Equal(t, "Container2(plain, inline) Container(wide, in box) Any(view Live (1/1/1)) Container(empty)",
			varying.ReplaceAllString(fmt.Sprint(inline, boxed, instance, anyCounter{}), ""))
		inline.Release()
		boxed.Release()
		instance.Release()
	})
}
