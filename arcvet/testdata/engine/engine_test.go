package engine

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/swiftarc/swiftarc/arctest"
	"github.com/swiftarc/swiftarc/buffer"
)

func small() Options {
	return Options{MemtableSize: 600, BlockSize: 60, TableSize: 300, CacheBlocks: 4, CompactAt: 5}
}

func start(t *testing.T) string {
	arctest.Check(t)
	buffer.SetGuard(256) // where it is supported, bytes that outlive their buffer crash
	return t.TempDir()
}

func open(t *testing.T, dir string, opts Options) *DB {
	db, err := Open(dir, opts)
	require.NoError(t, err)
	return db
}

func key(i int) []byte { return fmt.Appendf(nil, "k%03d", i) }

func fill(t *testing.T, db *DB, n int, value string) {
	for i := range n {
		require.NoError(t, db.Put(key(i), []byte(value)))
	}
}

func drain(t *testing.T, it *Iterator) map[string]string {
	got := map[string]string{}
	for it.Next() {
		got[string(it.Key())] = string(it.Value())
	}
	require.NoError(t, it.Close())
	return got
}

func contents(t *testing.T, db *DB) map[string]string {
	it, err := db.NewIterator(nil)
	require.NoError(t, err)
	return drain(t, it)
}

func files(t *testing.T, dir, pattern string) []string {
	names, err := filepath.Glob(filepath.Join(dir, pattern))
	require.NoError(t, err)
	return names
}

func TestAgreesWithAMapAcrossRestarts(t *testing.T) {
	dir, want, random := start(t), map[string]string{}, rand.New(rand.NewPCG(1, 2))
	for round := range 2 {
		db := open(t, dir, small())
		for i := range 150 {
			if k := key(random.IntN(60)); random.IntN(5) == 0 {
				require.NoError(t, db.Delete(k))
				delete(want, string(k))
			} else {
				want[string(k)] = fmt.Sprint(round, i)
				require.NoError(t, db.Put(k, []byte(want[string(k)])))
			}
		}
		if round == 1 {
			require.NoError(t, db.Flush())
		}
		for i := range 120 {
			value, err := db.Get(key(i / 2))
			assert.Equal(t, want[string(key(i/2))], string(value))
			assert.Equal(t, value == nil, errors.Is(err, ErrNotFound))
		}
		assert.Equal(t, want, contents(t, db))
		require.NoError(t, db.Verify())
		require.NoError(t, db.Close())
		assert.ErrorIs(t, db.Flush(), ErrClosed)
	}
}

func TestReadersOutliveCompactionAndClose(t *testing.T) {
	dir := start(t)
	db := open(t, dir, small())
	fill(t, db, 90, "old")
	require.NoError(t, db.Flush())
	require.NoError(t, db.Put(key(1), []byte("recent")))
	want := contents(t, db)

	snap, err := db.NewSnapshot()
	require.NoError(t, err)
	it, err := db.NewIterator(key(70))
	require.NoError(t, err)
	unfinished, err := db.NewIterator(nil)
	require.NoError(t, err)
	inTable, err := db.Pin(key(0))
	require.NoError(t, err)
	inMemory, err := db.Pin(key(1))
	require.NoError(t, err)
	var exported bytes.Buffer
	begin := make(chan struct{})
	done := db.Export(&exported, begin)

	fill(t, db, 90, "new")
	require.NoError(t, db.Flush())
	require.NoError(t, db.Close())
	pinned := len(files(t, dir, "*.sst"))

	all, err := snap.NewIterator(nil)
	require.NoError(t, err)
	snap.Close()
	assert.Equal(t, want, drain(t, all))
	maps.DeleteFunc(want, func(k, _ string) bool { return k < string(key(70)) })
	assert.Equal(t, want, drain(t, it))
	assert.True(t, unfinished.Next())
	require.NoError(t, unfinished.Close())
	close(begin)
	require.NoError(t, <-done)
	assert.Contains(t, exported.String(), "k089old")
	assert.Equal(t, "old", string(inTable.Bytes()))
	assert.Equal(t, "recent", string(inMemory.Bytes()))
	inTable.Close()
	inMemory.Close()
	assert.Less(t, len(files(t, dir, "*.sst")), pinned)
}

