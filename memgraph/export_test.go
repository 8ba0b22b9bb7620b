package memgraph

// MarkMoved checks a snapshot against the heap as it is now, as a live capture's last
// steps do. A test changes the heap first, and so needs no race to have it change.
func (s *Snapshot) MarkMoved() {
	s.dump.Live = true
	s.dump.markMoved()
}
