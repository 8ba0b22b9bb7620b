package tables

const blockLen = 4096

// Blocks is a list that grows without copying what it holds. The zero Blocks is empty.
type Blocks[T any] struct {
	full [][]T
	last []T
}

// Add puts v at the end.
func (b *Blocks[T]) Add(v T) {
	if len(b.last) == blockLen {
		b.full, b.last = append(b.full, b.last), make([]T, 0, blockLen)
	}
	b.last = append(b.last, v)
}

// Len returns how many values were added.
func (b *Blocks[T]) Len() int { return len(b.full)*blockLen + len(b.last) }

// At returns the value at index i.
func (b *Blocks[T]) At(i int) *T {
	if i/blockLen == len(b.full) {
		return &b.last[i%blockLen]
	}
	return &b.full[i/blockLen][i%blockLen]
}
