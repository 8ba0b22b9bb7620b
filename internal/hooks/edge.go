package hooks

// TicketOf returns the ticket in an object.Edge, or 0 if its target is not tracked.
// Package object sets it when it is initialised, for package memgraph.
var TicketOf func(edge any) uint64
