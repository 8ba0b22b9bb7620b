package layout

import (
	"strconv"
	"strings"
	"unicode/utf8"
)

// maxSpelling bounds a composed name, in characters. A tuple of two of the same
// tuple doubles its spelling at each level.
const maxSpelling = 120

func clip(name string) string {
	if utf8.RuneCountInString(name) <= maxSpelling {
		return name
	}
	return string([]rune(name)[:maxSpelling]) + "..."
}

// printable quotes a user's name if it could steer a terminal or break a line.
func printable(name string) string {
	if !utf8.ValidString(name) || strings.ContainsFunc(name, func(r rune) bool { return !strconv.IsPrint(r) }) {
		return strconv.Quote(name)
	}
	return name
}

// spell is t.String for a t that may be missing.
func spell(t Type) string {
	if isNil(t) {
		return "nil"
	}
	return t.String()
}

// isNil also catches a declaration whose variable was used before it was set.
func isNil(t Type) bool {
	return t == nil || t == (*Struct)(nil) || t == (*Class)(nil) || t == (*Enum)(nil)
}
