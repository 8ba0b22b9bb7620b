//arcvet:ignore these tests leak on purpose

package arctest_test

import (
	"os"
	"os/exec"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/swiftarc/swiftarc/arctest"
	"github.com/swiftarc/swiftarc/refs"
)

// childVariable makes this test binary a package that uses CheckMain, and names its test.
const childVariable = "ARCTEST_CHILD"

func TestMain(m *testing.M) {
	if os.Getenv(childVariable) != "" {
		refs.New(Child{}) // older than the check
		arctest.CheckMain(m)
	}
	m.Run()
}

func leakInTimer() {
	done := make(chan struct{})
	time.AfterFunc(0, func() { refs.New(Packet{}); close(done) })
	<-done
}

var children = map[string]struct {
	test    func(*testing.T)
	status  int
	reports int
	want    string
}{
	"clean":     {func(*testing.T) { p := refs.New(Packet{}); p.Release() }, 0, 0, "PASS"},
	"failing":   {func(t *testing.T) { t.Error("on purpose") }, 1, 0, "on purpose"},
	"unchecked": {func(*testing.T) { leakCycle() }, 1, 1, "the package's tests left 3 objects"},
	"checked":   {func(t *testing.T) { arctest.Check(t); leakCycle() }, 1, 1, "the test left 3 objects"},
	"fatal":     {func(t *testing.T) { arctest.Check(t); leakCycle(); t.FailNow() }, 1, 1, "the test left 3 objects"},
	"timer":     {func(t *testing.T) { arctest.Check(t); leakInTimer() }, 1, 1, "the test left 1 object"},
	"parallel timer": {
		func(t *testing.T) { t.Parallel(); arctest.Check(t); leakInTimer() }, 1, 1, "the package's tests left 1 object"},
}

func TestCheckMain(t *testing.T) {
	if name := os.Getenv(childVariable); name != "" {
		children[name].test(t)
		return
	}
	if runtime.GOARCH == "wasm" {
		t.Skip("cannot start a process")
	}
	for name, child := range children {
		t.Run(name, func(t *testing.T) {
			cmd := exec.Command(os.Args[0], "-test.run=^TestCheckMain$")
			cmd.Env = append(os.Environ(), childVariable+"="+name, "GORACE=atexit_sleep_ms=0")
			out, err := cmd.CombinedOutput()
			require.NotNil(t, cmd.ProcessState, err)
			assert.Equal(t, child.status, cmd.ProcessState.ExitCode(), "%s", out)
			assert.Equal(t, child.reports, strings.Count(string(out), "arctest: "), "%s", out)
			assert.Contains(t, string(out), child.want)
		})
	}
}
