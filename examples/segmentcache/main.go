// Segmentcache shares mapped files as a storage engine would.
//
// A writer keeps moving money between accounts. Each transfer writes two new files and
// swaps in a version that lists them. Meanwhile readers map the files of whichever
// version is current, and queue views of them for an auditor, who checks that the
// total never changes. An old file is unmapped, closed and deleted by whichever
// goroutine is the last to use it.
//
//	go run ./examples/segmentcache
package main

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"log"
	"math/rand/v2"
	"os"
	"sync"

	"github.com/swiftarc/swiftarc/memgraph"
	"github.com/swiftarc/swiftarc/refs"
)

const (
	accounts  = 8 // each is a shard
	opening   = 1000
	transfers = 300
	readers   = 4
)

func main() {
	dir, err := os.MkdirTemp("", "segmentcache")
	if err != nil {
		log.Fatal(err)
	}
	if err := errors.Join(run(os.Stdout, dir), os.RemoveAll(dir)); err != nil {
		log.Fatal(err)
	}
}

func run(out io.Writer, dir string) error {
	s := newStore(dir, accounts)
	audited, err := work(s)
	if err = errors.Join(err, s.close()); err != nil {
		return err
	}
	files, err := os.ReadDir(dir)
	if err != nil {
		return err
	}
	left := memgraph.Stats().Total
	fmt.Fprintf(out, "audited %d scans during %d transfers: the total was always %d\n", audited, transfers, accounts*opening)
	fmt.Fprintf(out, "wrote %d files, of which %d are on disk\n", accounts+2*transfers, len(files))
	fmt.Fprintf(out, "left: %d open tables, %d mapped bytes, %d objects\n", s.tables.Len(), left.OffHeap, left.Objects)
	return nil
}

var errFinished = errors.New("the writer has finished")

// work runs the writer, the readers and the auditor. The first to stop cancels the
// others, with scans still in the queue and readers still waiting to add theirs.
func work(s *store) (audited int, err error) {
	ctx, stop := context.WithCancelCause(context.Background())
	defer stop(nil)
	scans := refs.NewQueue[scan](ctx, 2)

	var balances [accounts]int64
	changes := map[int][]byte{}
	for i := range balances {
		balances[i], changes[i] = opening, encode(opening)
	}
	if err := s.commit(changes); err != nil {
		return 0, err
	}

	var wg sync.WaitGroup
	progress := make(chan struct{}, 1)
	for range readers {
		wg.Go(func() { stop(read(ctx, s, scans)) })
	}
	wg.Go(func() { stop(write(ctx, s, balances, progress)) })
	wg.Go(func() { stop(audit(ctx, scans, &audited, progress)) })
	wg.Wait()

	if err = context.Cause(ctx); err == errFinished {
		err = nil
	}
	return audited, errors.Join(err, scans.Close())
}

func encode(balance int64) []byte { return binary.LittleEndian.AppendUint64(nil, uint64(balance)) }

// write waits for the auditor's progress before each transfer, so that their work overlaps.
func write(ctx context.Context, s *store, balances [accounts]int64, progress <-chan struct{}) error {
	for range transfers {
		select {
		case <-progress:
		case <-ctx.Done():
			return context.Cause(ctx)
		}
		pair, amount := rand.Perm(accounts), rand.Int64N(100)
		from, to := pair[0], pair[1]
		balances[from] -= amount
		balances[to] += amount
		if err := s.commit(map[int][]byte{from: encode(balances[from]), to: encode(balances[to])}); err != nil {
			return err
		}
	}
	return errFinished
}

func read(ctx context.Context, s *store, scans *refs.Queue[scan]) error {
	for {
		result, err := s.scan(ctx, 0, 8)
		if err != nil {
			return err
		}
		if err := scans.Send(ctx, refs.Move(&result)); err != nil {
			return err
		}
	}
}

func audit(ctx context.Context, scans *refs.Queue[scan], audited *int, progress chan<- struct{}) error {
	for {
		result, err := scans.Receive(ctx)
		if err != nil {
			return err
		}
		number, total := result.version, int64(0)
		for _, p := range result.pages {
			total += int64(binary.LittleEndian.Uint64(p.bytes.Get().Bytes()))
		}
		refs.Destroy(&result)
		if total != accounts*opening {
			return fmt.Errorf("version %d has a total of %d", number, total)
		}
		*audited++
		select {
		case progress <- struct{}{}:
		default:
		}
	}
}
