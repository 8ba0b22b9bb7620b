package fixes

import "github.com/swiftarc/swiftarc/refs"

func trailingComments() {
	a := refs.New(node{}) // want `never released`
	b := refs.New(node{}) /* want `never released`
	 */
	a.Get().value = b.Get().value
}

func readByALiteral() refs.Strong[node] {
	h := refs.New(node{})
	defer h.Release()
	defer func() { h.Get() }()
	return h // want `returned, and then released`
}

// A directive like goyacc's has no column.
func afterALineDirective(err error) error {
//line layout.go:22
	a := refs.New(node{}) // want `never released`
	b := refs.New(node{value: a.Get().value})
	if err != nil {
		return err // want `before this return`
	}
	return b.Close()
}
