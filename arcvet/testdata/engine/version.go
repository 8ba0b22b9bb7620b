package engine

import (
	"bytes"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/swiftarc/swiftarc/refs"
)

const numLevels = 2

// A version is the set of tables at one moment, and never changes. Level 0 is newest
// first. The tables of level 1 are in order of key, and do not overlap.
type version struct {
	levels [numLevels][]refs.Strong[Table]
}

// A versionEdit is the difference between two versions.
type versionEdit struct {
	level   int
	added   []refs.Strong[Table]
	removed map[int]bool
}

func (e *versionEdit) release() { refs.Destroy(&e.added) }

func (v *version) apply(edit *versionEdit) refs.Strong[version] {
	var next version
	for _, t := range edit.added {
		next.levels[edit.level] = append(next.levels[edit.level], t.Retain())
	}
	for level, tables := range v.levels {
		for _, t := range tables {
			if !edit.removed[t.Get().number] {
				next.levels[level] = append(next.levels[level], t.Retain())
			}
		}
	}
	slices.SortFunc(next.levels[1], func(a, b refs.Strong[Table]) int {
		return bytes.Compare(a.Get().smallest, b.Get().smallest)
	})
	return refs.New(next)
}

// each calls visit with each table until it fails.
func (v *version) each(visit func(level int, t refs.Strong[Table]) error) error {
	for level, tables := range v.levels {
		for _, t := range tables {
			if err := visit(level, t); err != nil {
				return err
			}
		}
	}
	return nil
}

// find returns the newest entry for key that is no later than seq, and the block that it is in.
func (v *version) find(cache *blockCache, key []byte, seq uint64) (entry, refs.Strong[block], error) {
	for _, tables := range v.levels {
		for _, t := range tables {
			if !t.Get().overlaps(key, key) {
				continue
			}
			b, err := cache.load(t.Get(), t.Get().seek(key))
			if err != nil {
				return entry{}, refs.Strong[block]{}, err
			}
			entries := b.Get().entries
			i, _ := slices.BinarySearchFunc(entries, entry{key: key, seq: seq}, compareEntries)
			if i < len(entries) && bytes.Equal(entries[i].key, key) {
				return entries[i], b, nil
			}
			b.Release()
		}
	}
	return entry{}, refs.Strong[block]{}, ErrNotFound
}

func (db *DB) writeManifest(v *version) error {
	var numbers [numLevels][]int
	v.each(func(level int, t refs.Strong[Table]) error {
		numbers[level] = append(numbers[level], t.Get().number)
		return nil
	})
	data, err := json.Marshal(numbers)
	if err != nil {
		return err
	}
	return db.opts.WriteFile(filepath.Join(db.dir, "MANIFEST"), data)
}

func (db *DB) readManifest() (refs.Strong[version], error) {
	return refs.Init(func(v *version) error {
		data, err := os.ReadFile(filepath.Join(db.dir, "MANIFEST"))
		if errors.Is(err, fs.ErrNotExist) {
			return nil
		} else if err != nil {
			return err
		}
		var numbers [numLevels][]int
		if err := json.Unmarshal(data, &numbers); err != nil {
			return err
		}
		for level := range numbers {
			for _, number := range numbers[level] {
				t, err := openTable(db.path(number, "sst"), number)
				if err != nil {
					return err
				}
				db.seq = max(db.seq, t.Get().lastSeq)
				db.nextFile.Store(max(db.nextFile.Load(), int64(number)))
				v.levels[level] = append(v.levels[level], t.Take())
			}
		}
		return nil
	})
}

// install makes the edit durable, and then current. Only the background goroutine calls it.
func (db *DB) install(edit *versionEdit) error {
	old, _ := db.current.Load()
	defer old.Release()
	next := old.Get().apply(edit)
	if err := db.writeManifest(next.Get()); err != nil {
		next.Release()
		for _, t := range edit.added {
			t.Get().obsolete.Store(true)
		}
		return err
	}
	db.current.Store(next.Take())
	for _, t := range edit.added {
		for _, l := range db.opts.Listeners {
			l.TableCreated(t)
		}
	}
	return old.Get().each(func(_ int, t refs.Strong[Table]) error {
		if edit.removed[t.Get().number] {
			t.Get().obsolete.Store(true)
			db.cache.Get().evictTable(t.Get().number)
		}
		return nil
	})
}
