package object

import (
	"errors"
	"fmt"

	"github.com/swiftarc/swiftarc/internal/annex"
	"github.com/swiftarc/swiftarc/internal/heap"
	"github.com/swiftarc/swiftarc/internal/step"
	"github.com/swiftarc/swiftarc/lifecycle"
)

// A Token is a strong, weak or unowned reference as a plain integer, for code that
// cannot hold a handle. All tokens of one kind for one object are equal, and the
// runtime counts how many references they hold between them.
//
// Any integer is safe to use as a Token: the methods return a [*lifecycle.Fault],
// and never panic unless a Deinit does. No later object ever has the same token, and
// no token is an address, so one may pass through a C void *.
type Token uint64

// A token is the ID plus the kind, multiplied by an odd number. That can be undone,
// and scatters the valid tokens, so that a small, truncated or mistyped integer is
// all but certain to be none of them.
const (
	scatter = 0x9e3779b97f4a7c15
	gather  = 0xf1de83e19937733d // scatter * gather == 1, modulo 2^64
)

func tokenFor(id heap.Handle, kind lifecycle.RefKind) Token {
	t := Token(uint64(id)|uint64(kind)) * scatter
	if top := t >> 56; top == 0 || top == 0xff {
		t = Token(uint64(id)|uint64(kind)|displaced) * scatter
	}
	return t
}

// displaced is the tag bit that no kind uses. It is set in the few tokens that would
// otherwise look like addresses, and takes their top byte to about 0x78. So Go's collector
// passes over any token that it finds in a pointer variable.
const displaced = 4

// A holding is a token that has been checked.
type holding struct {
	instance
	kind lifecycle.RefKind
}

func (h holding) account() annex.Account {
	return annex.Account{ID: lifecycle.ID(h.id), Kind: h.kind}
}

// decode checks that t is a token of an object that is or was in the heap.
func (t Token) decode(op string) (holding, error) {
	plain := heap.Handle(t * gather)
	id, kind := plain&^heap.Tags, lifecycle.RefKind(plain&heap.Tags&^displaced)
	if kind < lifecycle.Strong || t != tokenFor(id, kind) || heap.Find(id) == nil || typeAt(id) == nil {
		detail := fmt.Sprintf("%#x was not issued by this runtime", uint64(t))
		if t == 0 {
			detail = "the token is zero"
		}
		return holding{}, lifecycle.NewFault(lifecycle.Fault{Kind: lifecycle.ErrBadToken, Op: op, Detail: detail})
	}
	return holding{find(id), kind}, nil
}

// open is decode for a token that may still be used. A strong one may be
// unretained; the other kinds exist only while they hold a reference.
func (t Token) open(op string, n int) (holding, error) {
	step.On(op, heap.Handle(0))
	h, err := t.decode(op)
	switch {
	case err != nil:
		return h, err
	case n < 1:
		return h, typeAt(h.id).fault(op, lifecycle.ErrBadArgument, fmt.Sprintf("the number of references is %d: want at least 1", n))
	case h.kind == lifecycle.Strong && h.isClosed() && h.account().Held() > 0:
		return h, strongFault(op, h.id, lifecycle.ErrStale)
	case h.kind == lifecycle.Strong && h.isClosed(), h.kind != lifecycle.Strong && h.account().Held() == 0:
		return h, fault(op, h.id, lifecycle.ErrStale)
	}
	return h, nil
}

// PassUnretained returns a strong token that holds no reference, and so is good for
// as long as something else keeps the object Live. The zero Strong gives 0.
func (s Strong) PassUnretained() Token {
	if s.strong == 0 {
		return 0
	}
	return tokenFor(mustOpen("PassUnretained", s.strong).id, lifecycle.Strong)
}

// PassRetained returns a strong token that holds a new reference, which
// [Token.TakeRetained] or [Token.Release] must balance. The zero Strong gives 0.
func (s Strong) PassRetained() Token {
	if s.strong == 0 {
		return 0
	}
	step.On("PassRetained", s.strong)
	o := mustOpen("PassRetained", s.strong)
	if err := o.retain(); err != nil {
		panic(fault("PassRetained", s.strong, err))
	}
	return holding{o, lifecycle.Strong}.hold(1)
}

// hold books n references that have just been counted.
func (h holding) hold(n int) Token {
	h.account().Add(n)
	h.note(lifecycle.Retained, h.kind, h.here())
	return tokenFor(h.id, h.kind)
}

