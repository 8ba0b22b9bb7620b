package existential_test

import (
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/swiftarc/swiftarc/existential"
	"github.com/swiftarc/swiftarc/internal/dev/swifttest"
	"github.com/swiftarc/swiftarc/refs"
	"github.com/stretchr/testify/require"
)

// BenchmarkExistential does the same work with containers, Go interfaces and, where
// swiftc is on PATH, Swift's any P (testdata/bench.swift). Each operation goes to the
// next of 1,024 elements, whose types alternate unless the row says otherwise.
func BenchmarkExistential(b *testing.B) {
	var swift string
	if swifttest.Available() {
		swift = swifttest.Build(b, "-O", "testdata/bench.swift")
	}
	for _, row := range []struct {
		work        string
		ours, plain func(*testing.B)
	}{
		{"call-inline", callContainers(newSmall), callInterfaces(plainSmall)},
		{"call-one-type-inline", callContainers(evens(newSmall)), callInterfaces(evens(plainSmall))},
		{"call-one-type-boxed", callContainers(evens(newLarge)), callInterfaces(evens(plainLarge))},
		{"call-boxed", callContainers(newLarge), callInterfaces(plainLarge)},
		{"call-handle-inline", callContainers(newHolder), callInterfaces(plainSmall)},
		{"with-inline", withContainers(newSmall), callInterfaces(plainSmall)},
		{"with-boxed", withContainers(newLarge), callInterfaces(plainLarge)},
		{"mutate-inline", mutateContainers(newSmall), callInterfaces(plainSmall)},
		{"mutate-boxed", mutateContainers(newLarge), callInterfaces(plainLarge)},
		{"store-handle-inline", storeContainers(newHolder), storeInterfaces(plainSmall)},
		{"call-class", callClasses, callInterfaces(plainPointer)},
		{"store-inline", storeContainers(newSmall), storeInterfaces(plainSmall)},
		{"store-boxed", storeContainers(newLarge), storeInterfaces(plainLarge)},
		{"copy-inline", copyContainers(newSmall), copyInterfaces(plainSmall)},
		{"copy-boxed", copyContainers(newLarge), copyInterfaces(plainLarge)},
		{"cast-inline", castContainers, castInterfaces},
	} {
		b.Run(row.work+"/swiftarc", row.ours)
		b.Run(row.work+"/go", row.plain)
		if swift != "" && !goOnly.MatchString(row.work) {
			b.Run(row.work+"/swift", func(b *testing.B) {
				total, err := strconv.ParseFloat(strings.TrimSpace(swifttest.Run(b, swift, row.work, strconv.Itoa(b.N))), 64)
				require.NoError(b, err)
				b.ReportMetric(total/float64(b.N), "ns/op") // by its own clock, without its start-up
			})
		}
	}
}

// goOnly matches the rows for costs that Swift's containers do not have.
var goOnly = regexp.MustCompile(`^with-|^mutate-|-handle-`)

const elements = 1024

type (
	measured interface{ measure() int }

	smallA struct{ a, b int }
	smallB struct{ a, b, c int }
	largeA struct{ a, b, c, d int }
	largeB struct{ a, b, c, d, e int }
)

func (v smallA) measure() int { return v.a + v.b }
func (v smallB) measure() int { return v.a + v.c }
func (v largeA) measure() int { return v.a + v.d }
func (v largeB) measure() int { return v.a + v.e }

func newSmall(i int) existential.Container[measured] {
	if i&1 == 0 {
		return existential.New[measured](&smallA{i, i})
	}
	return existential.New[measured](&smallB{i, i, i})
}

// A holder's handle stays zero, so that its rows time the container alone.
type holder struct {
	smallA
	_ refs.Strong[smallA]
}

func newHolder(i int) existential.Container[measured] {
	return existential.New[measured](&holder{smallA: smallA{i, i}})
}

func newLarge(i int) existential.Container[measured] {
	if i&1 == 0 {
		return existential.New[measured](&largeA{i, i, i, i})
	}
	return existential.New[measured](&largeB{i, i, i, i, i})
}

