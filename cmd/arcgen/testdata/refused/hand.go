package refused

// This file is hand-written.

func last[T any](s []T) T { return s[len(s)-1] }

func (n *Node) following() Ref { return n.next }

func releaseAll(list []Ref) {
	for _, n := range list {
		n.Release()
	}
}
