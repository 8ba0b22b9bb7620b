package playground

import (
	"flag"
	"net/http/httptest"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/swiftarc/swiftarc/internal/dev/browsertest"
)

var screenshot = flag.String("screenshot", "", "PNG file for TestScreenshot to write")

func TestMain(m *testing.M) { browsertest.Main(m) }

// A visit is a tab that shows the playground.
type visit struct {
	browsertest.Tab
	t *testing.T
}

var address = sync.OnceValue(func() string { return httptest.NewServer(Handler(nil)).URL + "/" })

// open shows the playground at a fragment. Loading the page costs more than most tests
// do, so it stays loaded between them.
func open(t *testing.T, fragment string) visit {
	v := visit{browsertest.New(t), t}
	if strings.HasPrefix(browsertest.Eval[string](v.Tab, `location.href`), address()) {
		v.Do(`document.activeElement.blur(), history.pushState(null, "", "/` + fragment + `"), followLink()`)
	} else {
		v.Open(address() + fragment)
	}
	v.settle()
	return v
}

// settle waits until the page shows the program in its editor.
func (v visit) settle() { v.Await(`document.body.ariaBusy === "false"`) }

// enter replaces the program, and runs it from the start.
func (v visit) enter(source string) {
	v.Do(`editor.source = ` + strconv.Quote(source) + `, wantedStep = 0, refresh()`)
	v.settle()
}

// stepTo goes to the first step for which a JavaScript condition on "step" and
// "objects", its objects by ID, holds.
func (v visit) stepTo(condition string) {
	v.t.Helper()
	at := browsertest.Eval[int](v.Tab, `stepper.run.steps.findIndex((step, at) => { const objects = stepper.run.objectsAt(at); return `+condition+` })`)
	require.GreaterOrEqual(v.t, at, 0, "no step has %s", condition)
	v.Do(`stepper.go(` + strconv.Itoa(at) + `)`)
}

// TestScreenshot makes docs/arcplay.png; docs/arcplay.md gives the command.
func TestScreenshot(t *testing.T) {
	if *screenshot == "" {
		t.Skip("runs only with -screenshot")
	}
	v := open(t, "#example=retain-cycle&step=end")
	v.Resize(1440, 760)
	require.NotEmpty(t, v.Texts(".finding.leak"))
	v.Screenshot(*screenshot)
}