func TestTransactions(t *testing.T) {
	db := open(t, start(t), small())
	defer db.Close()
	fill(t, db, 5, "base")
	loser, err := db.Begin()
	require.NoError(t, err)
	require.NoError(t, loser.Put(key(1), []byte("loser")))

	require.NoError(t, db.Update(func(txn *Txn) error {
		require.NoError(t, txn.Put(key(2), []byte("forgotten")))
		txn.Reset()
		require.NoError(t, txn.Put(key(9), []byte("added")))
		require.NoError(t, txn.Delete(key(0)))
		value, err := txn.Get(key(2))
		require.NoError(t, err)
		return txn.Put(key(1), append(value, '!'))
	}))
	assert.ErrorIs(t, loser.Commit(), ErrConflict)
	assert.ErrorIs(t, db.Update(func(txn *Txn) error { return txn.Put(key(3), make([]byte, chunkSize)) }), ErrTooLarge)
	assert.Equal(t, map[string]string{"k001": "base!", "k002": "base", "k003": "base", "k004": "base", "k009": "added"}, contents(t, db))
}

func TestFailedWritesLoseNothing(t *testing.T) {
	for _, suffix := range []string{".sst", "MANIFEST"} {
		dir, opts := start(t), small()
		var writes atomic.Int32
		opts.MemtableSize = 1 << 20
		opts.WriteFile = func(path string, data []byte) error {
			if strings.HasSuffix(path, suffix) && (suffix == "MANIFEST" || writes.Add(1) > 1) {
				return os.ErrPermission
			}
			return os.WriteFile(path, data, 0o600)
		}
		db := open(t, dir, opts)
		fill(t, db, 250, "v")
		assert.ErrorIs(t, db.Flush(), os.ErrPermission)
		assert.Len(t, contents(t, db), 250)
		assert.Empty(t, files(t, dir, "*.sst"))
		require.NoError(t, db.Close())
	}
}

func TestDamagedFiles(t *testing.T) {
	dir := start(t)
	db := open(t, dir, small())
	fill(t, db, 90, "v")
	require.NoError(t, db.Flush())
	require.NoError(t, db.Close())
	damage := func(pattern string, change func([]byte) []byte) {
		for _, name := range files(t, dir, pattern) {
			data, err := os.ReadFile(name)
			require.NoError(t, err)
			require.NoError(t, os.WriteFile(name, change(data), 0o600))
		}
	}

	damage("*.sst", func(data []byte) []byte { data[4]++; return data })
	db = open(t, dir, small())
	assert.ErrorIs(t, db.Verify(), ErrCorrupt)
	_, err := db.Get(key(0))
	assert.ErrorIs(t, err, ErrCorrupt)
	_, err = db.NewIterator(nil)
	assert.ErrorIs(t, err, ErrCorrupt)
	require.NoError(t, db.Close())

	for _, pattern := range []string{"*.log", "*.sst"} {
		damage(pattern, func(data []byte) []byte { return append(data, 1) })
		_, err = Open(dir, small())
		assert.ErrorIs(t, err, ErrCorrupt)
	}
}

func TestArchiver(t *testing.T) {
	dir, opts, archiver := start(t), small(), &Archiver{Limit: 6}
	defer archiver.Close()
	opts.Listeners = []Listener{archiver}
	db := open(t, dir, opts)
	fill(t, db, 120, "v")
	require.NoError(t, db.Close())

	_, ok := archiver.Latest()
	assert.True(t, ok)
	calls := 0
	assert.Equal(t, 3, archiver.Ship(func(_ string, data []byte) error {
		if calls++; calls%2 == 0 || !bytes.Contains(data, []byte("k")) {
			return os.ErrDeadlineExceeded
		}
		return nil
	}))
}
