//go:build arcgen

package object

import "os"

// The tag selects the source files of cmd/arcgen, which neither retain nor release. It is
// for editors and for that command, and a program built with it must not run.
func init() {
	os.Stderr.WriteString("swiftarc: this program was built with the tag arcgen, from source files that count no references; " +
		"run arcgen, and build without the tag\n")
	os.Exit(2)
}
