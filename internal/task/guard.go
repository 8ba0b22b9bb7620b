package task

import (
	"fmt"
	"log"

	"github.com/swiftarc/swiftarc/internal/seam"
)

// Guard runs work that has no caller to fail to, as on a goroutine that the library
// starts. Its error or its panic goes to the handler of object.SetErrorHandler, and no
// panic leaves Guard, not even the handler's. runtime.Goexit does leave it.
func Guard(during string, work func() error) {
	defer func() {
		switch value := recover().(type) {
		case nil:
		case error:
			report(fmt.Errorf("swiftarc: panic during %s: %w", during, value))
		default:
			report(fmt.Errorf("swiftarc: panic during %s: %v", during, value))
		}
	}()
	if err := work(); err != nil {
		report(err)
	}
}

func report(err error) {
	defer func() {
		if value := recover(); value != nil {
			log.Printf("swiftarc: the error handler panicked with %v, when given: %v", value, err)
		}
	}()
	seam.Object.Report(err)
}
