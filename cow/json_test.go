package cow_test

import (
	"encoding/json"
	"fmt"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/swiftarc/swiftarc/cow"
	"github.com/swiftarc/swiftarc/refs"
)

// An awkward has text S and lists L in each kind of place that package json fills.
type (
	awkward[S, L any] struct {
		inner[S, L]
		Shadowed L
		Tags     []S          `json:"labels,omitempty"`
		Pair     [2]S         `json:",omitzero"`
		ByNumber map[int]S    `json:",omitempty"`
		Lists    map[string]L `json:",omitempty"`
		Part     struct{ A, B []S }
		Kids     []awkward[S, L] `json:",omitempty"`
		Count    int             `json:",string"`
		Skipped  L               `json:"-"`
		Any      any
		Upper    shouted
		_        int
	}
	inner[S, L any] struct {
		Shadowed, Promoted L
		Name               S
	}

	// A shouted has its method only where it has an address.
	shouted string
)

func (s *shouted) MarshalText() ([]byte, error) { return []byte(strings.ToUpper(string(*s))), nil }

// expand makes each $ a text that is too long to lie in place.
func expand(text string) []byte {
	for i := 0; strings.Contains(text, "$"); i++ {
		text = strings.Replace(text, "$", fmt.Sprintf(`"more than fifteen bytes %d"`, i), 1)
	}
	return []byte(text)
}

// A list is a Go slice that is encoded as an Array is.
type list []string

func (l list) MarshalJSON() ([]byte, error) { return json.Marshal(append([]string{}, l...)) }

func TestJSONAgreesWithPlainGoAndLeaksNothing(t *testing.T) {
	onBothPaths(t, func(t *testing.T) {
		for _, text := range []string{
			`{}`,
			` { "labels" : [ $ , $ ] , "Count" : "7", "upper": "a", "unknown": [{"Name": 1e999}], "Any": {"a": [1]} } `,
			`{"labels":[$,$],"labels":[]}`,
			`{"labels":[$,$],"LABELS":[$]}`,
			`{"labels":[$],"l\u0061bels":null}`,
			`{"Pair":[$,$,$]}`,
			`{"Pair":[$,$],"Pair":[$]}`,
			`{"ByNumber":{"1":$,"1":$,"01":$,"2":$}}`,
			`{"ByNumber":{"1":$},"ByNumber":{"1":$,"2":$}}`,
			`{"ByNumber":{"1":$},"ByNumber":null,"ByNumber":{"2":$}}`,
			`{"Lists":{"k":[$],"k":[$,$]}}`,
			`{"Part":{"A":[$],"B":[$]},"Part":null,"Part":{"A":[]}}`,
			`{"Kids":[{"labels":[$]},{"Name":$}],"Kids":[]}`,
			`{"Kids":[{"Kids":[{"Promoted":[$],"Promoted":[$]}]},null]}`,
			`{"Shadowed":[$],"Promoted":[$],"Name":$,"Name":$,"Name":null,"Skipped":[$],"-":[$]}`,
			`{"labels":[$],"Count":7}`,
			`{"Lists":{"a":[$],"b":[$,1]}}`,
			`{"ByNumber":{"1":$,"x":$}}`,
			`{"Name":$,"Part":[]}`,
			`{"Name":$,"Kids":{}}`,
			`{"Name":$,"Kids":[{"Name":$,"Lists":3}]}`,
			`[]`, `{"Name":$`, ``,
		} {
			var want awkward[string, list]
			var got cow.Box[awkward[cow.String, cow.Array[cow.String]]]
			wantErr, err := json.Unmarshal(expand(text), &want), got.UnmarshalJSON(expand(text))
			if assert.IsType(t, wantErr, unwrapped(err), text) && err == nil {
				assert.Equal(t, encoded(t, &want, true), encoded(t, got, true), text)
			}
			got.Release()
		}
	})
}

func unwrapped(err error) error {
	if wrapper, ok := err.(interface{ Unwrap() error }); ok && strings.HasPrefix(err.Error(), "key ") {
		return wrapper.Unwrap()
	}
	return err
}

type (
	pointers struct {
		*Extra
		Text *cow.String `json:",omitempty"`
		More *struct {
			Name cow.String
			Tags []cow.String
		} `json:",omitzero"`
		Self *pointers `json:",omitempty"`
	}
	Extra struct{ List cow.Array[cow.String] }
)

