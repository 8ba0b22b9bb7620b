package engine

import (
	"slices"
	"sync"

	"github.com/swiftarc/swiftarc/refs"
)

type blockKey struct{ table, index int }

// A blockCache keeps the blocks that were read last. Databases and their readers share it.
type blockCache struct {
	mu       sync.Mutex
	capacity int
	blocks   map[blockKey]refs.Strong[block]
	order    []blockKey // oldest first
}

func newBlockCache(capacity int) refs.Strong[blockCache] {
	return refs.New(blockCache{capacity: capacity, blocks: map[blockKey]refs.Strong[block]{}})
}

func (c *blockCache) lookUp(key blockKey) (refs.Strong[block], bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	b, ok := c.blocks[key]
	if !ok {
		return refs.Strong[block]{}, false
	}
	return b.Retain(), true
}

// insert takes over b.
func (c *blockCache) insert(key blockKey, b refs.Strong[block]) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if _, raced := c.blocks[key]; raced {
		b.Release()
		return
	}
	c.blocks[key] = b
	c.order = append(c.order, key)
	for len(c.order) > c.capacity {
		oldest := c.order[0]
		c.order = c.order[1:]
		victim := c.blocks[oldest]
		delete(c.blocks, oldest)
		victim.Release()
	}
}

func (c *blockCache) load(t *Table, i int) (refs.Strong[block], error) {
	key := blockKey{t.number, i}
	if b, ok := c.lookUp(key); ok {
		return b, nil
	}
	b, err := t.readBlock(i)
	if err != nil {
		return b, err
	}
	c.insert(key, b.Retain())
	return b, nil
}

// evictTable drops the blocks of a table that has been compacted away.
func (c *blockCache) evictTable(number int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for key, b := range c.blocks {
		if key.table == number {
			b.Release()
			delete(c.blocks, key)
		}
	}
	c.order = slices.DeleteFunc(c.order, func(key blockKey) bool { return key.table == number })
}
