package interp

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/rivo/uniseg"
)

// Swift joins two consonants of six Indic scripts into one character if a virama is between
// them. That rule is from Unicode 15.1, which uniseg does not have.
const (
	consonant = `[\x{915}-\x{939}\x{958}-\x{95F}\x{978}-\x{97F}\x{995}-\x{9B9}\x{9DC}-\x{9DF}\x{9F0}\x{9F1}\x{A95}-\x{AB9}\x{AF9}` +
		`\x{B15}-\x{B39}\x{B5C}-\x{B5F}\x{B71}\x{C15}-\x{C39}\x{C58}-\x{C5A}\x{D15}-\x{D3A}]`
	virama  = `[\x{94D}\x{9CD}\x{ACD}\x{B4D}\x{C4D}\x{D4D}]`
	between = `[\x{93C}\x{9BC}\x{ABC}\x{B3C}\x{C3C}\x{951}-\x{954}\x{200D}]*` // nuktas, accents and the joiner
)

var (
	opensConjunct  = regexp.MustCompile(`^` + consonant + between + `(` + virama + between + `)+$`)
	closesConjunct = regexp.MustCompile(`^` + consonant)
)

// characters splits a String as Swift does.
func (m *machine) characters(v *value) (all []string) {
	text := m.canonical(v)
	m.spend(len(text))
	start := 0
	for each := uniseg.NewGraphemes(text); each.Next(); {
		if _, end := each.Positions(); !opensConjunct.MatchString(each.Str()) || !closesConjunct.MatchString(text[end:]) {
			all, start = append(all, text[start:end]), end
		}
	}
	return all
}

// debugString quotes a String. It escapes a scalar that would make one character with a
// quote or an escape beside it.
func debugString(text string) string {
	joins := func(pair string) bool { return uniseg.GraphemeClusterCount(pair) == 1 }
	end := len(strings.TrimRightFunc(text, func(r rune) bool { return joins(string(r) + `"`) }))
	var quoted strings.Builder
	exposed := true
	for at, r := range text {
		switch i := strings.IndexRune("\x00\t\n\r\"'\\", r); {
		case i >= 0:
			quoted.WriteString(`\` + `0tnr"'\`[i:i+1])
		case r < ' ' || r == 0x7f:
			fmt.Fprintf(&quoted, `\u{%02X}`, r)
		case at < end && !(exposed && joins(`"`+string(r))):
			quoted.WriteRune(r)
			exposed = false
			continue
		case r <= 0xFFFF:
			fmt.Fprintf(&quoted, `\u{%04X}`, r)
		default:
			fmt.Fprintf(&quoted, `\u{%08X}`, r)
		}
		exposed = true
	}
	return `"` + quoted.String() + `"`
}
