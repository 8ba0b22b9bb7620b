package cow_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/swiftarc/swiftarc/cow"
	"github.com/swiftarc/swiftarc/internal/dev/swifttest"
	"github.com/swiftarc/swiftarc/refs"
)

const benchLen = 4096

// A workbench holds the same numbers as a slice and as an Array.
type workbench struct {
	slice []int
	array cow.Array[int]
	order []int // every index, shuffled
	sum   int
}

var unsharedWork = []struct {
	name         string
	slice, array func(*workbench)
}{
	{"Append", func(w *workbench) {
		w.slice = w.slice[:0]
		for i := range benchLen {
			w.slice = append(w.slice, i)
		}
	}, func(w *workbench) {
		w.array.Reset()
		for i := range benchLen {
			w.array.Append(i)
		}
	}},
	{"AppendGrowing", func(w *workbench) {
		w.slice = nil
		for i := range benchLen {
			w.slice = append(w.slice, i)
		}
	}, func(w *workbench) {
		w.array.Release()
		for i := range benchLen {
			w.array.Append(i)
		}
	}},
	{"Get", func(w *workbench) {
		sum := 0
		for _, i := range w.order {
			sum += w.slice[i]
		}
		w.sum = sum
	}, func(w *workbench) {
		sum := 0
		for _, i := range w.order {
			sum += w.array.Get(i)
		}
		w.sum = sum
	}},
	{"GetInOrder", sumSlice, func(w *workbench) {
		sum := 0
		for i := range w.array.Len() {
			sum += w.array.Get(i)
		}
		w.sum = sum
	}},
	{"View", sumSlice, func(w *workbench) {
		sum, view := 0, w.array.View()
		for i := range view {
			sum += view[i]
		}
		w.sum = sum
	}},
	{"Store", func(w *workbench) {
		for _, i := range w.order {
			w.slice[i] = i
		}
	}, func(w *workbench) {
		for _, i := range w.order {
			w.array.Store(i, i)
		}
	}},
}

func sumSlice(w *workbench) {
	sum := 0
	for i := range w.slice {
		sum += w.slice[i]
	}
	w.sum = sum
}

// BenchmarkUnshared gives the time per element of a Go slice, an Array and, if swiftc
// is on PATH, Swift's Array under -O. They take turns, and each keeps its best round.
func BenchmarkUnshared(b *testing.B) {
	const passes = 100
	var swift string
	if swifttest.Available() {
		swift = swifttest.Build(b, "-O", "testdata/bench.swift")
	}
	for _, work := range unsharedWork {
		b.Run(work.name, func(b *testing.B) {
			w := &workbench{order: rand.New(rand.NewPCG(1, 2)).Perm(benchLen)}
			w.slice, w.array = slices.Clone(w.order), cow.NewArray(w.order...)
			defer w.array.Release()
			round := func(pass func(*workbench)) float64 {
				start := time.Now()
				for range passes {
					pass(w)
				}
				return float64(time.Since(start)) / (passes * benchLen)
			}
			slice, array := math.Inf(1), math.Inf(1)
			for b.Loop() {
				slice, array = min(slice, round(work.slice)), min(array, round(work.array))
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(slice, "slice-ns")
			b.ReportMetric(array, "cow-ns")
			b.ReportMetric(array/slice, "cow/slice")
			if swift != "" {
				best := math.Inf(1)
				for range 20 {
					out := swifttest.Run(b, swift, work.name, strconv.Itoa(benchLen), strconv.Itoa(passes))
					ns, err := strconv.ParseFloat(strings.TrimSpace(out), 64)
					require.NoError(b, err)
					best = min(best, ns/(passes*benchLen))
				}
				b.ReportMetric(best, "swift-ns")
			}
		})
	}
}

func BenchmarkCopyAndRelease(b *testing.B) {
	a := cow.NewArray(make([]int, benchLen)...)
	defer a.Release()
	for b.Loop() {
		c := a.Copy()
		c.Release()
	}
}

func BenchmarkStoreHandle(b *testing.B) {
	h := refs.New(0)
	defer h.Release()
	a := cow.NewArray(h.Retain())
	defer a.Release()
	b.ReportAllocs()
	for b.Loop() {
		a.Store(0, h.Retain())
	}
}

func BenchmarkDictionary(b *testing.B) {
	b.Run("map", func(b *testing.B) {
		m := map[int]int{}
		for i := 0; b.Loop(); i++ {
			m[i%benchLen]++
		}
	})
	b.Run("cow", func(b *testing.B) {
		var d cow.Dictionary[int, int]
		defer d.Release()
		for i := 0; b.Loop(); i++ {
			*d.Mutable(i % benchLen)++
		}
	})
}

func BenchmarkSmallString(b *testing.B) {
	b.ReportAllocs()
	for b.Loop() {
		s := cow.NewString("fifteen")
		s.Append(" bytes..")
		s.Release()
	}
}
