package slots_test

import (
	"reflect"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/swiftarc/swiftarc/internal/slots"
	"github.com/swiftarc/swiftarc/object"
	"github.com/swiftarc/swiftarc/refs"
)

//lint:file-ignore U1000 the fields are read by reflection

type (
	base   struct{ n int }
	holder struct{ slot refs.Atomic[base] }
	sub    struct {
		base
		back [2]struct{ to refs.Atomic[holder] }
	}
	bystander struct {
		holder refs.Atomic[holder]
		skip   refs.Atomic[bystander] `arc:"-"`
		moving []refs.Atomic[bystander]
	}
	untyped struct{ any object.Atomic }
)

func TestASubclassCanPutEarlierTypesOnACycle(t *testing.T) {
	var types slots.Types
	all := []reflect.Type{reflect.TypeFor[holder](), reflect.TypeFor[bystander](), reflect.TypeFor[sub](), reflect.TypeFor[untyped]()}
	for i, want := range [][]bool{{false}, {false, false}, {true, false, true}, {true, false, true, true}} {
		types.Add(all[i])
		for j := range want {
			assert.Equal(t, want[j], types.CanBeOnCycle(all[j]), "%s, after %s", all[j], all[i])
		}
	}
}

type peer struct {
	next    refs.Atomic[peer]
	nextOne refs.Strong[peer]
	fixed   [2]struct{ to refs.Atomic[peer] }
	peers   []refs.Atomic[peer]
	byName  map[string][1]refs.Atomic[peer]
	kids    []refs.Strong[peer]
}

func TestExplainNamesTheReferenceThatTheCollectorDoesNotFollow(t *testing.T) {
	explain := func(paths ...string) string {
		var links []slots.Link
		for _, path := range paths {
			links = append(links, slots.Link{Holder: reflect.TypeFor[peer](), Name: "Peer", Path: path})
		}
		return slots.Explain(links)
	}
	assert.Empty(t, explain("nextOne", "kids[3]"))
	assert.Contains(t, explain("next", "fixed[1].to"), "cycles.Collect frees it")
	assert.Contains(t, explain("next", "nextOne"), "Peer.nextOne is not an Atomic")
	assert.Contains(t, explain("nextOne", "peers[12]"), "Peer.peers[12] is an Atomic inside a slice")
	assert.Contains(t, explain("byName[…][0]"), "inside a map")
}
