package golangci

import (
	"testing"

	"github.com/golangci/plugin-module-register/register"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestTheSettingsReachTheAnalyzer(t *testing.T) {
	newPlugin, err := register.GetPlugin("arcvet")
	require.NoError(t, err)
	for want, settings := range map[string]any{"true": map[string]any{"strict": true}, "false": nil} {
		p, err := newPlugin(settings)
		require.NoError(t, err)
		analyzers, err := p.BuildAnalyzers()
		require.NoError(t, err)
		require.Len(t, analyzers, 1)
		assert.Equal(t, want, analyzers[0].Flags.Lookup("strict").Value.String())
	}
	_, err = newPlugin(map[string]any{"stirct": true})
	assert.ErrorContains(t, err, "stirct")
}
