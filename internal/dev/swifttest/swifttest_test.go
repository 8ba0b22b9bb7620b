package swifttest_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/swiftarc/swiftarc/internal/dev/swifttest"
)

func TestBuildPassesFlagsAndSources(t *testing.T) {
	src := swifttest.Source(t, "main.swift", "#if LOUD\nprint(CommandLine.arguments[1])\n#endif\n")
	assert.Equal(t, "hello\n", swifttest.Run(t, swifttest.Build(t, "-DLOUD", src), "hello"))
}

func TestBuildSkipsWithoutSwift(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	assert.False(t, swifttest.Available())

	skipped := false
	t.Run("build", func(t *testing.T) {
		defer func() { skipped = t.Skipped() }()
		swifttest.Build(t, "main.swift")
	})
	assert.True(t, skipped)
}
