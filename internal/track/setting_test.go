package track_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/swiftarc/swiftarc/internal/track"
	"github.com/swiftarc/swiftarc/refs"
)

func keepSetting(t *testing.T) {
	before := track.Setting()
	t.Cleanup(func() { _, _ = track.Apply(before) })
}

func TestASettingReadsBackAsItIsMeant(t *testing.T) {
	keepSetting(t)
	for text, want := range map[string]string{
		"":                          "off",
		" Sampled , main.Conn,":     "sampled,main.Conn",
		"b.Pair[int,string],a.T,50": "50,a.T,b.Pair[int,string]",
		"type:int,[]uint8":          "[]uint8,type:int",
	} {
		_, err := track.Apply(text)
		require.NoError(t, err, text)
		assert.Equal(t, want, track.Setting(), text)
	}
	before := track.Setting()
	for _, text := range []string{"ful", "main.Conn,on", "1.5", "-1", "full,off", "type:"} {
		_, err := track.Apply(text)
		assert.Error(t, err, text)
		assert.Equal(t, before, track.Setting(), text)
	}
}

type namedEarly struct{ n int }

func TestANameTracksATypeThatIsYetToBeUsed(t *testing.T) {
	keepSetting(t)
	unseen, err := track.Apply("track_test.namedEarly,track_test.missing")
	require.NoError(t, err)
	assert.Contains(t, unseen, "track_test.missing")
	named, other := refs.New(namedEarly{1}), refs.New(1)
	defer named.Release()
	defer other.Release()
	assert.NotNil(t, track.Find(named.ID()))
	assert.Nil(t, track.Find(other.ID()))
}
