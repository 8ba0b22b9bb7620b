package httpdebug_test

import (
	"encoding/json"
	"expvar"
	"fmt"
	"go/build"
	"io"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"strings"
	"testing"

	"github.com/google/pprof/profile"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/swiftarc/swiftarc/memgraph"
	"github.com/swiftarc/swiftarc/memgraph/httpdebug"
	"github.com/swiftarc/swiftarc/refs"
)

type Conn struct{ Peer refs.Strong[Conn] }

const connType = "httpdebug_test.Conn"

// call sends a line such as "POST tracking rate=full", with headers as name and value.
func call(t *testing.T, status int, line string, headers ...string) string {
	t.Helper()
	parts := append(strings.SplitN(line, " ", 3), "")
	r := httptest.NewRequest(parts[0], "/debug/swiftarc/"+parts[1], strings.NewReader(parts[2]))
	r.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	for i := 0; i < len(headers); i += 2 {
		r.Header.Set(headers[i], headers[i+1])
	}
	w := httptest.NewRecorder()
	httpdebug.Handler().ServeHTTP(w, r)
	require.Equal(t, status, w.Code, "%s: %s", line, w.Body)
	return w.Body.String()
}

func untracked(t *testing.T) {
	previous := memgraph.SetTracking(memgraph.TrackOff)
	t.Cleanup(func() {
		memgraph.SetTracking(previous)
		memgraph.UntrackType[Conn]()
	})
}

func keep(c refs.Strong[Conn]) refs.Strong[Conn] { return c.Retain() }

func TestALeakIsFoundFromOutside(t *testing.T) {
	untracked(t)
	older := refs.New(Conn{})
	defer older.Release()
	assert.Contains(t, call(t, 200, "GET retains"), "No tracked object")

	id := older.ID().String()[1:]
	assert.Contains(t, call(t, 200, "POST tracking track="+id), "is tracked")
	kept := keep(older)
	defer kept.Release()
	const line, caller = "(httpdebug_test.keep)", "(httpdebug_test.TestALeakIsFoundFromOutside)"
	for _, page := range []string{"retains?", "holders?id=" + id + "&"} {
		assert.Contains(t, call(t, 200, "GET "+page), line)
		assert.NotContains(t, call(t, 200, "GET "+page), caller)
		assert.Contains(t, call(t, 200, "GET "+page+"stacks=1"), caller)
		assert.Contains(t, call(t, 200, "GET "+page+"json=1"), `"object": "#`+id+`"`)
	}

	p, err := profile.ParseData([]byte(call(t, 200, "GET profile")))
	require.NoError(t, err)
	assert.Contains(t, p.String(), "httpdebug_test.keep")

	s, err := memgraph.Read(strings.NewReader(call(t, 200, "GET snapshot")))
	require.NoError(t, err)
	assert.True(t, s.Live())
	why, err := s.Why(older.ID())
	require.NoError(t, err)
	assert.Contains(t, why.String(), line)
	assert.Positive(t, why.Retains[0].Oldest)
	s, err = memgraph.Read(strings.NewReader(call(t, 200, "GET snapshot?headers=1")))
	require.NoError(t, err)
	assert.True(t, s.HeadersOnly())

	assert.Contains(t, call(t, 200, "GET view?all=1&id="+id), `"kind":"held from outside"`)
	assert.Regexp(t, `1 .* Live  `+connType, call(t, 200, "GET totals"))

	call(t, 200, "POST tracking untrack="+id)
	assert.Contains(t, call(t, 200, "GET retains"), "No tracked object")
}

func TestTheSwitchTakesOnlyAWholePostFromItsOwnOrigin(t *testing.T) {
	untracked(t)
	live, gone := refs.New(Conn{}), refs.New(Conn{})
	defer live.Release()
	liveID, goneID := live.ID().String()[1:], gone.ID().String()[1:]
	gone.Release()
	const change = "rate=full&track=" + connType

	call(t, 405, "GET tracking?"+change)
	call(t, 405, "PUT tracking "+change)
	call(t, 403, "POST tracking "+change, "Sec-Fetch-Site", "cross-site")
	call(t, 403, "POST tracking "+change, "Sec-Fetch-Site", "same-site")
	call(t, 403, "POST tracking "+change, "Origin", "http://elsewhere.test")
	assert.Contains(t, call(t, 400, "POST tracking "+change+"&rate=lots"), `"lots"`)
	assert.Contains(t, call(t, 400, "POST tracking "+change+"&trak=x"), `unknown setting "trak"`)
	assert.Contains(t, call(t, 400, "POST tracking"), "nothing to change")
	call(t, 404, "POST tracking "+change+"&track=7")
	call(t, 409, "POST tracking "+change+"&track="+liveID+"&track="+goneID)
	assert.JSONEq(t, `{"rate": "off", "types": []}`, call(t, 200, "GET tracking?json=1"))
	assert.Contains(t, call(t, 200, "GET holders?json=1&id="+liveID), `"tracked": false`)

	call(t, 200, "POST tracking "+change+"&untrack=", "Sec-Fetch-Site", "same-origin")
	assert.JSONEq(t, `{"rate": "full", "types": ["`+connType+`"]}`, call(t, 200, "GET tracking?json=1"))
	assert.Contains(t, call(t, 200, "POST tracking track=main.Con&untrack=main.Con"), "no type named main.Con")
	assert.Contains(t, call(t, 200, "POST tracking rate=off&untrack="+connType), "rate: off. Tracked types: none.")
}

