package track

import (
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// Variable is the environment variable whose value is applied at start-up.
const Variable = "SWIFTARC_TRACK"

// DefaultSampling is the rate that "sampled" stands for.
const DefaultSampling = 1000

func init() {
	if _, err := Apply(os.Getenv(Variable)); err != nil {
		fmt.Fprintf(os.Stderr, "swiftarc: tracking stays off: %s: %v\n", Variable, err)
	}
}

var applying sync.Mutex

// Apply replaces the rate and the picked types by those of a setting, or changes nothing
// if it is bad. It returns the names that no type has yet.
func Apply(setting string) (unseen []string, err error) {
	rate, names, err := parseSetting(setting)
	if err != nil {
		return nil, err
	}
	applying.Lock()
	defer applying.Unlock()
	SetRate(rate)
	for _, name := range Picked() {
		if !slices.Contains(names, name) {
			PickName(name, false)
		}
	}
	for _, name := range names {
		if !PickName(name, true) {
			unseen = append(unseen, name)
		}
	}
	return unseen, nil
}

// Setting returns the rate and the picked types, as [Apply] takes them.
func Setting() string {
	items := Picked()
	for i, name := range items {
		if !looksLikeType(name) {
			items[i] = typePrefix + name
		}
	}
	if rate := Rate(); rate != 0 || len(items) == 0 {
		items = slices.Insert(items, 0, FormatRate(rate))
	}
	return strings.Join(items, ",")
}

// typePrefix marks a name, such as int, that would pass for a misspelt rate.
const typePrefix = "type:"

func looksLikeType(name string) bool {
	return strings.ContainsAny(name, ".[") && !strings.ContainsAny(name[:1], "+-.0123456789")
}

// parseSetting reads the value of [Variable]: a rate, names of types, or both, with
// commas between them.
func parseSetting(s string) (rate int, names []string, err error) {
	hasRate := false
	for _, item := range splitOutsideBrackets(s) {
		n, notRate := ParseRate(item)
		switch item = strings.TrimSpace(item); {
		case item == "":
		case notRate == nil && hasRate:
			return 0, nil, fmt.Errorf("%q has more than one rate", s)
		case notRate == nil:
			rate, hasRate = n, true
		case looksLikeType(item), strings.HasPrefix(item, typePrefix) && item != typePrefix:
			names = append(names, strings.TrimPrefix(item, typePrefix))
		default:
			return 0, nil, fmt.Errorf("%w, or a type such as main.Conn", notRate)
		}
	}
	return rate, names, nil
}

// splitOutsideBrackets leaves the commas in a name such as main.Pair[int,string].
func splitOutsideBrackets(s string) (items []string) {
	start, depth := 0, 0
	for i, c := range s {
		switch {
		case strings.ContainsRune("[({", c):
			depth++
		case strings.ContainsRune("])}", c):
			depth--
		case c == ',' && depth == 0:
			items, start = append(items, s[start:i]), i+1
		}
	}
	return append(items, s[start:])
}

// ParseRate reads "off", "sampled", "full", or a number for [SetRate].
func ParseRate(s string) (int, error) {
	switch s := strings.ToLower(strings.TrimSpace(s)); s {
	case "", "off":
		return 0, nil
	case "full":
		return 1, nil
	case "sampled":
		return DefaultSampling, nil
	default:
		if n, err := strconv.Atoi(s); err == nil && n >= 0 {
			return n, nil
		}
	}
	return 0, fmt.Errorf("%q is not off, sampled, full, or a number N to track 1 object in N", s)
}

// FormatRate undoes [ParseRate].
func FormatRate(n int) string {
	switch n {
	case 0:
		return "off"
	case 1:
		return "full"
	case DefaultSampling:
		return "sampled"
	}
	return strconv.Itoa(n)
}
