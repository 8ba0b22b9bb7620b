package mark

// Glanceable is the mark of a variant that holds Go pointers, and can tell what it
// holds without following them. A live capture reads no other such variant.
type Glanceable interface {
	// Glance gets a copy of the variant's words, which may be of different moments.
	Glance(words []uint64) Sight
}

// A Sight is what a variant's own words show.
type Sight uint8

const (
	OutOfSight       Sight = iota // it may hold references elsewhere
	HoldsNothing                  // it holds no references
	StartsWithStrong              // its first word is a strong handle, and its only reference
)
