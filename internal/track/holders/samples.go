package holders

import (
	"cmp"
	"maps"
	"slices"

	"github.com/swiftarc/swiftarc/internal/annex"
	"github.com/swiftarc/swiftarc/internal/track"
	"github.com/swiftarc/swiftarc/lifecycle"
	"github.com/swiftarc/swiftarc/object"
)

// A Sample is the objects or retains that have one stack.
type Sample struct {
	Stack        track.Stack
	Type         string
	Kind         lifecycle.RefKind // 0 for objects
	Count, Bytes int
}

type sampleKey struct {
	stack track.Stack
	typ   string
	kind  lifecycle.RefKind
}

type samples map[sampleKey]Sample

func (all samples) add(at *track.Stack, typ string, kind lifecycle.RefKind, bytes int) {
	key := sampleKey{at.Value(), typ, kind}
	sum := all[key]
	all[key] = Sample{key.stack, typ, kind, sum.Count + 1, sum.Bytes + bytes}
}

func (all samples) sorted() []Sample {
	return slices.SortedFunc(maps.Values(all), func(a, b Sample) int {
		return cmp.Or(cmp.Compare(b.Count, a.Count), cmp.Compare(b.Bytes, a.Bytes))
	})
}

// Objects sums the objects that have been tracked from birth and have their storage,
// by where they were made.
func Objects() []Sample {
	all := samples{}
	for id, record := range track.Since(0) {
		if info := object.Inspect(id); record.MadeAt != nil && info.State < lifecycle.Freed {
			all.add(record.MadeAt, typeName(info), 0, 0)
		}
	}
	return all.sorted()
}

// Retains sums the unreleased retains by where they were made. An object's bytes are
// shared evenly among the retains that keep them: the strong ones, or a zombie's unowned.
func Retains() []Sample {
	all := samples{}
	for id, record := range track.Since(0) {
		info, retains := object.Inspect(id), retainsOf(record, tokensOf(id))
		typ := typeName(info)
		keeping, keepers, bytes := lifecycle.Strong, 0, info.Type.InstanceSize()+annex.Bytes(id)
		if info.State >= lifecycle.Deinited {
			keeping = lifecycle.Unowned
		}
		for _, r := range retains {
			if r.kind == keeping {
				keepers++
			}
		}
		for _, r := range retains {
			share := 0
			if r.kind == keeping {
				share = bytes / keepers
				bytes, keepers = bytes-share, keepers-1
			}
			all.add(r.at, typ, r.kind, share)
		}
	}
	return all.sorted()
}
