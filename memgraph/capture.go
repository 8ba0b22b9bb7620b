package memgraph

import (
	"io"
	"iter"
	"maps"
	"slices"
	"time"

	"github.com/pkg/errors"

	"github.com/swiftarc/swiftarc/internal/annex"
	"github.com/swiftarc/swiftarc/internal/catch"
	"github.com/swiftarc/swiftarc/internal/direct"
	"github.com/swiftarc/swiftarc/internal/glance"
	"github.com/swiftarc/swiftarc/internal/heapdump"
	"github.com/swiftarc/swiftarc/internal/tables"
	"github.com/swiftarc/swiftarc/lifecycle"
	"github.com/swiftarc/swiftarc/object"
)

// An Option changes what [Capture] does.
type Option func(*capture)

// Live makes [Capture] safe beside any correct program, under the race detector too.
// It reads the handles that lie in each object's own bytes, and no slice or map.
//
// The snapshot records which fields it did not read, and which objects changed
// meanwhile. Answers that depend on those are unknown, and never a leak. Whatever
// looks leaked is read thirty times more, over at least 31 milliseconds.
func Live() Option { return func(c *capture) { c.live = true } }

// HeadersOnly leaves every object's fields unread. It is as safe as [Live], and quicker.
// The snapshot has states, counts and histories, and no references. Objects that come
// or go meanwhile may be missed.
func HeadersOnly() Option { return func(c *capture) { c.headersOnly = true } }

// Only captures the given objects, in any state, and the headers of those that they
// refer to. No other object's fields are read, so the rest of the program may go on
// running, and its references count as held from outside. [Capture] fails with
// [ErrNoObject] for an ID that no object ever had.
func Only(ids ...lifecycle.ID) Option {
	return func(c *capture) { c.partial, c.only = true, append(c.only, ids...) }
}

// AndHolders adds to [Only] the other objects that refer to the given ones. It looks
// through the whole heap for them, as safely and as far as [Live] does.
func AndHolders() Option { return func(c *capture) { c.holders = true } }

// Progress keeps a status line on w, such as os.Stderr, while a large heap is
// captured, and erases it at the end. It writes nothing for a small heap, or to a
// file that is not a terminal.
func Progress(w io.Writer) Option { return func(c *capture) { c.progress = newProgress(w) } }

// Capture takes a snapshot of this process. It changes no count.
//
// In a running program, pass [Live]. With no option it takes a full snapshot, which
// reads every slice and map, so the objects must be at rest: until it returns, no
// goroutine may write a field that holds handles or make an object's last release.
// That would be a data race, which for a map ends the program.
func Capture(options ...Option) (*Snapshot, error) {
	c := &capture{types: map[typeKey]int32{}}
	for _, option := range options {
		option(c)
	}
	defer c.progress.erase()

	// The process is measured first, so that its figures leave out the snapshot. A
	// sandbox may hide the regions, and the rest is worth having without them.
	taken := time.Now().UTC()
	process, regions, _ := heapdump.CurrentProcess()

	if err := c.addObjects(); err != nil {
		return nil, err
	}
	tokens := maps.Collect(annex.Accounts())
	for account, n := range tokens {
		c.AddTokens(account.ID, account.Kind, n)
	}
	c.addTracks(tokens)
	c.progress.show("indexing", c.objects)
	unread := c.unreadFields()
	d, err := c.Build()
	if err != nil {
		return nil, errors.Wrap(err, "the heap changed while it was captured")
	}
	d.Taken, d.Process, d.Regions, d.HeadersOnly, d.SideTableSize = taken, process, regions, c.headersOnly, sideTableSize
	d.Live, d.Unread = c.live && !c.headersOnly, unread
	s := newSnapshot(d)
	if d.Live || d.HeadersOnly && !c.partial {
		c.progress.show("checking", c.objects)
		s.dump.markMoved()
	}
	c.noteUncollected(&s.dump)
	return s, nil
}

// A capture copies the heap into a builder.
type capture struct {
	headersOnly, live bool
	partial, holders  bool
	only              []lifecycle.ID
	progress          progress

	heapdump.Builder
	objects int
	types   map[typeKey]int32
	targets []object.Info  // of edges, which the walk may not meet
	tracked []lifecycle.ID // with repeats
	stored  []storedTicket
	reader  glance.Reader
	unread  tally[fieldKey, unreadField]
}

func (c *capture) addObjects() (err error) {
	defer catch.Fault(&err) // from a value that nests too deep to trace
	for info := range c.chosen() {
		if info.Type == nil {
			return errors.Wrap(ErrNoObject, info.ID.String())
		}
		c.addHeader(info)
		switch {
		case c.headersOnly || info.State > lifecycle.Deiniting:
		case c.live:
			c.addLiveEdges(info)
		default:
			c.addEdges(info.ID)
		}
		c.objects++
		c.progress.count("reading", c.objects)
	}
	if c.partial && c.holders && !c.headersOnly {
		c.addHolders()
	}
	// These go last, because the first header of an object is the one that stands.
	for _, info := range c.targets {
		c.addHeader(info)
	}
	return nil
}

func (c *capture) chosen() iter.Seq[object.Info] {
	if !c.partial {
		return object.All()
	}
	return func(yield func(object.Info) bool) {
		slices.Sort(c.only)
		for _, id := range slices.Compact(c.only) {
			if !yield(object.Inspect(id)) {
				return
			}
		}
	}
}

func (c *capture) typeIndex(info object.Info) int32 {
	key := keyOf(info)
	t, ok := c.types[key]
	if !ok {
		t = c.Type(key.describe())
		c.types[key] = t
	}
	return t
}

func (c *capture) addHeader(info object.Info) {
	c.AddObject(headerOf(info, c.typeIndex(info)))
	if info.Tracked {
		c.tracked = tables.Push(c.tracked, info.ID)
	}
}

func (c *capture) addEdges(from lifecycle.ID) {
	for e := range object.Edges(from) {
		edge := c.AddEdge(from, e.Path, e.Kind, e.Target)
		target := object.Inspect(e.Target)
		if target.Tracked {
			if ticket := direct.Ticket(e); ticket != 0 {
				c.stored = tables.Push(c.stored, storedTicket{ticket, edge})
			}
		}
		if c.partial || target.State == lifecycle.Dead {
			c.targets = append(c.targets, target)
		}
	}
}
