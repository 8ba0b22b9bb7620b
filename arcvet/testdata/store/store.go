// Package store is imported by package clients, which knows it only by its facts.
package store

import "github.com/swiftarc/swiftarc/refs"

type Page struct{ bytes [64]byte }

type Store struct{ pages []refs.Strong[Page] } // want Store:`is torn down by Close`

func (s *Store) Put(p refs.Strong[Page]) { s.pages = append(s.pages, p) } // want Put:`fills input 0.pages, consumes input 1`

func (s *Store) Share(p refs.Strong[Page]) { s.Put(p.Retain()) } // want Share:`^fills input 0.pages$`

func (s *Store) Close() { refs.Destroy(s) } // want Close:`empties input 0.pages`

func New() refs.Strong[Page] { return refs.New(Page{}) } // want New:`follows the rule`

func Bytes(p refs.Strong[Page]) []byte { return p.Get().bytes[:] } // want Bytes:`result 0 is a view`

func Wrap[T any](v T) refs.Strong[T] { return refs.New(v) } // want Wrap:`consumes input 0`
