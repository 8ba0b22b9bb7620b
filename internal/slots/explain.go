package slots

import (
	"fmt"
	"reflect"
	"strings"

	"github.com/swiftarc/swiftarc/internal/witness"
)

// A Link is one strong reference between two members of a cycle.
type Link struct {
	Holder reflect.Type // the Go type of the object that holds it
	Name   string       // what to call that type
	Path   string       // as in object.Edge
}

// Explain says in one sentence what package cycles makes of a cycle, given all the strong
// references between its members. It returns "" if none of them is an Atomic, because
// nobody then expects the collector to free it.
func Explain(links []Link) string {
	var anyAtomic bool
	var moving, plain string
	for _, link := range links {
		isAtomic, container := follow(witness.PlanFor(link.Holder), link.Path)
		name := witness.JoinPath(link.Name, link.Path)
		anyAtomic = anyAtomic || isAtomic
		if isAtomic && container != "" && moving == "" {
			moving = fmt.Sprintf("%s is an Atomic inside %s, which the collector cannot read while the program runs; "+
				"keep the slots in fields or an array, or in a list of objects", name, container)
		} else if !isAtomic && plain == "" {
			plain = fmt.Sprintf("%s is not an Atomic, and the collector follows only those; make it a refs.Atomic", name)
		}
	}
	const passesOver = "cycles.Collect passes over this cycle: "
	switch {
	case !anyAtomic:
		return ""
	case moving != "":
		return passesOver + moving
	case plain != "":
		return passesOver + plain
	}
	return "this cycle is made of Atomic fields, so cycles.Collect frees it once nothing else holds it"
}

// follow reports whether a path leads to an Atomic, and names the first slice or map on the way.
func follow(plan *witness.Plan, path string) (isAtomic bool, container string) {
	for _, step := range plan.Steps {
		rest, ok := strings.CutPrefix(path, step.Path)
		if ok && rest == "" && step.Kind == witness.Atomic {
			return true, ""
		}
		if !ok || step.Elem == nil || !strings.HasPrefix(rest, "[") {
			continue
		}
		_, rest, _ = strings.Cut(rest, "]")
		isAtomic, container = follow(step.Elem, strings.TrimPrefix(rest, "."))
		switch step.Kind {
		case witness.Slice:
			container = "a slice"
		case witness.Map:
			container = "a map"
		}
		return isAtomic, container
	}
	return false, ""
}
