//go:build cgo && (linux || darwin)

package main

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/pprof/profile"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/swiftarc/swiftarc/arctest"
	"github.com/swiftarc/swiftarc/lifecycle"
	"github.com/swiftarc/swiftarc/memgraph"
)

const asService = "INDEXSERVER_TEST_SERVICE"

// The test binary is also the service, so that tests can see it from another process.
func TestMain(m *testing.M) {
	if os.Getenv(asService) != "" {
		main()
		return
	}
	os.Exit(m.Run())
}

const text = "strong\nweak\nunowned\nweak again"

func textFile(t *testing.T) string {
	file := filepath.Join(t.TempDir(), "text")
	require.NoError(t, os.WriteFile(file, []byte(text), 0o600))
	return file
}

type service struct {
	*exec.Cmd
	t             *testing.T
	log           *bufio.Reader
	public, admin string
}

func start(t *testing.T, flags ...string) *service {
	args := slices.Concat([]string{"-listen=127.0.0.1:0", "-admin=127.0.0.1:0"}, flags, []string{textFile(t)})
	s := &service{Cmd: exec.CommandContext(t.Context(), os.Args[0], args...), t: t}
	s.Env = append(os.Environ(), asService+"=1", "SWIFTARC_TRACK=off", "TMPDIR="+t.TempDir(), "GORACE=halt_on_error=1 atexit_sleep_ms=0")
	log, err := s.StderrPipe()
	require.NoError(t, err)
	require.NoError(t, s.Start())
	t.Cleanup(func() { s.Wait() })
	s.log = bufio.NewReader(log)
	line, _ := s.log.ReadString('\n')
	urls := regexp.MustCompile(`http://[^/]+`).FindAllString(line, -1)
	require.Len(t, urls, 2, line)
	s.public, s.admin = urls[0], urls[1]
	return s
}

