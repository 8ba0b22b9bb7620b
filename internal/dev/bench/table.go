package main

import (
	"fmt"
	"slices"
	"strings"
)

const absent = "–"

var headings = map[side]string{swift: "Swift", rust: "Rust `Arc`", plainGo: "plain Go", nim: "Nim ORC"}

// tables lays the results out in Markdown: the runtime's, then the cycle collector's.
func tables(rows []row, best results) string {
	split := slices.IndexFunc(rows, func(r row) bool { return slices.Contains(r.peers, nim) })
	switch split {
	case -1:
		return table(rows, peers, best)
	case 0:
		return table(rows, collectors, best)
	}
	return table(rows[:split], peers, best) + "\n" + table(rows[split:], collectors, best)
}

func table(rows []row, columns []side, best results) string {
	var b strings.Builder
	b.WriteString("| name | work | unit | swiftarc |")
	for _, s := range columns {
		fmt.Fprintf(&b, " %s |", headings[s])
	}
	for _, s := range columns {
		fmt.Fprintf(&b, " ÷ %s |", s)
	}
	fmt.Fprintf(&b, " target |\n|---|---|---|--:|%s---|\n", strings.Repeat("--:|", 2*len(columns)))
	for _, r := range rows {
		our := best[r.job(ours)]
		var figures, ratios, verdicts []string
		for _, s := range columns {
			figure, ratio := absent, absent
			if their, ok := best[r.job(s)]; ok && slices.Contains(r.peers, s) {
				figure, ratio = fmt.Sprintf("%.1f", their), fmt.Sprintf("%.2f", our/their)
			}
			figures, ratios = append(figures, figure), append(ratios, ratio)
		}
		for _, t := range r.targets {
			verdicts = append(verdicts, verdict(t, r, rows, best))
		}
		cells := slices.Concat([]string{r.name, r.title, r.job(ours).unit(), fmt.Sprintf("%.1f", our)},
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
