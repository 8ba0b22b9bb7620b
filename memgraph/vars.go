package memgraph

import "encoding/json"

// StatsVar is an expvar.Var that gives [Stats] afresh each time that it is read:
//
//	expvar.Publish("swiftarc", memgraph.StatsVar{})
//
// This package does not import expvar, since that registers an HTTP handler.
type StatsVar struct{}

// String returns the totals as JSON, by type and then by the name of the state:
//
//	{"total": {"objects": 2, "bytes": 96, "offHeap": 0},
//	 "types": {"main.Conn": {"Live": {"objects": 2, "bytes": 96, "offHeap": 0}}}}
func (StatsVar) String() string {
	stats := Stats()
	types := map[string]map[string]Total{}
	for _, t := range stats.Types {
		if types[t.Type] == nil {
			types[t.Type] = map[string]Total{}
		}
		types[t.Type][t.State.String()] = t.Total
	}
	text, _ := json.Marshal(struct { // strings and integers cannot fail
		Total Total                       `json:"total"`
		Types map[string]map[string]Total `json:"types"`
	}{stats.Total, types})
	return string(text)
}
