package httpdebug

import (
	"cmp"
	"fmt"
	"net/http"
	"strings"

	"github.com/pkg/errors"

	"github.com/swiftarc/swiftarc/internal/printable"
	"github.com/swiftarc/swiftarc/lifecycle"
	"github.com/swiftarc/swiftarc/memgraph"
	"github.com/swiftarc/swiftarc/object"
)

// settings is the tracking page's answer.
type settings struct {
	Rate  memgraph.Tracking `json:"rate"`
	Types []string          `json:"types"`
	Notes []string          `json:"notes,omitempty"` // on what a POST asked for
}

func currentSettings() settings {
	return settings{Rate: memgraph.CurrentTracking(), Types: memgraph.TrackedTypes()}
}

func (s settings) String() string {
	text := "Tracking rate: " + s.Rate.String() + ". Tracked types: " + printable.String(cmp.Or(strings.Join(s.Types, ", "), "none")) + ".\n"
	for _, note := range s.Notes {
		text += printable.String(note) + "\n"
	}
	return text
}

func tracking(w http.ResponseWriter, r *request) error {
	var notes []string
	if r.Method == http.MethodPost {
		var err error
		if notes, err = switchTracking(r); err != nil {
			return err
		}
	} else if r.Form.Has("rate") || r.Form.Has("track") || r.Form.Has("untrack") {
		w.Header().Set("Allow", http.MethodPost)
		return refuse(http.StatusMethodNotAllowed, "only a POST changes what is tracked")
	}
	now := currentSettings()
	now.Notes = notes
	return answer(w, r, now)
}

// switchTracking checks the whole form before it changes anything.
func switchTracking(r *request) (notes []string, _ error) {
	for name := range r.Form {
		if name != "rate" && name != "track" && name != "untrack" && name != "json" {
			return nil, badRequest("unknown setting %q: want rate, track or untrack", name)
		}
	}
	if r.flag("json"); r.err != nil {
		return nil, r.err
	}
	rates, track, untrack := r.values("rate"), r.values("track"), r.values("untrack")
	if len(rates)+len(track)+len(untrack) == 0 {
		return nil, badRequest("nothing to change: send a form with rate, track or untrack")
	}
	var rate memgraph.Tracking
	for _, text := range rates {
		if err := rate.UnmarshalText([]byte(text)); err != nil {
			return nil, badRequest("rate: %v", err)
		}
	}
	// Objects go first, since only they can be refused.
	var begun []lifecycle.ID
	for _, what := range track {
		id, err := lifecycle.ParseID(what)
		if err != nil {
			continue
		}
		before, _ := memgraph.Holders(id) // Track fails too if this does
		if err := memgraph.Track(id); err != nil {
			for _, id := range begun {
				memgraph.Untrack(id)
			}
			if errors.Is(err, memgraph.ErrNoObject) {
				return nil, err
			}
			return nil, refuse(http.StatusConflict, "%v", err)
		}
		if before != nil && !before.Tracked {
			begun = append(begun, id)
		}
		notes = append(notes, id.String()+" is tracked.")
	}
	for _, what := range track {
		if _, err := lifecycle.ParseID(what); err != nil {
			notes = append(notes, trackType(what)...)
		}
	}
	for _, what := range untrack {
		if id, err := lifecycle.ParseID(what); err == nil {
			memgraph.Untrack(id)
		} else {
			memgraph.UntrackTypeNamed(what)
		}
	}
	if len(rates) > 0 {
		memgraph.SetTracking(rate)
	}
	return notes, nil
}

// trackType tracks a type's new objects, and says why that may not be enough.
func trackType(name string) (notes []string) {
	if !memgraph.TrackTypeNamed(name) {
		return []string{"The program has used no type named " + name + " so far: check it against the totals."}
	}
	var missed int
	var example string
	for info := range object.All() {
		if info.State == lifecycle.Live && !info.Tracked && !info.Immortal && info.Type.String() == name {
			if missed++; missed == 1 {
				example = strings.TrimPrefix(info.ID.String(), "#")
			}
		}
	}
	switch missed {
	case 0:
		return nil
	case 1:
		return []string{fmt.Sprintf("Each new %s is tracked, but 1 that exists already is not. To track it, send track=%s", name, example)}
	}
	return []string{fmt.Sprintf("Each new %s is tracked, but %d that exist already are not. To track one, send its ID, as in track=%s", name, missed, example)}
}

// values leaves out the boxes of a form that were left empty.
func (r *request) values(name string) (values []string) {
	for _, v := range r.Form[name] {
		if v = strings.TrimSpace(v); v != "" {
			values = append(values, v)
		}
	}
	return values
}
