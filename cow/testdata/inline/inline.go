// Package inline uses an Array as a program would that imports nothing else.
package inline

import "github.com/swiftarc/swiftarc/cow"

func Sum(a *cow.Array[int]) int {
	a.Append(1)
	a.Store(0, 2)
	*a.Mutable(0) += a.Len()
	return a.Get(0)
}
