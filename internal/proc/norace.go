//go:build !race

package proc

// These stand in for those of race.go.
const (
	Race     = false
	RaceOnly = 0
)

func RaceRead(*byte)     {}
func RaceWrite(*byte)    {}
func Unordered(f func()) { f() }
