package stream

import (
	"slices"
	"sync"

	"github.com/validator/validator/internal/tree"
)

// mostIdle bounds the files that a Cache keeps open while nobody reads them. The tables of one file are read one
// after another, so it need only hold a file for each side, and an archive around each.
const mostIdle = 4

// A Cache keeps a file of several tables open from one table to the next. Opening a workbook, an archive or a
// SQLite file copies all of it, which is too costly to do for each table.
// The zero Cache is ready, and is safe for concurrent use. A nil Cache keeps nothing.
type Cache struct {
	mutex sync.Mutex
	// entries has the most recently used last.
	entries  []*cacheEntry
	isClosed bool
}

// A CacheKey says which file is meant, and as what it was opened.
type CacheKey struct {
	Kind string
	File tree.Ref
	// Member is the file's name within File, if that is an archive.
	Member string
}

// A Closer is an open file that a Cache can hold.
type Closer interface{ Close() }

type cacheEntry struct {
	key   CacheKey
	users int // guarded by the cache's mutex

	opening sync.Mutex
	file    Closer // nil until it has been opened
}

// Borrow returns the file that has a key, and calls open if the cache lacks it. A failure is not remembered.
// The caller must call giveBack, and may do so more than once.
func Borrow[F Closer](c *Cache, key CacheKey, open func() (F, error)) (file F, giveBack func(), err error) {
	if c == nil {
		c = &Cache{isClosed: true}
	}
	entry := c.take(key)
	giveBack = sync.OnceFunc(func() { c.giveBack(entry) })
	entry.opening.Lock()
	defer entry.opening.Unlock()
	if entry.file == nil {
		file, err = open()
		if err != nil {
			giveBack()
			return file, nil, err
		}
		entry.file = file
	}
	return entry.file.(F), giveBack, nil
}

func (c *Cache) take(key CacheKey) *cacheEntry {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	entry := &cacheEntry{key: key}
	at := slices.IndexFunc(c.entries, func(kept *cacheEntry) bool { return kept.key == key })
	if at >= 0 {
		entry = c.entries[at]
		c.entries = slices.Delete(c.entries, at, at+1)
	}
	entry.users++
	c.entries = append(c.entries, entry)
	return entry
}

func (c *Cache) giveBack(entry *cacheEntry) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	entry.users--
	c.closeSurplus()
}

// Close closes the files that nobody reads. Each of the others is closed when it is given back.
func (c *Cache) Close() {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.isClosed = true
	c.closeSurplus()
}

// closeSurplus closes the idle files, but for those that were used last.
func (c *Cache) closeSurplus() {
	idle := 0
	for at := len(c.entries) - 1; at >= 0; at-- {
		entry := c.entries[at]
		if entry.users > 0 {
			continue
		}
		idle++
		if idle <= mostIdle && !c.isClosed {
			continue
		}
		if entry.file != nil {
			entry.file.Close()
		}
		c.entries = slices.Delete(c.entries, at, at+1)
	}
}
