package layout

// actorStorage is the room, after the header, for a default actor's job queue.
const actorStorage = 12 * wordSize

// A Class describes a class or an actor. As a [Type] it is a strong reference;
// [InstanceOf] lays out the object. Field and NonFrozen change it and return it.
type Class struct {
	name      string
	super     *Class
	fields    []member
	actor     bool
	nonFrozen bool
}

// NewClass starts a class that has no superclass and no fields yet.
func NewClass(name string) *Class { return &Class{name: printable(name)} }

// NewActor starts an actor, whose fields follow the storage for its job queue.
func NewActor(name string) *Class { return &Class{name: printable(name), actor: true} }

// Subclass starts a new class that inherits from c.
func (c *Class) Subclass(name string) *Class { return &Class{name: printable(name), super: c} }

// Field adds a stored property after those already there.
func (c *Class) Field(name string, t Type) *Class {
	c.fields = append(c.fields, member{name, t})
	return c
}

// NonFrozen makes c a class of a library built for evolution, as for
// [Struct.NonFrozen]. References to it stay fixed. Its instances, and those of
// its subclasses, do not.
func (c *Class) NonFrozen() *Class {
	c.nonFrozen = true
	return c
}

// String returns the class's name.
func (c *Class) String() string { return c.name }

func (c *Class) measure(w *walker) (*shape, error) {
	w.later("", func() (*shape, error) { return w.object(c) })
	return referenceWords(1), nil
}

// object measures an instance of c. A subclass carries on from its superclass's
// last byte.
func (w *walker) object(c *Class) (*shape, error) {
	if s := w.objects[c]; s != nil {
		return s, nil
	}
	base, err := w.inherited(c)
	if err != nil {
		return nil, err
	}
	s, err := w.layOut(base, c.fields, w.stored)
	if err != nil {
		return nil, err
	}
	s.record.emptyAtZero = true
	s.fixed = s.fixed && !c.nonFrozen
	w.objects[c] = s
	return s, nil
}

// inherited measures what comes before c's own fields.
func (w *walker) inherited(c *Class) (*shape, error) {
	switch {
	case c.actor:
		return plain(headerSize+actorStorage, maxAlignment), nil
	case c.super == nil:
		return plain(headerSize, wordSize), nil
	case c.super.actor:
		return nil, w.fail(ErrInvalid, "%s cannot inherit from the actor %s", c, c.super)
	}
	return w.within(".super", func() (*shape, error) { return w.object(c.super) })
}