func TestJSONBehindPointers(t *testing.T) {
	onBothPaths(t, func(t *testing.T) {
		var b cow.Box[pointers]
		defer b.Release()
		bad := `{"List":[$],"Text":$,"More":{"Name":$,"Tags":[$]},"Self":{"List":[$],"Text":1}}`
		var wrong *json.UnmarshalTypeError
		require.ErrorAs(t, json.Unmarshal(expand(bad), &b), &wrong)
		assert.Equal(t, "Self.Text", wrong.Field)

		require.NoError(t, json.Unmarshal(expand(`{"Text":$,"Text":null,"More":{"Name":$},"More":null,"List":["a"]}`), &b))
		defer b.Get().List.Release()
		assert.Equal(t, `{"List":["a"]}`+"\n", encoded(t, b, true))

		b.Mutable().Self = b.Mutable()
		_, err := json.Marshal(b)
		assert.ErrorContains(t, err, "cycle")
	})
}

type chain struct {
	Box   cow.Box[chain]                `json:",omitzero"`
	Array cow.Array[chain]              `json:",omitzero"`
	Map   cow.Dictionary[string, chain] `json:",omitzero"`
	Seen  *witnessText                  `json:",omitempty"`
}

// A witnessText notes how many collections' methods are under way when it is reached.
// Each of them scans all the text inside it.
type witnessText struct{}

var methodsUnderWay int

func countMethods() {
	stack := make([]byte, 1<<20)
	text := string(stack[:runtime.Stack(stack, false)])
	methodsUnderWay = strings.Count(text, "/cow.decodeAll(") + strings.Count(text, "/cow.encode(")
}

func (witnessText) MarshalText() ([]byte, error) { countMethods(); return []byte("x"), nil }
func (*witnessText) UnmarshalText([]byte) error  { countMethods(); return nil }

func nested(levels int) string {
	return strings.Repeat(`{"Box":{"Array":[{"Map":{"k":`, levels) + `{"Seen":"x"}` + strings.Repeat(`}}]}}`, levels)
}

func TestNestedCollectionsAreScannedOnce(t *testing.T) {
	noLeaks(t)
	var c chain
	defer refs.Destroy(&c)
	require.NoError(t, json.Unmarshal([]byte(nested(2)), &c))
	assert.Equal(t, 1, methodsUnderWay)
	methodsUnderWay = 0
	assert.Equal(t, nested(2)+"\n", encoded(t, c, true))
	assert.Equal(t, 1, methodsUnderWay)
}

func TestJSONAtAndPastItsDepthLimit(t *testing.T) {
	noLeaks(t)
	var b cow.Box[chain]
	defer b.Release()
	require.NoError(t, b.UnmarshalJSON([]byte(nested(1999))))
	assert.Equal(t, nested(1999)+"\n", encoded(t, b, true))
	assert.ErrorContains(t, b.UnmarshalJSON([]byte(nested(2000))), "max depth")
}

func BenchmarkNestedJSON(b *testing.B) {
	for _, levels := range []int{100, 1000} {
		text := []byte(strings.Replace(nested(levels), `"Seen":"x"`, "", 1))
		b.Run(fmt.Sprint(len(text), "-bytes"), func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				var c chain
				require.NoError(b, json.Unmarshal(text, &c))
				_, err := json.Marshal(c)
				refs.Destroy(&c)
				require.NoError(b, err)
			}
		})
	}
}

// A csv is a list that is written as one string.
type csv struct{ cow.Array[string] }

func (c *csv) UnmarshalJSON(text []byte) error {
	var joined string
	err := json.Unmarshal(text, &joined)
	for part := range strings.SplitSeq(joined, ",") {
		c.Append(part)
	}
	return err
}

// From Go 1.27 package json prefers a method UnmarshalJSONFrom, even a promoted one.
func TestATypeThatEmbedsACollectionKeepsItsOwnUnmarshalJSON(t *testing.T) {
	noLeaks(t)
	var list csv
	defer list.Release()
	require.NoError(t, json.Unmarshal([]byte(`"a,b"`), &list))
	assert.Equal(t, 2, list.Len())
}
