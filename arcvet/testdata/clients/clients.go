// Package clients does not import the library itself.
package clients

import "github.com/swiftarc/swiftarc/arcvet/testdata/store"

func correct() {
	var s store.Store
	defer s.Close()
	p := store.New()
	s.Share(p)
	s.Put(p)
}

func wrong(s *store.Store) byte {
	s.Share(store.New()) // want `the result of store.New\(\) is owned`
	p := store.New()
	s.Put(p)
	p.Release() // want `already consumed by Put`

	q := store.New()
	outer := store.Wrap(q)
	outer.Release()

	r := store.New()
	bytes := store.Bytes(r)
	r.Release()
	return bytes[0] // want `bytes, borrowed at line \d+, is used after r was released`
}
