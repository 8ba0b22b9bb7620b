package playground

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/swiftarc/swiftarc/cmd/arcplay/internal/interp"
)

func TestServerAnswersOnlyItsOwnPage(t *testing.T) {
	handler := Handler(nil)
	for _, c := range []struct {
		method, address, origin, body string
		want                          int
	}{
		{"GET", "http://127.0.0.1:7417/", "", "", http.StatusOK},
		{"POST", "http://localhost:8000/run", "http://localhost:8000", "print(1)", http.StatusOK},
		{"POST", "http://[::1]:7417/layout", "", "struct A {}", http.StatusOK},
		{"GET", "http://example.test:7417/", "", "", http.StatusForbidden},
		{"POST", "http://localhost.example.test/run", "http://localhost.example.test", "", http.StatusForbidden},
		{"POST", "http://127.0.0.1:7417/run", "http://example.test", "", http.StatusForbidden},
		{"POST", "http://127.0.0.1:7417/save", "http://127.0.0.1:8000", "", http.StatusForbidden},
		{"POST", "http://127.0.0.1:7417/run", "null", "", http.StatusForbidden},
		{"GET", "http://127.0.0.1:7417/run", "", "", http.StatusMethodNotAllowed},
		{"GET", "http://127.0.0.1:7417/assets/main.js", "", "", http.StatusNotFound},
		{"POST", "http://127.0.0.1:7417/run", "", strings.Repeat(" ", interp.MaxSource), http.StatusOK},
		{"POST", "http://127.0.0.1:7417/run", "", strings.Repeat(" ", interp.MaxSource+1), http.StatusRequestEntityTooLarge},
	} {
		request, response := httptest.NewRequest(c.method, c.address, strings.NewReader(c.body)), httptest.NewRecorder()
		if c.origin != "" {
			request.Header.Set("Origin", c.origin)
		}
		handler.ServeHTTP(response, request)
		assert.Equal(t, c.want, response.Code, "%s %s from %q", c.method, c.address, c.origin)
	}
}

func TestRunsWaitTheirTurn(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var begun, refused atomic.Int32
		finish := make(chan struct{})
		handler := make(turns, maxRuns).serve("text/plain", func(io.Writer, *http.Request, string) error {
			begun.Add(1)
			<-finish
			return nil
		})
		for range maxRuns + 2 {
			go func() {
				response := httptest.NewRecorder()
				handler(response, httptest.NewRequest("POST", "/run", nil))
				if response.Code == http.StatusServiceUnavailable {
					refused.Add(1)
				}
			}()
		}
		synctest.Wait()
		assert.EqualValues(t, maxRuns, begun.Load())

		finish <- struct{}{}
		time.Sleep(maxTime + time.Second)
		assert.EqualValues(t, maxRuns+1, begun.Load())
		assert.EqualValues(t, 1, refused.Load())
		close(finish)
	})
}
