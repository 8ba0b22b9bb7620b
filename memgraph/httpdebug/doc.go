// Package httpdebug serves a running program's objects over HTTP, in the manner of
// net/http/pprof. Importing it registers nothing. Mount it under any prefix:
//
//	mux.Handle("/debug/swiftarc/", httpdebug.Handler())
//
// Every page is safe beside any correct program. Below the prefix there are:
//
//	(nothing)       links to these pages, and a form for the tracking switch
//	totals          objects and bytes by type and state
//	metrics         the same, in Prometheus's text format
//	retains?n=N     the N lines with the oldest unreleased retains (default 20)
//	holders?id=ID   the unreleased retains of one object, by line
//	profile         unreleased retains, as a pprof profile
//	snapshot        a live snapshot; with ?headers=1, one of headers only
//	view            the viewer on a live snapshot; it takes ?id=ID, ?all=1 and ?limit=N
//	tracking        what is tracked; a POST changes that
//
// With ?json=1, totals, retains, holders and tracking answer in JSON. With ?stacks=1,
// retains and holders add each line's callers. The memgraph command takes the prefix's
// URL in place of a file.
//
// # The tracking switch
//
// A POST to tracking takes these form values. Track and untrack may be repeated.
//
//	rate=RATE      off, sampled, full or a number: see [memgraph.SetTracking]
//	track=WHAT     a type's name, such as main.Conn, or one object's ID
//	untrack=WHAT   the same, to stop
//
// A POST that a browser sends from another origin is refused.
//
// # Who may connect
//
// The handler authenticates nobody. It shows no payload data, but it shows the names of
// types and the paths of source and mapped files, and it can slow the program. Serve it
// where you would serve net/http/pprof: on loopback, or behind your own authentication.
package httpdebug
