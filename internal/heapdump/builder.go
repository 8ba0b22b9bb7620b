package heapdump

import (
	"cmp"
	"encoding/binary"
	"slices"

	"github.com/swiftarc/swiftarc/internal/tables"
	"github.com/swiftarc/swiftarc/lifecycle"
)

// A Builder makes a [Dump] from objects, edges and records given in any
// order and named by ID. It stores each distinct type and stack once.
// The zero Builder is ready to use, by one goroutine.
type Builder struct {
	types  tables.Table[Type]
	fields tables.Table[string]
	frames tables.Table[Frame]
	stacks tables.Table[string] // each key is a run of indexes in frames

	stackList [][]int32
	objects   tables.Blocks[Object]
	edges     tables.Blocks[pendingEdge]
	tokens    []pending[Tokens]
	tracks    tables.Blocks[pending[Track]]
}

type pendingEdge struct {
	from, to lifecycle.ID
	field    int32
	kind     lifecycle.RefKind
}

// pending is a record whose object has no index yet.
type pending[T any] struct {
	id     lifecycle.ID
	record T
}

// Type returns the index of t, for [Object.Type].
func (b *Builder) Type(t Type) int32 { return b.types.Index(t) }

// Stack returns the index of stack, for a [Track], [Retain] or [Event].
func (b *Builder) Stack(stack Stack) int32 {
	if len(stack) == 0 {
		return 0
	}
	var key []byte
	frames := make([]int32, len(stack))
	for i, f := range stack {
		frames[i] = b.frames.Index(f)
		key = binary.AppendUvarint(key, uint64(frames[i]))
	}
	i := b.stacks.Index(string(key))
	if int(i) == len(b.stackList) {
		b.stackList = append(b.stackList, frames)
	}
	return i + 1
}

// AddObject adds an object. If its ID is added again, the first stands: a walk of
// a running program can meet an object twice.
func (b *Builder) AddObject(o Object) { b.objects.Add(o) }

// AddEdge adds a reference held in a field of from, and returns a number for
// it to use as a [Retain.Edge].
func (b *Builder) AddEdge(from lifecycle.ID, field string, kind lifecycle.RefKind, to lifecycle.ID) int32 {
	// Each element of a long slice has a path of its own. Remembering them all would
	// miss the cache every time, and a field that is stored twice does no harm.
	const rememberedFields = 1 << 14
	b.fields.Forget(rememberedFields)
	b.edges.Add(pendingEdge{from, to, b.fields.Index(field), kind})
	return int32(b.edges.Len() - 1)
}

// AddTokens records that C holds count more references of the given kind.
func (b *Builder) AddTokens(id lifecycle.ID, kind lifecycle.RefKind, count int) {
	b.tokens = tables.Push(b.tokens, pending[Tokens]{id, Tokens{Kind: kind, Count: count}})
}

// AddTrack adds an object's tracking record, and takes over its slices. Build
// fills in t.Object.
func (b *Builder) AddTrack(id lifecycle.ID, t Track) {
	b.tracks.Add(pending[Track]{id, t})
}

// Build returns the dump and empties the builder. It leaves out edges and
// records that name an object which was never added, and fails if the rest is
// inconsistent. The caller sets the fields that no method here fills.
func (b *Builder) Build() (*Dump, error) {
	defer func() { *b = Builder{} }()
	s := &Dump{
		Types:   b.types.Values,
		Fields:  b.fields.Values,
		Frames:  b.frames.Values,
		Stacks:  append([][]int32{nil}, b.stackList...),
		Objects: sortByID(&b.objects),
	}
	b.objects = tables.Blocks[Object]{} // the collector may have them now
	ids := make([]lifecycle.ID, len(s.Objects))
	for i := range s.Objects {
		ids[i] = s.Objects[i].ID
	}
	edgePlaces := b.placeEdges(s, ids)
	b.placeTokens(s, ids)
	b.placeTracks(s, ids, edgePlaces)
	if err := s.validate(); err != nil {
		return nil, err
	}
	return s, nil
}

// sortByID sorts small keys and moves each large Object once.
func sortByID(objects *tables.Blocks[Object]) []Object {
	if objects.Len() == 0 {
		return nil
	}
	keys := make([]pending[int32], objects.Len())
	for i := range keys {
		keys[i] = pending[int32]{objects.At(i).ID, int32(i)}
	}
	slices.SortFunc(keys, func(a, b pending[int32]) int {
		if a.id == b.id {
			return cmp.Compare(a.record, b.record)
		}
		return cmp.Compare(a.id, b.id)
	})
	keys = slices.CompactFunc(keys, func(a, b pending[int32]) bool { return a.id == b.id })
	sorted := make([]Object, len(keys))
	for i, k := range keys {
		sorted[i] = *objects.At(int(k.record))
	}
	return sorted
}

// placeEdges fills s.Edges, keeping each object's edges in the order added,
// and returns where each added edge went.
func (b *Builder) placeEdges(s *Dump, ids []lifecycle.ID) []int32 {
	edges := make([]Edge, 0, b.edges.Len())
	added := make([]int32, 0, b.edges.Len())
	edgePlaces := make([]int32, b.edges.Len())
	holders, targets := tables.NewCursor(ids), tables.NewCursor(ids)
	for i := range edgePlaces {
		e := b.edges.At(i)
		edgePlaces[i] = NoEdge
		from, hasFrom := holders.Find(e.from)
		to, hasTo := targets.Find(e.to)
		if hasFrom && hasTo {
			edges = append(edges, Edge{from, to, e.field, e.kind})
			added = append(added, int32(i))
		}
	}
	s.Edges = slices.Grow(s.Edges, len(edges))
	for at, i := range tables.Bucket(len(s.Objects), len(edges), func(i int32) int32 { return edges[i].From }).Items {
		s.Edges = append(s.Edges, edges[i])
		edgePlaces[added[i]] = int32(at)
	}
	return edgePlaces
}

func (b *Builder) placeTokens(s *Dump, ids []lifecycle.ID) {
	slices.SortFunc(b.tokens, func(a, b pending[Tokens]) int {
		return cmp.Or(cmp.Compare(a.id, b.id), cmp.Compare(a.record.Kind, b.record.Kind))
	})
	objects := tables.NewCursor(ids)
	for _, p := range b.tokens {
		i, ok := objects.Find(p.id)
		if !ok {
			continue
		}
		if last := len(s.Tokens) - 1; last >= 0 && s.Tokens[last].Object == i && s.Tokens[last].Kind == p.record.Kind {
			s.Tokens[last].Count += p.record.Count
		} else {
			s.Tokens = append(s.Tokens, Tokens{i, p.record.Kind, p.record.Count})
		}
	}
}

func (b *Builder) placeTracks(s *Dump, ids []lifecycle.ID, edgePlaces []int32) {
	s.Tracks = slices.Grow(s.Tracks, b.tracks.Len())
	objects := tables.NewCursor(ids)
	for n := range b.tracks.Len() {
		p := b.tracks.At(n)
		i, ok := objects.Find(p.id)
		if !ok {
			continue
		}
		p.record.Object = i
		for at, r := range p.record.Retains {
			if tables.Within(r.Edge, edgePlaces) {
				p.record.Retains[at].Edge = edgePlaces[r.Edge]
			}
		}
		s.Tracks = append(s.Tracks, p.record)
	}
	slices.SortFunc(s.Tracks, func(a, b Track) int { return cmp.Compare(a.Object, b.Object) })
}
