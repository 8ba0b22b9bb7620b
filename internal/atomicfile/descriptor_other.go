//go:build !unix

package atomicfile

import "os"

func openDescriptor(dir, base string) (_ *os.File, isDescriptor bool, _ error) {
	return nil, false, nil
}
