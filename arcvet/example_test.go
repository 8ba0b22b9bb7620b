package arcvet_test

import (
	"golang.org/x/tools/go/analysis/multichecker"
	"golang.org/x/tools/go/analysis/passes/lostcancel"

	"github.com/swiftarc/swiftarc/arcvet"
)

// A project's own checker can run the analyzer beside others.
func Example() {
	multichecker.Main(arcvet.Analyzer, lostcancel.Analyzer)
}
