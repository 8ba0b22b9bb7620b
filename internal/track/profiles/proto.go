package profiles

import (
	"compress/gzip"
	"encoding/binary"
	"io"
	"runtime"
	"time"

	"github.com/swiftarc/swiftarc/internal/tables"
)

// This file writes pprof's format, a gzipped protocol buffer. Go's own writer is not
// exported, and pprof's would add a module to every program that imports memgraph. The
// tests read the result with pprof's reader.

// The numbers of the fields in pprof's profile.proto.
const (
	profileSampleType, profileSample, profileMapping, profileLocation, profileFunction = 1, 2, 3, 4, 5
	profileString, profileTime, profilePeriodType, profilePeriod, profileDefaultType   = 6, 9, 11, 12, 14

	idField                                           = 1 // of a mapping, a location or a function
	valueType, valueUnit                              = 1, 2
	sampleLocation, sampleValue, sampleLabel          = 1, 2, 3
	labelKey, labelText                               = 1, 2
	hasFunctions, hasFiles, hasLines, hasInlineFrames = 7, 8, 9, 10
	locationMapping, locationAddress, locationLine    = 2, 3, 4
	lineFunction, lineNumber                          = 1, 2
	functionName, functionSystemName, functionFile    = 2, 3, 4
)

// A message is the fields of a protocol buffer so far.
type message []byte

func (m message) number(field int, n uint64) message {
	return binary.AppendUvarint(binary.AppendUvarint(m, uint64(field)<<3), n)
}

// bytes adds a string or another message.
func (m message) bytes(field int, content []byte) message {
	const lengthFollows = 2
	m = binary.AppendUvarint(m, uint64(field)<<3|lengthFollows)
	return append(binary.AppendUvarint(m, uint64(len(content))), content...)
}

// An encoder numbers strings, locations and functions as it meets them.
type encoder struct {
	strings   tables.Table[string]
	locations tables.Table[location]
	functions tables.Table[function]
}

type location struct {
	pc       uintptr // an inlined call has one of its own
	line     int
	function uint64
}

type function struct{ name, file uint64 }

func (e *encoder) text(s string) uint64 { return uint64(e.strings.Index(s)) }

func (e *encoder) valueType(name, unit string) message {
	return message{}.number(valueType, e.text(name)).number(valueUnit, e.text(unit))
}

func (e *encoder) label(key, text string) message {
	return message{}.number(labelKey, e.text(key)).number(labelText, e.text(text))
}

// locationID counts from 1, as functions' IDs do.
func (e *encoder) locationID(f runtime.Frame) uint64 {
	in := 1 + uint64(e.functions.Index(function{e.text(f.Function), e.text(f.File)}))
	return 1 + uint64(e.locations.Index(location{f.PC, f.Line, in}))
}

// inLibrary stands for a stack that has no call of the user's.
var inLibrary = []runtime.Frame{{Function: "(C or a goroutine of the library)"}}

func (s Source) writeProto(w io.Writer) error {
	var e encoder
	e.text("") // which must come first
	counts := e.valueType(s.counts, "count")
	p := message{}.bytes(profileSampleType, counts).number(profileDefaultType, e.text(s.counts))
	if s.hasBytes {
		p = p.bytes(profileSampleType, e.valueType("space", "bytes"))
	}
	p = p.bytes(profilePeriodType, counts).number(profilePeriod, 1).number(profileTime, uint64(time.Now().UnixNano()))

	for _, each := range s.samples() {
		sample := message{}.number(sampleValue, uint64(each.Count)).bytes(sampleLabel, e.label("type", each.Type))
		if s.hasBytes {
			sample = sample.number(sampleValue, uint64(each.Bytes)).bytes(sampleLabel, e.label("kind", each.Kind.String()))
		}
		frames := each.Stack.Frames()
		if len(frames) == 0 {
			frames = inLibrary
		}
		for _, f := range frames {
			sample = sample.number(sampleLocation, e.locationID(f))
		}
		p = p.bytes(profileSample, sample)
	}

	compressed := gzip.NewWriter(w)
	if _, err := compressed.Write(e.appendTables(p)); err != nil {
		return err
	}
	return compressed.Close()
}

func (e *encoder) appendTables(p message) message {
	// The one mapping tells pprof that it need not look for the program's binary.
	const mapping = 1
	p = p.bytes(profileMapping, message{}.number(idField, mapping).
		number(hasFunctions, 1).number(hasFiles, 1).number(hasLines, 1).number(hasInlineFrames, 1))
	for i, l := range e.locations.Values {
		line := message{}.number(lineFunction, l.function).number(lineNumber, uint64(l.line))
		p = p.bytes(profileLocation, message{}.number(idField, uint64(i+1)).
			number(locationMapping, mapping).number(locationAddress, uint64(l.pc)).bytes(locationLine, line))
	}
	for i, f := range e.functions.Values {
		p = p.bytes(profileFunction, message{}.number(idField, uint64(i+1)).
			number(functionName, f.name).number(functionSystemName, f.name).number(functionFile, f.file))
	}
	for _, s := range e.strings.Values {
		p = p.bytes(profileString, []byte(s))
	}
	return p
}
