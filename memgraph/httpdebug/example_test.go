package httpdebug_test

import (
	"expvar"
	"log"
	"net/http"

	"github.com/swiftarc/swiftarc/memgraph"
	"github.com/swiftarc/swiftarc/memgraph/httpdebug"
)

func ExampleHandler() {
	expvar.Publish("swiftarc", memgraph.StatsVar{})

	debug := http.NewServeMux()
	debug.Handle("/debug/swiftarc/", httpdebug.Handler())
	debug.Handle("/debug/vars", expvar.Handler())
	log.Print(http.ListenAndServe("localhost:6060", debug))
}
