package object

import (
	"unsafe"

	"github.com/swiftarc/swiftarc/internal/witness"
)

// A frame is a value that a teardown is part of the way through.
type frame struct {
	at   unsafe.Pointer
	plan *witness.Plan
	next int // the step to take next
	left int // how many values follow this one, or ownsObject
}

// ownsObject marks the frame of a payload, whose object is finished after it.
const ownsObject = -1

// frames is a stack whose top needs no allocation, and whose depth costs no copying.
type frames struct {
	depth int // in near; 0 only if the stack is empty
	near  [2 * segmentFrames]frame
	far   *segment
}

const segmentFrames = 7 // with its link, a segment fits an allocation of 240 bytes

type segment struct {
	frames [segmentFrames]frame
	below  *segment
}

func (s *frames) top() *frame { return &s.near[s.depth-1] }

func (s *frames) push(f frame) {
	if s.depth == len(s.near) {
		s.spill()
	}
	s.near[s.depth] = f
	s.depth++
}

func (s *frames) pop() {
	if s.depth--; s.depth == 0 && s.far != nil {
		s.depth = copy(s.near[:], s.far.frames[:])
		s.far = s.far.below
	}
}

func (s *frames) spill() {
	s.far = &segment{[segmentFrames]frame(s.near[:]), s.far}
	s.depth = copy(s.near[:], s.near[segmentFrames:])
}