func newClass(i int) existential.Class[measured] {
	if i&1 == 0 {
		return existential.NewClass[measured](refs.New(smallA{i, i}))
	}
	return existential.NewClass[measured](refs.New(smallB{i, i, i}))
}

func plainSmall(i int) measured {
	if i&1 == 0 {
		return smallA{i, i}
	}
	return smallB{i, i, i}
}

func plainLarge(i int) measured {
	if i&1 == 0 {
		return largeA{i, i, i, i}
	}
	return largeB{i, i, i, i, i}
}

func plainPointer(i int) measured {
	if i&1 == 0 {
		return &smallA{i, i}
	}
	return &smallB{i, i, i}
}

// evens gives every element the same type, so that the processor predicts each call.
func evens[E any](element func(int) E) func(int) E { return func(i int) E { return element(2 * i) } }

// filled returns the elements to work on, and starts the clock.
func filled[E any](b *testing.B, element func(int) E) []E {
	all := make([]E, elements)
	for i := range all {
		all[i] = element(i)
	}
	b.Cleanup(func() { refs.Destroy(&all) })
	b.ReportAllocs()
	b.ResetTimer()
	return all
}

var sink int

func callContainers(element func(int) existential.Container[measured]) func(*testing.B) {
	return func(b *testing.B) { sink = sumContainers(filled(b, element), b.N) }
}

//go:noinline
func sumContainers(all []existential.Container[measured], n int) (sum int) {
	for i := range n {
		sum += all[i&(elements-1)].Get().measure()
	}
	return sum
}

func withContainers(element func(int) existential.Container[measured]) func(*testing.B) {
	return func(b *testing.B) {
		all := filled(b, element)
		for i := range b.N {
			all[i&(elements-1)].With(func(v measured) { sink += v.measure() })
		}
	}
}

func mutateContainers(element func(int) existential.Container[measured]) func(*testing.B) {
	return func(b *testing.B) {
		all := filled(b, element)
		for i := range b.N {
			all[i&(elements-1)].Mutate(func(v measured) { sink += v.measure() })
		}
	}
}

func callInterfaces(element func(int) measured) func(*testing.B) {
	return func(b *testing.B) { sink = sumInterfaces(filled(b, element), b.N) }
}

//go:noinline
func sumInterfaces(all []measured, n int) (sum int) {
	for i := range n {
		sum += all[i&(elements-1)].measure()
	}
	return sum
}

func callClasses(b *testing.B) {
	all, sum := filled(b, newClass), 0
	for i := range b.N {
		sum += all[i&(elements-1)].Get().measure()
	}
	sink = sum
}

func storeContainers(element func(int) existential.Container[measured]) func(*testing.B) {
	return func(b *testing.B) {
		all := filled(b, element)
		for i := range b.N {
			all[i&(elements-1)].Set(element(i))
		}
	}
}

func storeInterfaces(element func(int) measured) func(*testing.B) {
	return func(b *testing.B) {
		all := filled(b, element)
		for i := range b.N {
			all[i&(elements-1)] = element(i)
		}
	}
}

func copyContainers(element func(int) existential.Container[measured]) func(*testing.B) {
	return func(b *testing.B) {
		from, to := filled(b, element), filled(b, element)
		for i := range b.N {
			to[i&(elements-1)].Set(from[i&(elements-1)].Copy())
		}
	}
}

func copyInterfaces(element func(int) measured) func(*testing.B) {
	return func(b *testing.B) {
		from, to := filled(b, element), filled(b, element)
		for i := range b.N {
			to[i&(elements-1)] = from[i&(elements-1)]
		}
	}
}

func castContainers(b *testing.B) {
	all, sum := filled(b, newSmall), 0
	for i := range b.N {
		if v, ok := existential.As[smallA](all[i&(elements-1)]); ok {
			sum += v.a
		}
	}
	sink = sum
}

func castInterfaces(b *testing.B) {
	all, sum := filled(b, plainSmall), 0
	for i := range b.N {
		if v, ok := all[i&(elements-1)].(smallA); ok {
			sum += v.a
		}
	}
	sink = sum
}