// call returns the body of a request that must succeed.
func (s *service) call(method, url string) string {
	request, _ := http.NewRequest(method, url, nil)
	response, err := http.DefaultClient.Do(request)
	if !assert.NoError(s.t, err) {
		return ""
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	assert.NoError(s.t, err)
	assert.Equal(s.t, http.StatusOK, response.StatusCode, "%s: %s", url, body)
	return string(body)
}

func (s *service) debug(method, page string) string {
	return s.call(method, s.admin+"/debug/swiftarc/"+page)
}

// work is one round of requests. The last takes the path on which -leak leaks.
func (s *service) work() {
	assert.Equal(s.t, "weak\nweak again", s.call("GET", s.public+"/search?q=weak&user=me"))
	assert.Equal(s.t, "2\n", s.call("GET", s.public+"/count?q=weak"))
	assert.Equal(s.t, "0\n", s.call("GET", s.public+"/count?q=absent"))
}

// load keeps some clients busy until stop is called.
func (s *service) load() (stop func()) {
	ctx, cancel := context.WithCancel(s.t.Context())
	var clients sync.WaitGroup
	for range 4 {
		clients.Go(func() {
			for ctx.Err() == nil && !s.t.Failed() {
				s.work()
			}
		})
	}
	return func() { cancel(); clients.Wait() }
}

// reload returns the ID of the new index, which has served a round of requests.
func (s *service) reload() lifecycle.ID {
	id, err := lifecycle.ParseID(strings.TrimSpace(strings.TrimPrefix(s.call("POST", s.admin+"/reload"), "serving ")))
	require.NoError(s.t, err)
	s.work()
	return id
}

func (s *service) interrupt() (log string, status int) {
	http.DefaultClient.CloseIdleConnections() // Shutdown would wait for one that was never used
	require.NoError(s.t, s.Process.Signal(os.Interrupt))
	rest, _ := io.ReadAll(s.log)
	s.Wait()
	return string(rest), s.ProcessState.ExitCode()
}

func plantedLine(t *testing.T) int {
	source, err := os.ReadFile("server.go")
	require.NoError(t, err)
	before, _, found := strings.Cut(string(source), "the leak that -leak plants")
	require.True(t, found)
	return strings.Count(before, "\n") + 1
}

func TestALeakIsFoundUnderLoadAndNamedAtShutdown(t *testing.T) {
	s, planted := start(t, "-leak", "-deadline=300ms"), plantedLine(t)
	line := fmt.Sprintf(`server\.go:%d \(\w+\.leakyCount\)`, planted)
	stop := s.load()
	defer stop()

	// The totals show the symptom: no generation goes.
	s.work()
	s.reload()
	current := s.reload()
	hex := strings.TrimPrefix(current.String(), "#")
	metrics := s.debug("GET", "metrics")
	assert.Contains(t, metrics, `swiftarc_objects{type="main.index",state="Live"} 3`+"\n")
	assert.Contains(t, metrics, fmt.Sprintf(`swiftarc_off_heap_bytes{type="buffer.Buffer",state="Live"} %d`+"\n", 3*len(text)))
	assert.Regexp(t, `swiftarc_off_heap_bytes\{type="main.index",state="Live"\} [1-9]`, metrics, "C's tables")
	assert.Contains(t, s.call("GET", s.admin+"/debug/vars"), `"main.index":{"Live":{"objects":3,`)
	assert.Contains(t, s.debug("GET", "holders?id="+hex), "from unknown lines")

	// Tracking the index that is being served finds the line.
	s.debug("POST", "tracking?track="+hex)
	s.work()
	assert.Regexp(t, line, s.debug("GET", "holders?id="+hex))

	// So does tracking its type, in each of the reports.
	s.debug("POST", "tracking?track=main.index&untrack="+hex)
	stuck := s.reload()
	assert.Regexp(t, line, s.call("POST", s.admin+"/reload?wait=20ms"))
	assert.Regexp(t, line, s.debug("GET", "retains"))

	p, err := profile.ParseData([]byte(s.debug("GET", "profile")))
	require.NoError(t, err)
	assert.True(t, slices.ContainsFunc(p.Sample, func(s *profile.Sample) bool {
		return s.Location[0].Line[0].Line == int64(planted) && s.Value[1] > 0
	}), "%v", p)

	snapshot, err := memgraph.Read(strings.NewReader(s.debug("GET", "snapshot")))
	require.NoError(t, err)
	why, err := snapshot.Why(stuck)
	require.NoError(t, err)
	assert.Regexp(t, line, why.String())

	stop()
	log, status := s.interrupt()
	assert.Equal(t, 1, status)
	assert.Contains(t, log, "shutdown took more than 300ms")
	assert.Regexp(t, line, log)
	assert.NotContains(t, log, "pinIndex", "which releases what it retains")
}

func TestWithoutTheLeakEveryGenerationGoes(t *testing.T) {
	s := start(t, "-deadline=1m")
	stop := s.load()
	defer stop()
	for range 20 {
		assert.Contains(t, s.call("POST", s.admin+"/reload?wait=1m"), "\nclosed #")
		s.work()
	}
	assert.Contains(t, s.debug("GET", "metrics"), `swiftarc_objects{type="main.index",state="Live"} 1`+"\n")
	stop()
	log, status := s.interrupt()
	assert.Equal(t, "every index is closed\n", log)
	assert.Zero(t, status)
}

func TestAClientOfTheDebugPagesDoesNotHoldUpShutdown(t *testing.T) {
	s := start(t, "-deadline=1m")
	client, err := net.Dial("tcp", strings.TrimPrefix(s.admin, "http://"))
	require.NoError(t, err)
	defer client.Close()
	fmt.Fprint(client, "POST /debug/swiftarc/tracking HTTP/1.1\r\nHost: test\r\nExpect: 100-continue\r\n",
		"Content-Type: application/x-www-form-urlencoded\r\nContent-Length: 9\r\n\r\n")
	answer, _ := bufio.NewReader(client).ReadString('\n')
	require.Contains(t, answer, "100 Continue", "the handler is waiting for the form")
	log, status := s.interrupt()
	assert.Equal(t, "every index is closed\n", log)
	assert.Zero(t, status)
}

func TestReloadsAndMistakesLeaveNothing(t *testing.T) {
	arctest.Check(t)
	file, dir := textFile(t), t.TempDir()
	_, err := newServer(file+".absent", dir)
	require.ErrorIs(t, err, os.ErrNotExist)
	s, err := newServer(file, dir)
	require.NoError(t, err)
	ask := func(h http.Handler, method, target string) string {
		w := httptest.NewRecorder()
		h.ServeHTTP(w, httptest.NewRequest(method, target, nil))
		return fmt.Sprint(w.Code, " ", w.Body)
	}
	public, admin := s.public(false), s.admin()
	assert.Contains(t, ask(public, "GET", "/search"), "400 q is missing")
	assert.Contains(t, ask(public, "GET", "/search?q=a&user=../me"), "400 user must be")
	assert.Contains(t, ask(admin, "POST", "/reload?wait=soon"), "400 wait: ")

	require.NoError(t, os.Remove(file))
	assert.Contains(t, ask(admin, "POST", "/reload"), "500 ")
	assert.Equal(t, "200 strong\n", ask(public, "GET", "/search?q=str"))
	require.NoError(t, os.WriteFile(file, []byte("a string\n"), 0o600))
	assert.Contains(t, ask(admin, "POST", "/reload?wait=1m"), "closed #")

	const users, searches = 8, 50
	var wg sync.WaitGroup
	for range users {
		wg.Go(func() {
			for range searches {
				assert.Equal(t, "200 a string\n", ask(public, "GET", "/search?q=str&user=me"))
			}
		})
	}
	wg.Wait()
	journal, err := os.ReadFile(filepath.Join(dir, "me.journal"))
	require.NoError(t, err)
	assert.Equal(t, strings.Repeat(`"str"`+"\n", users*searches), string(journal))

	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	require.NoError(t, s.close(ctx))
	assert.Contains(t, ask(public, "GET", "/count?q=a"), "503 ")
	assert.Contains(t, ask(admin, "POST", "/reload"), "500 ")
}

func TestPrometheusTakesTheRecipe(t *testing.T) {
	if _, err := exec.LookPath("promtool"); err != nil {
		t.Skip("promtool is not on PATH")
	}
	for _, args := range []string{"check config prometheus/prometheus.yml", "test rules prometheus/rules_test.yml"} {
		out, err := exec.Command("promtool", strings.Fields(args)...).CombinedOutput()
		assert.NoError(t, err, "%s", out)
	}
}
