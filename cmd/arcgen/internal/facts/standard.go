package facts

import (
	"go/types"
	"slices"
	"strings"

	"github.com/swiftarc/swiftarc/internal/model"
)

// A trait is something that is known of a function which knows nothing of references.
type trait uint8

const (
	reads    trait = 1 << iota // it keeps no operand, and any element that it returns is borrowed
	permutes                   // it only reorders the elements of a slice
	calls                      // it keeps no func or interface argument after it returns
	once                       // it calls its func argument exactly once, later
	clones                     // its result shares no memory with its operands
	resizes                    // it returns its first argument, a slice, longer or shorter
	stores                     // it keeps its arguments in its receiver
)

// standard is keyed by package.Function or package.Type.Method.
var standard = func() map[string]trait {
	table := map[string]trait{}
	for traits, names := range map[trait]string{
		reads | calls: `slices.All slices.Backward slices.Values slices.BinarySearchFunc slices.CompareFunc
			slices.ContainsFunc slices.EqualFunc slices.IndexFunc slices.IsSortedFunc slices.MaxFunc slices.MinFunc
			maps.All maps.Keys maps.Values maps.EqualFunc`,
		permutes | calls: `slices.Reverse slices.SortFunc slices.SortStableFunc`,
		reads | clones:   `slices.Clone maps.Clone bytes.Clone`,
		clones:           `slices.Concat slices.Collect slices.Sorted bytes.Join bytes.Repeat io.ReadAll`,
		calls: `sync.Once.Do sync.Map.Range testing.AllocsPerRun testing.Benchmark testing.T.Run testing.B.Run
			testing.B.RunParallel testing/synctest.Test path/filepath.Walk path/filepath.WalkDir io/fs.WalkDir
			encoding/json.Marshal encoding/json.MarshalIndent encoding/json.Encoder.Encode runtime.KeepAlive
			runtime/pprof.Do math/rand.Shuffle math/rand/v2.Shuffle math/rand.Rand.Shuffle math/rand/v2.Rand.Shuffle
			reflect.DeepEqual reflect.TypeOf maps.DeleteFunc`,
		stores: `sync.Pool.Put sync.Map.Store sync.Map.Swap sync.Map.LoadOrStore sync.Map.CompareAndSwap
			sync/atomic.Pointer.Store sync/atomic.Pointer.Swap sync/atomic.Pointer.CompareAndSwap
			sync/atomic.Value.Store sync/atomic.Value.Swap sync/atomic.Value.CompareAndSwap
			container/list.List.PushBack container/list.List.PushFront
			container/list.List.InsertAfter container/list.List.InsertBefore`,
		resizes: `slices.Clip slices.Delete slices.DeleteFunc slices.Grow slices.Insert`,
		once:    `sync.WaitGroup.Go testing.common.Cleanup testing.TB.Cleanup golang.org/x/sync/errgroup.Group.Go`,
	} {
		for name := range strings.FieldsSeq(names) {
			table[name] |= traits
		}
	}
	return table
}()

// computes lists the packages whose functions keep no func and take no lock.
var computes = []string{"bytes", "cmp", "encoding/binary", "hash/crc32", "maps", "math", "math/bits",
	"slices", "sort", "strconv", "strings", "unicode", "unicode/utf8"}

// qualified returns the key of fn in the table, or "" for nil.
func qualified(fn *types.Func) string {
	if fn == nil || fn.Pkg() == nil {
		return ""
	}
	name := fn.Name()
	if recv := fn.Signature().Recv(); recv != nil {
		t := recv.Type()
		if pointer, ok := t.(*types.Pointer); ok {
			t = pointer.Elem()
		}
		if named, ok := types.Unalias(t).(*types.Named); ok {
			name = named.Obj().Name() + "." + name
		}
	}
	return fn.Pkg().Path() + "." + name
}

func onlyComputes(fn *types.Func) bool {
	return fn != nil && fn.Pkg() != nil && slices.Contains(computes, fn.Pkg().Path())
}

// isForeign reports whether fn is of a package that cannot know about references.
func (p *Program) isForeign(fn *types.Func) bool {
	if fn == nil || fn.Pkg() == nil {
		return false
	}
	uses, known := p.uses[fn.Pkg()]
	if !known {
		uses = model.Uses(fn.Pkg())
		p.uses[fn.Pkg()] = uses
	}
	return !uses
}

// Trust says that a package follows the rule of ownership even if it does not import the
// library, as one with generic source files may not.
func (p *Program) Trust(pkg *types.Package) { p.uses[pkg] = true }

// IsStandard reports whether pkg is in Go's standard library.
func (p *Program) IsStandard(pkg *types.Package) bool {
	first, _, _ := strings.Cut(pkg.Path(), "/")
	return !strings.Contains(first, ".") && !p.uses[pkg] && !model.Uses(pkg)
}
