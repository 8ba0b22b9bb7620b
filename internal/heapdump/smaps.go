package heapdump

import (
	"fmt"
	"os"
	"runtime"
	"strings"

	"github.com/pkg/errors"
)

func currentRegions() ([]Region, error) {
	if runtime.GOOS != "linux" {
		return nil, nil
	}
	smaps, err := os.ReadFile("/proc/self/smaps")
	if err != nil {
		return nil, errors.WithStack(err)
	}
	return parseSmaps(string(smaps))
}

// parseSmaps reads the format of proc_pid_smaps(5): for each mapping, a line
// "start-end mode offset device inode name", then lines of "Key: value kB".
func parseSmaps(smaps string) ([]Region, error) {
	var regions []Region
	for line := range strings.Lines(smaps) {
		line = strings.TrimSuffix(line, "\n")
		key, value, _ := strings.Cut(line, " ")
		var err error
		switch {
		case !strings.HasSuffix(key, ":"):
			var r Region
			_, err = fmt.Sscanf(line, "%x-%x %s", &r.Start, &r.End, &r.Permissions)
			if columns := strings.SplitN(line, " ", 6); len(columns) == 6 {
				r.Name = strings.TrimLeft(columns[5], " ")
			}
			regions = append(regions, r)
		case len(regions) > 0:
			if total := regions[len(regions)-1].totalFor(key); total != nil {
				var kB int64
				_, err = fmt.Sscanf(value, "%d kB", &kB)
				*total += kB << 10
			}
		}
		if err != nil {
			return nil, errors.Wrapf(err, "reading the smaps line %q", line)
		}
	}
	return regions, nil
}

// totalFor returns the field that an smaps key adds to, or nil.
func (r *Region) totalFor(key string) *int64 {
	switch key {
	case "Rss:":
		return &r.Resident
	case "Private_Dirty:", "Shared_Dirty:":
		return &r.Dirty
	case "Swap:":
		return &r.Swapped
	}
	return nil
}
