package main

import (
	"os/exec"
	"regexp"
	"runtime"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var row = regexp.MustCompile(`(?m)^.{26}  (\w+) +(\d) +(\d) +(\d)  (\S+) +(\S+) +(\d+|unknown)`)

func TestTheObjectPassesThroughFiveStates(t *testing.T) {
	out, err := exec.Command("go", "run", ".").CombinedOutput()
	require.NoError(t, err, "%s", out)

	var steps []string
	resident := map[string]int{}
	for _, m := range row.FindAllStringSubmatch(string(out), -1) {
		steps = append(steps, m[1]+" "+m[2]+"/"+m[3]+"/"+m[4]+" "+m[6])
		resident[m[1]], _ = strconv.Atoi(m[7])
	}
	assert.Equal(t, []string{
		"Live 1/1/1 -",
		"Live 1/2/1 -",
		"Live 1/2/2 0x00000000_00000005",
		"Deiniting 1/2/2 0x00000001_00000005",
		"Deinited 1/1/2 0x00000001_00000003",
		"Deinited 1/1/2 0x00000001_00000003",
		"Freed 1/0/1 0x00000001_00000001",
		"Freed 1/0/1 0x00000001_00000001",
		"Dead 0/0/0 -",
	}, steps)
	assert.Regexp(t, `Unowned.TryLoad: object is not live: main.Image #\w+ is Deinited`, string(out))
	assert.Contains(t, string(out), "load weak: ok is false")

	if runtime.GOOS == "linux" {
		assert.GreaterOrEqual(t, resident["Deinited"], resident["Live"]-1, "a zombie keeps its memory")
		assert.LessOrEqual(t, resident["Freed"], resident["Deinited"]-60, "a weak reference holds none of it")
	}
}