// unhold takes n references off the books, for the caller to release or keep.
func (h holding) unhold(op string, n int) error {
	if held := h.account().Take(n); held < n {
		f := fault(op, h.id, lifecycle.ErrOverRelease)
		f.Detail = fmt.Sprintf("its tokens hold %d %s references, not %d; a token that was passed unretained holds none", held, h.kind, n)
		return f
	}
	return nil
}

// TakeUnretained returns a new strong reference, and leaves what the token holds
// alone. It works for each kind of token while the object is Live.
//
// A strong token works during the object's teardown too, as when Deinit closes a C handle
// that calls back. The result must then be released before the teardown ends.
func (t Token) TakeUnretained() (Strong, error) {
	const op = "Token.TakeUnretained"
	h, err := t.open(op, 1)
	if err != nil {
		return Strong{}, err
	}
	if h.kind == lifecycle.Strong {
		err = h.acquireEvenInDeinit()
	} else {
		err = h.acquire(1)
	}
	if err != nil {
		h.loadFailed(h.loadsAs())
		return Strong{}, fault(op, h.id, err)
	}
	return Strong{strong: h.loaded(h.loadsAs())}, nil
}

// TakeRetained moves one reference out of a strong token.
func (t Token) TakeRetained() (Strong, error) {
	const op = "Token.TakeRetained"
	h, err := t.open(op, 1)
	if err != nil {
		return Strong{}, err
	}
	if h.kind != lifecycle.Strong {
		return Strong{}, typeAt(h.id).fault(op, lifecycle.ErrBadArgument, fmt.Sprintf("the token is %s, not strong", h.kind))
	}
	if err := h.unhold(op, 1); err != nil {
		return Strong{}, err
	}
	return Strong{strong: h.ticket(lifecycle.Strong, h.here())}, nil
}

// Retain adds n references of the token's kind. A strong token's object must be Live.
func (t Token) Retain(n int) error {
	const op = "Token.Retain"
	h, err := t.open(op, n)
	if err != nil {
		return err
	}
	switch h.kind {
	case lifecycle.Strong:
		err = h.acquire(n)
	case lifecycle.Unowned:
		err = h.retainUnowned(n)
	case lifecycle.Weak:
		err = h.findTable().RetainWeak(n)
	}
	if err != nil {
		return fault(op, h.id, err)
	}
	h.hold(n)
	return nil
}

// Release gives up n of the references that the token holds. Like [Strong.Close],
// it returns the errors of the Deinit methods that it causes to run.
func (t Token) Release(n int) error {
	const op = "Token.Release"
	h, err := t.open(op, n)
	if err == nil {
		err = h.unhold(op, n)
	} else if errors.Is(err, lifecycle.ErrEscaped) && h.unhold(op, n) == nil {
		annex.EndEscape(lifecycle.ID(h.id), n)
	}
	if err != nil {
		return err
	}
	var last bool
	switch at := h.here(); h.kind {
	case lifecycle.Strong:
		if last, err = h.release(n); err == nil {
			h.note(lifecycle.Released, lifecycle.Strong, at)
		}
	case lifecycle.Unowned:
		err = h.dropUnowned(n, at)
	case lifecycle.Weak:
		err = h.dropWeak(n, at)
	}
	if err != nil {
		return fault(op, h.id, err)
	}
	if last {
		return h.tearDown(true)
	}
	return nil
}

// Weak returns a weak token that holds a new reference. The object must be Live.
func (t Token) Weak() (Token, error) {
	return t.derive("Token.Weak", lifecycle.Weak, instance.retainWeak)
}

// Unowned returns an unowned token that holds a new reference. The object must
// have its storage.
func (t Token) Unowned() (Token, error) {
	return t.derive("Token.Unowned", lifecycle.Unowned, instance.retainUnowned)
}

func (t Token) derive(op string, kind lifecycle.RefKind, retain func(instance, int) error) (Token, error) {
	h, err := t.open(op, 1)
	if err != nil {
		return 0, err
	}
	if err := retain(h.instance, 1); err != nil {
		return 0, fault(op, h.id, err)
	}
	return holding{h.instance, kind}.hold(1), nil
}

// ID returns the identity of the object, in whatever state, for [Inspect]. It fails
// only for an integer that cannot be a token.
func (t Token) ID() (lifecycle.ID, error) {
	h, err := t.decode("Token.ID")
	return lifecycle.ID(h.id), err
}

// Kind returns the kind of reference, or 0 for an integer that cannot be a token.
func (t Token) Kind() lifecycle.RefKind {
	h, _ := t.decode("Token.Kind")
	return h.kind
}
