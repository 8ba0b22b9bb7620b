package heapdump

import (
	"slices"

	"github.com/pkg/errors"

	"github.com/swiftarc/swiftarc/internal/tables"
	"github.com/swiftarc/swiftarc/lifecycle"
)

// validate checks everything that the questions rely on. More edges than
// counts is not checked: that is a bug in the program, which Leaks reports.
func (s *Dump) validate() error {
	for _, check := range []func() error{s.checkTables, s.checkObjects, s.checkEdges, s.checkTokens, s.checkTracks, s.checkNotes} {
		if err := check(); err != nil {
			return errors.Wrap(err, "inconsistent snapshot")
		}
	}
	return nil
}

func (s *Dump) checkTables() error {
	if len(s.Stacks) == 0 || len(s.Stacks[0]) != 0 {
		return errors.New("stack 0 is not the empty stack")
	}
	for i, stack := range s.Stacks {
		if slices.ContainsFunc(stack, func(frame int32) bool { return !tables.Within(frame, s.Frames) }) {
			return errors.Errorf("stack %d names a frame that does not exist", i)
		}
	}
	if s.HeadersOnly && s.Live {
		return errors.New("it is marked both headers-only and live")
	}
	for i, t := range s.Types {
		if t.Role > Storage {
			return errors.Errorf("type %d has the unknown role %d", i, t.Role)
		}
	}
	p := &s.Process
	if min(s.SideTableSize, int64(p.PID), p.Resident, p.GoHeap, p.GoTotal) < 0 {
		return errors.New("the process has a negative size or ID")
	}
	for i, r := range s.Regions {
		if r.End < r.Start || min(r.Resident, r.Dirty, r.Swapped) < 0 {
			return errors.Errorf("region %d has a negative size", i)
		}
	}
	return nil
}

func (s *Dump) checkObjects() error {
	for i := range s.Objects {
		o := &s.Objects[i]
		switch {
		case i > 0 && o.ID <= s.Objects[i-1].ID:
			return errors.Errorf("object %v is repeated or out of order", o.ID)
		case !tables.Within(o.Type, s.Types):
			return errors.Errorf("object %v has type %d of %d", o.ID, o.Type, len(s.Types))
		case !knownState(o.State):
			return errors.Errorf("object %v has the unknown state %d", o.ID, o.State)
		case min(o.Strong, o.Unowned, o.Weak) < 0 || min(o.Size, o.OffHeap) < 0:
			return errors.Errorf("object %v has a negative count or size", o.ID)
		case o.State == lifecycle.Live && o.Strong == 0:
			return errors.Errorf("object %v is live with a strong count of 0", o.ID)
		case o.State == lifecycle.Freed && !o.HasSideTable:
			return errors.Errorf("object %v is freed and has no side table", o.ID)
		case o.OnExecutor && o.State != lifecycle.Deiniting:
			return errors.Errorf("object %v is with an executor and is not deiniting", o.ID)
		}
	}
	return nil
}

func (s *Dump) checkEdges() error {
	if s.HeadersOnly && len(s.Edges) > 0 {
		return errors.New("it is marked headers-only and has edges")
	}
	for i, e := range s.Edges {
		switch {
		case !tables.Within(e.From, s.Objects) || !tables.Within(e.To, s.Objects):
			return errors.Errorf("edge %d joins objects %d and %d of %d", i, e.From, e.To, len(s.Objects))
		case i > 0 && e.From < s.Edges[i-1].From:
			return errors.Errorf("edge %d is out of order", i)
		case !tables.Within(e.Field, s.Fields):
			return errors.Errorf("edge %d has field %d of %d", i, e.Field, len(s.Fields))
		case !knownKind(e.Kind):
			return errors.Errorf("edge %d has the unknown kind %d", i, e.Kind)
		case s.Objects[e.From].State > lifecycle.Deiniting:
			return errors.Errorf("edge %d leaves %v, whose fields are gone", i, s.Objects[e.From].ID)
		}
	}
	return nil
}

func (s *Dump) checkTokens() error {
	var last Tokens
	for i, t := range s.Tokens {
		switch {
		case !tables.Within(t.Object, s.Objects):
			return errors.Errorf("token record %d names object %d of %d", i, t.Object, len(s.Objects))
		case !knownKind(t.Kind) || t.Kind == lifecycle.UnownedUnsafe || t.Count < 0:
			return errors.Errorf("token record %d has kind %d and count %d", i, t.Kind, t.Count)
		case t.Object < last.Object || t.Object == last.Object && t.Kind <= last.Kind:
			return errors.Errorf("token record %d is repeated or out of order", i)
		}
		last = t
	}
	return nil
}

func (s *Dump) checkTracks() error {
	for i := range s.Tracks {
		t := &s.Tracks[i]
		switch {
		case !tables.Within(t.Object, s.Objects):
			return errors.Errorf("track %d names object %d of %d", i, t.Object, len(s.Objects))
		case i > 0 && t.Object <= s.Tracks[i-1].Object:
			return errors.Errorf("track %d is repeated or out of order", i)
		case !tables.Within(t.Allocated, s.Stacks) || t.Dropped < 0:
			return errors.Errorf("track %d has stack %d of %d and dropped %d events", i, t.Allocated, len(s.Stacks), t.Dropped)
		}
		id := s.Objects[t.Object].ID
		for at, r := range t.Retains {
			if !tables.Within(r.Stack, s.Stacks) || !knownKind(r.Kind) {
				return errors.Errorf("retain %d of %v has an unknown stack or kind", at, id)
			}
			if r.Edge != NoEdge && (!tables.Within(r.Edge, s.Edges) || s.Edges[r.Edge].To != t.Object || s.Edges[r.Edge].Kind != r.Kind) {
				return errors.Errorf("retain %d of %v names edge %d, which is another reference", at, id, r.Edge)
			}
		}
		for at, e := range t.Events {
			knownEvent := e.Kind >= lifecycle.Created && e.Kind <= lifecycle.LoadFailed
			knownDetails := max(e.Ref, e.From) <= lifecycle.UnownedUnsafe && e.Cause <= lifecycle.LastWeakReleased
			if !knownEvent || !tables.Within(e.Stack, s.Stacks) || !knownState(e.State) || !knownDetails || min(e.Strong, e.Unowned, e.Weak) < 0 {
				return errors.Errorf("event %d of %v has an unknown kind, stack or state, or a negative count", at, id)
			}
		}
	}
	return nil
}

func (s *Dump) checkNotes() error {
	for i, u := range s.Unread {
		badReach := func(r Reach) bool { return r.Type != AnyType && !tables.Within(r.Type, s.Types) || !knownKind(r.Kind) }
		if !tables.Within(u.Type, s.Types) || u.Objects < 0 || slices.ContainsFunc(u.Reaches, badReach) {
			return errors.Errorf("unread field %d has an unknown type or kind, or a negative count", i)
		}
	}
	for i, u := range s.Uncollected {
		if slices.ContainsFunc(u.Objects, func(o int32) bool { return !tables.Within(o, s.Objects) }) {
			return errors.Errorf("note %d on cycles names an object that does not exist", i)
		}
	}
	return nil
}

func knownState(s lifecycle.State) bool { return s >= lifecycle.Live && s <= lifecycle.Dead }

func knownKind(k lifecycle.RefKind) bool {
	return k >= lifecycle.Strong && k <= lifecycle.UnownedUnsafe
}
