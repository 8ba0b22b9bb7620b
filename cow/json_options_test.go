//go:build go1.27 && goexperiment.jsonv2

package cow_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/swiftarc/swiftarc/cow"
	"github.com/swiftarc/swiftarc/refs"
)

func TestTheDecodersOptionsReachTheElements(t *testing.T) {
	noLeaks(t)
	type numbers struct {
		Array cow.Array[any]
		Slice cow.ArraySlice[any]
		Map   cow.Dictionary[string, any]
		Set   cow.Set[any]
		Box   cow.Box[any]
	}
	var v struct {
		Direct numbers
		Nested cow.Box[numbers]
	}
	defer refs.Destroy(&v)
	all := strings.ReplaceAll(`{"Array":[#],"Slice":[#],"Map":{"k":#},"Set":[#],"Box":#}`, "#", "12345678901234567890123")
	text := `{"Direct":` + all + `,"Nested":` + all + "}\n"
	decoder := json.NewDecoder(strings.NewReader(text + `{"Nested":{"Array":[],"Other":1}}`))
	decoder.UseNumber()
	decoder.DisallowUnknownFields()
	require.NoError(t, decoder.Decode(&v))
	assert.Equal(t, text, encoded(t, v, true))
	assert.ErrorContains(t, decoder.Decode(&v), `unknown field "Other"`)
}