func TestTrackingATypeNamesTheObjectsThatItIsTooLateFor(t *testing.T) {
	untracked(t)
	assert.Contains(t, call(t, 200, "GET retains"), "tracking page")
	older := refs.New(Conn{})
	defer older.Release()
	id := older.ID().String()[1:]
	assert.Contains(t, call(t, 200, "GET holders?id="+id), "tracking page", "a restart is not the only way")
	assert.Contains(t, call(t, 200, "POST tracking track="+connType), "1 that exists already is not. To track it, send track="+id)
	assert.NotContains(t, call(t, 200, "POST tracking track="+connType+"&track="+id), "already")
}

func TestALineThatHoldsSeveralObjectsIsNotChargedToOne(t *testing.T) {
	untracked(t)
	memgraph.TrackType[Conn]()
	var kept []refs.Strong[Conn]
	defer refs.Destroy(&kept)
	for range 3 {
		kept = append(kept, refs.New(Conn{}))
	}
	assert.Regexp(t, `^`+connType+`: 3 strong references from .* old \(oldest: #[0-9a-f]+\)\n$`, call(t, 200, "GET retains"))
}

func TestMistakesAreNamed(t *testing.T) {
	assert.Contains(t, call(t, 404, "GET total"), `no page "total"`)
	assert.Contains(t, call(t, 400, "GET holders"), "id must be an object's ID")
	assert.Contains(t, call(t, 404, "GET holders?id=7"), "no object ever had the ID #7")
	assert.Contains(t, call(t, 404, "GET view?id=7"), "#7")
	assert.Contains(t, call(t, 400, "GET retains?n=0"), "n must be a number")
	assert.Contains(t, call(t, 400, "GET snapshot?headers=maybe"), "headers must be 1 or 0")
	call(t, 405, "POST snapshot")
}

func TestItWorksUnderAnyPrefix(t *testing.T) {
	mux := http.NewServeMux()
	mux.Handle("/", httpdebug.Handler())
	mux.Handle("/a/view/", httpdebug.Handler())
	mux.Handle("/stripped", http.StripPrefix("/stripped", httpdebug.Handler()))
	mux.Handle("/stripped/", http.StripPrefix("/stripped/", httpdebug.Handler()))
	server := httptest.NewServer(mux)
	defer server.Close()
	get := func(url string) (*http.Response, string) {
		response, err := server.Client().Get(url)
		require.NoError(t, err)
		defer response.Body.Close()
		body, err := io.ReadAll(response.Body)
		require.NoError(t, err)
		return response, string(body)
	}
	for _, prefix := range []string{"", "/a/view", "/stripped"} {
		response, index := get(server.URL + prefix)
		require.Contains(t, index, `href="totals"`, prefix)
		link, err := response.Request.URL.Parse("totals")
		require.NoError(t, err)
		assert.Equal(t, prefix+"/totals", link.Path)
		_, totals := get(link.String())
		assert.Contains(t, totals, "OBJECTS")
	}
}

func TestItRegistersNothing(t *testing.T) {
	_, pattern := http.DefaultServeMux.Handler(httptest.NewRequest("GET", "/debug/swiftarc/", nil))
	assert.Empty(t, pattern)
	for _, dir := range []string{".", ".."} {
		pkg, err := build.ImportDir(dir, 0)
		require.NoError(t, err)
		assert.NotContains(t, pkg.Imports, "expvar")
		assert.NotContains(t, pkg.Imports, "net/http/pprof")
	}
}

func TestTotalsReachExpvarAndPrometheus(t *testing.T) {
	quoted := refs.New(struct {
		N int `a:"b"`
	}{})
	defer quoted.Release()
	live, zombie := refs.New(Conn{}), refs.New(Conn{})
	defer live.Release()
	unowned := zombie.Unowned()
	defer unowned.Release()
	zombie.Release()

	var v expvar.Var = memgraph.StatsVar{}
	var vars struct {
		Types map[string]map[string]memgraph.Total
	}
	require.NoError(t, json.Unmarshal([]byte(v.String()), &vars))
	one := memgraph.Total{Objects: 1, Bytes: 24}
	assert.Equal(t, map[string]memgraph.Total{"Live": one, "Deinited": one}, vars.Types[connType])

	metrics := call(t, 200, "GET metrics")
	assert.Contains(t, metrics, fmt.Sprintf("swiftarc_objects{type=%q,state=\"Deinited\"} 1\n", connType))
	assert.Contains(t, metrics, fmt.Sprintf("swiftarc_object_bytes{type=%q,state=\"Live\"} 24\n", connType))
	assert.Contains(t, metrics, `{type="struct { N int \"a:\\\"b\\\"\" }",state="Live"} 1`)
	t.Run("promtool", func(t *testing.T) {
		if _, err := exec.LookPath("promtool"); err != nil {
			t.Skip("promtool is not on PATH")
		}
		check := exec.Command("promtool", "check", "metrics")
		check.Stdin = strings.NewReader(metrics)
		out, err := check.CombinedOutput()
		assert.NoError(t, err, "%s", out)
	})
}
