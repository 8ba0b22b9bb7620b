//go:build arcgen

// Package list is generic code in another package, which does not import the library.
package list

type List[T any] []T

func (l *List[T]) Add(v T) { *l = append(*l, v) }

func (l List[T]) Last() T {
	for len(l) > 1 {
		l = l[1:]
	}
	return l[0]
}
