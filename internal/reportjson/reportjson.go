// Package reportjson writes package memgraph's answers as JSON for other
// languages: IDs as strings, since a float64 would round them, states and kinds
// by name, and empty lists as [].
package reportjson

import (
	"fmt"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/pkg/errors"

	"github.com/swiftarc/swiftarc/lifecycle"
)

var options = json.JoinOptions(
	json.Deterministic(true),
	jsontext.AllowInvalidUTF8(true),
	json.WithMarshalers(json.JoinMarshalers(
		byName[lifecycle.ID](), byName[lifecycle.State](), byName[lifecycle.RefKind](),
		byName[lifecycle.EventKind](), byName[lifecycle.Cause](),
	)),
)

func byName[T fmt.Stringer]() *json.Marshalers {
	return json.MarshalToFunc(func(out *jsontext.Encoder, v T) error {
		return out.WriteToken(jsontext.String(v.String()))
	})
}

// Indented returns v as JSON for people, with a final newline.
func Indented[T any](v T) ([]byte, error) {
	text, err := json.Marshal(v, options, jsontext.WithIndent("  "))
	return append(text, '\n'), errors.WithStack(err)
}

// ForScript returns v as JSON that cannot end an HTML script element.
func ForScript[T any](v T) ([]byte, error) {
	text, err := json.Marshal(v, options, jsontext.EscapeForHTML(true))
	return text, errors.WithStack(err)
}
