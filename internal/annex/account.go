package annex

import (
	"iter"

	"github.com/swiftarc/swiftarc/lifecycle"
)

// An Account counts the references of one kind to one object that are held as
// integer tokens.
//
// A token can be copied freely, so nothing about it says whether it owns a reference.
// The account does: releasing more than tokens hold is refused before it takes another
// owner's reference, and leak reports can say what C still holds.
type Account struct {
	ID   lifecycle.ID
	Kind lifecycle.RefKind // Strong, Weak or Unowned
}

// Add records n more references.
func (a Account) Add(n int) {
	edit(a.ID, func(e entry) entry { e.tokens[a.Kind-1] += n; return e })
}

// Take removes n references, if there are that many. It returns how many there were.
func (a Account) Take(n int) (held int) {
	edit(a.ID, func(e entry) entry {
		if held = e.tokens[a.Kind-1]; held >= n {
			e.tokens[a.Kind-1] -= n
		}
		return e
	})
	return held
}

// Held returns the number of references.
func (a Account) Held() int { return read(a.ID).tokens[a.Kind-1] }

// Accounts yields each account that holds references, in no order.
func Accounts() iter.Seq2[Account, int] {
	return func(yield func(Account, int) bool) {
		for id, e := range all() {
			for i, held := range e.tokens {
				if held > 0 && !yield(Account{id, lifecycle.RefKind(i + 1)}, held) {
					return
				}
			}
		}
	}
}
