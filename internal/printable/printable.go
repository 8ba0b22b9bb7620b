// Package printable keeps text from acting on the terminal that shows it.
package printable

import (
	"strconv"
	"strings"
)

// String returns s as one line, with Go's escapes in place of control and
// other unprintable characters, and U+FFFD in place of invalid UTF-8.
func String(s string) string {
	var b strings.Builder
	for _, r := range s {
		if strconv.IsPrint(r) {
			b.WriteRune(r)
		} else {
			b.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		}
	}
	return b.String()
}
