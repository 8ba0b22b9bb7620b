//go:build purego

package proc

// CurrentLabel returns the zero Label: Go has no public way to read the calling
// goroutine's labels.
func CurrentLabel() Label { return Label{} }

// PureGo reports whether the purego build tag is set.
const PureGo = true
