package buffer

import "testing"

// LimitMappings lets a test make only that many more mappings.
func LimitMappings(t *testing.T, more int) {
	before := mappings.limit
	mappings.limit = mappings.used + more
	t.Cleanup(func() { mappings.limit = before })
}

func MappingsUsed() int { return mappings.used }
