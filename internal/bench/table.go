package main

import (
	"fmt"
	"slices"
	"strings"
)

const absent = "–"

// table lays the results out in Markdown.
func table(rows []row, best results) string {
	var b strings.Builder
	b.WriteString("| name | work | unit | swiftarc | Swift | Rust `Arc` | plain Go | ÷ Swift | ÷ Rust | ÷ Go | target |\n")
	b.WriteString("|---|---|---|--:|--:|--:|--:|--:|--:|--:|---|\n")
	for _, r := range rows {
		our, unit := best[r.job(ours)], "bytes"
		if r.work.timed() {
			unit = "ns"
		}
		var figures, ratios, verdicts []string
		for _, s := range peers {
			figure, ratio := absent, absent
			if their, ok := best[r.job(s)]; ok && slices.Contains(r.peers, s) {
				figure, ratio = fmt.Sprintf("%.1f", their), fmt.Sprintf("%.2f", our/their)
			}
			figures, ratios = append(figures, figure), append(ratios, ratio)
		}
		for _, t := range r.targets {
			verdicts = append(verdicts, verdict(t, r, rows, best))
		}
		cells := slices.Concat([]string{r.name, r.title, unit, fmt.Sprintf("%.1f", our)},
			figures, ratios, []string{strings.Join(verdicts, "; ")})
		fmt.Fprintf(&b, "| %s |\n", strings.Join(cells, " | "))
	}
	return b.String()
}

// verdict states one of r's targets, and whether it is met.
func verdict(t target, r row, rows []row, best results) string {
	our := best[r.job(ours)]
	base, measured, text := 1.0, true, fmt.Sprintf("≤ %g", t.limit)
	switch {
	case t.peer != "":
		base, measured = best[r.job(t.peer)]
		text += " × " + string(t.peer)
	case t.row != "":
		other := rows[slices.IndexFunc(rows, func(r row) bool { return r.name == t.row })]
		base = best[other.job(ours)]
		ratio := fmt.Sprintf("%.2f × %s", our/base, t.row)
		if t.limit == 0 {
			return ratio
		}
		text = ratio + ", " + text
	}
	switch {
	case !measured:
		return text + ": not measured"
	case our <= t.limit*base:
		return text + ": met"
	default:
		return text + ": **missed**"
	}
}
