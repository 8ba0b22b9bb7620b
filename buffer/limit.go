package buffer

import (
	"math"
	"os"
	"runtime"
	"strconv"
	"strings"
	"sync"

	"github.com/swiftarc/swiftarc/lifecycle"
)

// A budget counts the mappings that this package has made. Linux limits those of a
// process. At that limit munmap can fail, and Go's own allocator ends the program, so
// buffers must stop well short of it.
type budget struct {
	mu    sync.Mutex
	used  int
	limit int // 0 until it is first needed
}

var mappings budget

func (b *budget) take(n int) error {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.limit == 0 {
		b.limit = mappingLimit()
	}
	if n > b.limit-b.used {
		return refuse("mmap", lifecycle.ErrOverflow, "buffers use %d of the %d mappings that they may, and this needs %d more; "+
			"release some, or raise vm.max_map_count before the program starts", b.used, b.limit, n)
	}
	b.used += n
	return nil
}

func (b *budget) give(n int) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.used -= n
}

// mappingLimit leaves an eighth of the kernel's limit to Go, threads and C libraries.
func mappingLimit() int {
	if runtime.GOOS != "linux" {
		return math.MaxInt
	}
	text, _ := os.ReadFile("/proc/sys/vm/max_map_count")
	limit, err := strconv.Atoi(strings.TrimSpace(string(text)))
	if err != nil {
		limit = 65530 // the kernel's default
	}
	return limit - limit/8
}
