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
	fmt.Fprintf(&b, " ÷ another row |\n|---|---|---|--:|%s---|\n", strings.Repeat("--:|", 2*len(columns)))
	for _, r := range rows {
		our := best[r.job(ours)]
		var figures, ratios []string
		for _, s := range columns {
			figure, ratio := absent, absent
			if their, ok := best[r.job(s)]; ok && slices.Contains(r.peers, s) {
				figure, ratio = fmt.Sprintf("%.1f", their), fmt.Sprintf("%.2f", our/their)
			}
			figures, ratios = append(figures, figure), append(ratios, ratio)
		}
		overBase := absent
		if base := slices.IndexFunc(rows, func(other row) bool { return other.name == r.base }); base >= 0 {
			overBase = fmt.Sprintf("%.2f × %s", our/best[rows[base].job(ours)], r.base)
		}
		cells := slices.Concat([]string{r.name, r.title, r.job(ours).unit(), fmt.Sprintf("%.1f", our)},
			figures, ratios, []string{overBase})
		fmt.Fprintf(&b, "| %s |\n", strings.Join(cells, " | "))
	}
	return b.String()
}
