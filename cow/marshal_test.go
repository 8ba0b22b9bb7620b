package cow_test

import (
	"encoding/json"
	"encoding/xml"
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/swiftarc/swiftarc/cow"
	"github.com/swiftarc/swiftarc/lifecycle"
	"github.com/swiftarc/swiftarc/refs"
)

type record struct {
	Name   cow.String
	Part   cow.Substring
	Tags   cow.Array[cow.String]
	Raw    cow.Array[byte]
	Window cow.ArraySlice[int]
	Notes  cow.Dictionary[int, cow.String]
	Seen   cow.Set[int]
	Next   cow.Box[record] `json:",omitzero"`
}

type plainRecord struct {
	Name, Part string
	Tags       []string
	Raw        []byte
	Window     []int
	Notes      map[int]string
	Seen       []int
	Next       *plainRecord `json:",omitzero"`
}

const long = "a <long> & \"quoted\" text"

var (
	emptyRecord = plainRecord{Tags: []string{}, Raw: []byte{}, Window: []int{}, Notes: map[int]string{}, Seen: []int{}}
	fullRecord  = plainRecord{long, "long", []string{"é", long}, []byte{1, 255}, []int{2, 3}, map[int]string{10: "x", 2: long}, []int{-1, 2, 10}, nil}
)

func newRecord() record {
	name, numbers := cow.NewString(long), cow.NewArray(1, 2, 3)
	defer numbers.Release()
	part := name.Slice(3, 7)
	return record{
		Name: name.Take(), Part: part.Take(), Window: numbers.Slice(1, 3), Seen: cow.NewSet(10, -1, 2),
		Tags:  cow.NewArray(cow.NewString("é"), cow.NewString(long)),
		Raw:   cow.NewArray[byte](1, 255),
		Notes: cow.NewDictionary(map[int]cow.String{10: cow.NewString("x"), 2: cow.NewString(long)}),
	}
}

func TestValuesPrintAsGoValues(t *testing.T) {
	noLeaks(t)
	r := newRecord()
	defer refs.Destroy(&r)
	assert.Equal(t, fmt.Sprintf("%+v", fullRecord), fmt.Sprintf("%+v", r))
	assert.Equal(t, fmt.Sprint(emptyRecord), fmt.Sprint(record{}))
	box := cow.NewBox(7)
	defer box.Release()
	for _, format := range []string{"%v", "%s", "%q", "%x", "% X", "%#v", "%-30v|", "%.3s", "%04d"} {
		for _, pair := range [][2]any{{long, r.Name}, {"long", r.Part}, {fullRecord.Raw, r.Raw}, {fullRecord.Window, r.Window}, {7, box}} {
			assert.Equal(t, fmt.Sprintf(format, pair[0]), fmt.Sprintf(format, pair[1]), format)
		}
	}
}

func sprintSet[E comparable](members ...E) string {
	s := cow.NewSet(members...)
	defer s.Release()
	return fmt.Sprint(s)
}

func TestSetsPrintInOrder(t *testing.T) {
	assert.Equal(t, "[9 10]", sprintSet[uint](10, 9))
	assert.Equal(t, "[9.5 10]", sprintSet(10, 9.5))
	assert.Equal(t, "[a b]", sprintSet("b", "a"))
	assert.Equal(t, sprintSet[any](nil, 1, "1", [2]int{}), sprintSet[any]([2]int{}, "1", 1, nil))
}

func encoded(t *testing.T, value any, escapeHTML bool) string {
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(escapeHTML)
	require.NoError(t, encoder.Encode(value))
	return out.String()
}

func TestValuesMarshalAsGoValues(t *testing.T) {
	onBothPaths(t, func(t *testing.T) {
		r, want := newRecord(), fullRecord
		defer refs.Destroy(&r)
		r.Next.Store(record{})
		want.Next = &emptyRecord
		for _, escapeHTML := range []bool{true, false} {
			text := encoded(t, want, escapeHTML)
			assert.Equal(t, text, encoded(t, r, escapeHTML))

			decoded := newRecord() // whose contents must be released
			require.NoError(t, json.Unmarshal([]byte(text), &decoded))
			assert.Equal(t, text, encoded(t, decoded, escapeHTML))
			refs.Destroy(&decoded)
		}
	})
}

func TestNullEmptiesACollectionAndLeavesAString(t *testing.T) {
	noLeaks(t)
	r := newRecord()
	defer refs.Destroy(&r)
	r.Next.Store(newRecord())
	require.NoError(t, json.Unmarshal([]byte(`{"Name":null,"Tags":null,"Raw":null,"Window":null,"Notes":null,"Seen":null,"Next":null}`), &r))
	want := emptyRecord
	want.Name, want.Part = long, "long"
	assert.Equal(t, encoded(t, want, true), encoded(t, r, true))
	assert.Equal(t, "null\n", encoded(t, r.Next, true))
}

func TestBadJSONChangesNothingAndLeaksNothing(t *testing.T) {
	onBothPaths(t, func(t *testing.T) {
		r := newRecord()
		defer refs.Destroy(&r)
		for _, text := range []string{
			`{"Tags":["longer than fifteen bytes", 1, "and so is this one here"]}`,
			`{"Notes":{"1":"longer than fifteen bytes","2":[],"3":"and so is this one here"}}`,
			`{"Notes":{"one":"longer than fifteen bytes"}}`,
			`{"Next":{"Name":"longer than fifteen bytes","Next":{"Seen":["x"]}}}`,
			`{"Window":{}}`,
			`{"Name":1}`,
		} {
			var wrongType *json.UnmarshalTypeError
			assert.ErrorAs(t, json.Unmarshal([]byte(text), &r), &wrongType, text)
			assert.Equal(t, encoded(t, fullRecord, true), encoded(t, r, true))
		}
	})
}

func TestARepeatedKeyLeaksNothing(t *testing.T) {
	noLeaks(t)
	var d cow.Dictionary[string, cow.String]
	defer d.Release()
	require.NoError(t, json.Unmarshal([]byte(`{"k":"longer than fifteen bytes","k":"last"}`), &d))
	assert.Equal(t, "map[k:last]", fmt.Sprint(d))
}

func TestWhatJSONCannotHoldIsAnError(t *testing.T) {
	noLeaks(t)
	assert.ErrorIs(t, json.Unmarshal([]byte(`[1, []]`), new(cow.Set[any])), lifecycle.ErrBadArgument)
	assert.ErrorIs(t, json.Unmarshal([]byte(`[{}]`), new(cow.Array[probe])), lifecycle.ErrNotCopyable)
	a := cow.NewArray(math.Inf(1))
	defer a.Release()
	_, err := json.Marshal(a)
	assert.ErrorContains(t, err, "unsupported value")
}

func TestAStringIsTextInXML(t *testing.T) {
	noLeaks(t)
	type note struct{ Body cow.String }
	in := note{cow.NewString(long)}
	defer refs.Destroy(&in)
	text, err := xml.Marshal(in)
	require.NoError(t, err)
	var out note
	defer refs.Destroy(&out)
	require.NoError(t, xml.Unmarshal(text, &out))
	assert.Equal(t, long, out.Body.String())
}
