package existential_test

import (
	"testing"

	"github.com/swiftarc/swiftarc/existential"
	"github.com/swiftarc/swiftarc/lifecycle"
	"github.com/swiftarc/swiftarc/object"
	"github.com/swiftarc/swiftarc/refs"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// castsTo tries a cast, checks that Is agrees, and releases the result.
func castsTo[T any](t *testing.T, e existential.Existential) bool {
	result, ok := existential.As[T](e)
	assert.Equal(t, ok, existential.Is[T](e))
	if !ok {
		assert.Zero(t, result)
	}
	refs.Destroy(&result)
	return ok
}

func TestWhichCastsSucceed(t *testing.T) {
	targets := map[string]func(*testing.T, existential.Existential) bool{
		"pair":       castsTo[pair],
		"wide":       castsTo[wide],
		"tally":      castsTo[tally],
		"view value": castsTo[view],
		"view":       castsTo[refs.Strong[view]],
		"button":     castsTo[refs.Strong[button]],
		"leaf":       castsTo[refs.Strong[leaf]],
		"AnyObject":  castsTo[object.Strong],
		"Any":        castsTo[existential.Any],
		"named":      castsTo[existential.Container[named]],
		"nobody":     castsTo[existential.Container[nobody]],
		"both":       castsTo[existential.Container2[counter, named]],
		"half":       castsTo[existential.Container2[nobody, named]],
		"class":      castsTo[existential.Class[named]],
		"no class":   castsTo[existential.Class[nobody]],
	}
	bothWays(t, func(t *testing.T) {
		l, _ := newLeaf()
		defer l.Release()
		inline := existential.New[counter](&pair{first: l.Retain()})
		defer inline.Release()
		boxed := existential.New2[counter, named](&wide{leaf: l.Retain()})
		defer boxed.Release()
		nameless := existential.NewAny(&tally{})
		defer nameless.Release()
		instance := existential.NewAny(new(refs.New(view{})))
		defer instance.Release()
		subclass := existential.NewClass[counter](refs.New(button{}))
		defer subclass.Release()
		for _, tc := range []struct {
			from existential.Existential
			want []string
		}{
			{anyCounter{}, nil},
			{existential.Class[counter]{}, nil},
			{inline, []string{"pair", "Any", "named", "both"}},
			{boxed, []string{"wide", "Any", "named", "both"}},
			{nameless, []string{"tally", "Any"}},
			{instance, []string{"view", "AnyObject", "Any", "named", "both", "class"}},
			{subclass, []string{"view", "button", "AnyObject", "Any", "named", "both", "class"}},
		} {
			var got []string
			for name, try := range targets {
				if try(t, tc.from) {
					got = append(got, name)
				}
			}
			assert.ElementsMatch(t, tc.want, got, "from %s", tc.from)
		}
	})
}

func TestCastGivesAnOwnedCopy(t *testing.T) {
	bothWays(t, func(t *testing.T) {
		l, deinits := newLeaf()
		a := existential.New[counter](&pair{first: l.Retain(), tally: tally{1}})
		b := existential.New[counter](&wide{leaf: l.Take(), tally: tally{2}})
		p, _ := existential.As[pair](a)
		w, _ := existential.As[wide](b)
		both, _ := existential.As[existential.Container2[named, counter]](b)
		same, _ := existential.As[anyCounter](b)
		assert.Equal(t, b.ID(), same.ID())
		same.Release()
		a.Release()
		b.Release()

		n, c := both.Get()
		assert.Equal(t, []any{1, 2, "wide", 2, 3}, []any{p.n, w.n, n.Name(), c.Count(), strongCount(p.first.ID())})
		refs.Destroy(&p)
		refs.Destroy(&w)
		both.Release()
		assert.Equal(t, 1, *deinits)
	})
}

func TestCastOfAClassInstanceKeepsItsIdentity(t *testing.T) {
	bothWays(t, func(t *testing.T) {
		c := existential.NewClass[counter](refs.New(button{view: view{tally{7}}}))
		defer c.Release()
		opaque, _ := existential.As[existential.Container[named]](c)
		defer opaque.Release()
		class, _ := existential.As[existential.Class[named]](opaque)
		defer class.Release()
		s, ok := existential.As[refs.Strong[view]](class)
		defer s.Release()
		require.True(t, ok)
		assert.Equal(t, []any{c.ID(), 7, "button", "button"}, []any{s.ID(), s.Get().n, opaque.Get().Name(), class.Get().Name()})
	})
}

func TestCastToAnInterfaceFaults(t *testing.T) {
	fault := faultOf(t, lifecycle.ErrBadType, func() { existential.As[named](anyCounter{}) })
	assert.ErrorContains(t, fault, "cast to a Container")
}
