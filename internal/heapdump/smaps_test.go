package heapdump

import (
	"os"
	"runtime"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestSmapsKeepsNamesWholeAndSumsDirtyPages(t *testing.T) {
	regions, err := parseSmaps(`00400000-00402000 r-xp 00000000 fe:00 247278       /srv/my  app: v2 (deleted)
Rss:                   8 kB
SwapPss:              99 kB
VmFlags: rd mr
ffffffffff600000-ffffffffff601000 rw-p 00000000 00:00 0 
Shared_Dirty:          1 kB
Private_Dirty:         2 kB
Swap:                  4 kB
`)
	require.NoError(t, err)
	assert.Equal(t, []Region{
		{Start: 0x400000, End: 0x402000, Resident: 8192, Permissions: "r-xp", Name: "/srv/my  app: v2 (deleted)"},
		{Start: 0xffffffffff600000, End: 0xffffffffff601000, Dirty: 3072, Swapped: 4096, Permissions: "rw-p"},
	}, regions)

	_, err = parseSmaps("nonsense\n")
	assert.ErrorContains(t, err, "nonsense")
}

func TestCurrentProcessSeesMemoryInUse(t *testing.T) {
	touched := slices.Repeat([]byte{1}, 16<<20)
	p, regions, err := CurrentProcess()
	require.NoError(t, err)
	assert.GreaterOrEqual(t, p.GoHeap, int64(len(touched)))
	assert.Greater(t, p.GoTotal, p.GoHeap)
	if runtime.GOOS == "linux" {
		assert.Equal(t, os.Getpid(), p.PID)
		assert.Greater(t, p.Resident, int64(len(touched)))
	} else {
		assert.Empty(t, regions)
	}
	runtime.KeepAlive(touched)
}
