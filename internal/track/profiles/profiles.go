// Package profiles writes what package holders sums in the formats of runtime/pprof.
package profiles

import (
	"bufio"
	"fmt"
	"io"
	"reflect"
	"runtime/pprof"
	"unsafe"

	"github.com/swiftarc/swiftarc/internal/proc"
	"github.com/swiftarc/swiftarc/internal/track/holders"
)

// A Source is one profile, which is worked out when it is asked for.
type Source struct {
	name     string
	samples  func() []holders.Sample
	counts   string // what Sample.Count counts
	hasBytes bool
}

var (
	Objects = Source{name: "swiftarc", samples: holders.Objects, counts: "swiftarc"}
	Retains = Source{name: "swiftarc-retains", samples: holders.Retains, counts: "retains", hasBytes: true}
)

// Serve makes the new profile p ask s for its contents, as Go's own profiles do, and
// reports whether it could. The public way, Profile.Add, has no place for bytes, and
// takes a second stack for each object at several times the cost of tracking it.
func (s Source) Serve(p *pprof.Profile) bool {
	fields := reflect.ValueOf(p).Elem()
	count, write := fields.FieldByName("count"), fields.FieldByName("write")
	if proc.PureGo || !count.IsValid() || count.Type() != reflect.TypeOf(s.count) || !write.IsValid() || write.Type() != reflect.TypeOf(s.Write) {
		return false
	}
	// SAFETY: the fields have just those types, and nothing else has p yet.
	*(*func() int)(unsafe.Pointer(count.UnsafeAddr())) = s.count
	*(*func(io.Writer, int) error)(unsafe.Pointer(write.UnsafeAddr())) = s.Write
	return true
}

func (s Source) count() int { return total(s.samples()) }

func total(samples []holders.Sample) (n int) {
	for _, sample := range samples {
		n += sample.Count
	}
	return n
}

// Write is pprof.Profile.WriteTo: it writes pprof's own format if debug is 0, and else text.
func (s Source) Write(w io.Writer, debug int) error {
	if debug == 0 {
		return s.writeProto(w)
	}
	samples, text := s.samples(), bufio.NewWriter(w)
	fmt.Fprintf(text, "%s profile: total %d\n", s.name, total(samples))
	for _, sample := range samples {
		fmt.Fprintf(text, "%d @", sample.Count)
		for _, pc := range sample.Stack.PCs() {
			fmt.Fprintf(text, " %#x", pc)
		}
		if fmt.Fprintln(text); s.hasBytes {
			fmt.Fprintf(text, "# %v references to %q, %d bytes\n", sample.Kind, sample.Type, sample.Bytes)
		}
		for _, f := range sample.Stack.Frames() {
			fmt.Fprintf(text, "#\t%#x\t%s+%#x\t%s:%d\n", f.PC, f.Function, f.PC-f.Entry, f.File, f.Line)
		}
		fmt.Fprintln(text)
	}
	return text.Flush()
}
