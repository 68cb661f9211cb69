package join

import (
	"bytes"
	"cmp"
	"slices"
	"sync"

	"golang.org/x/sys/cpu"
)

const (
	// pendingBatches is how many batches of a side may wait for their partners, beyond one for each goroutine.
	pendingBatches = 8
	batchBytes     = 128 << 10
	// settledRunBytes is below runBytes, since a pair takes a few bytes and shares the cache with waiting batches.
	settledRunBytes = 128 << 10
	// anchorMask makes one record in 16 an anchor, by its hash. Only anchors are looked up on the other side.
	// Once one has found its partner, its neighbours are tried against the partner's neighbours.
	anchorMask = 15
	// patience is how many batches in a row, beyond one for each goroutine, may find few partners before the data
	// is taken to be in no order.
	patience = 32
)

// A Window settles early the pairs of records that have the same bytes and
// arrive at about the same time, as nearly all do when two data sets are in one
// order. Of such a pair only the key and the two places are stored. Any other record goes to its
// Side as usual, so what a Window misses changes no result. Both sides must be fed side by side.
type Window struct {
	// Settled holds each settled pair as a record of the first side. OtherPlace reads its payload.
	Settled Side

	mutex   sync.Mutex
	moved   sync.Cond
	sides   [2]pending
	spare   []*Batch
	barren  int // how many batches in a row have found few partners
	stopped bool
}

type pending struct {
	batches []*Batch
	anchors map[uint64]cursor
	feeders []*Feeder
	ended   bool
}

type cursor struct {
	batch *Batch
	index int
}

// A pair is an item of a feeder's current batch, and where its partner lies.
type pair struct {
	index   int
	partner Place
}

// A Feeder adds the records of one goroutine through a Window.
type Feeder struct {
	window          *Window
	side            int
	writer, settled *Writer
	// current is this core's alone. Writing record by record to memory that another core has read would be far slower.
	current Batch
	stopped bool
	pairs   []pair
	done    []*Batch // taken out of the window, and not yet given back
	_       cpu.CacheLinePad
}

// NewFeeder returns a Feeder for side 0 or 1, which passes on to writer what it does not settle.
func (w *Window) NewFeeder(side int, writer *Writer) *Feeder {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	if w.moved.L == nil {
		w.moved.L = &w.mutex
		w.sides[0].anchors = map[uint64]cursor{}
		w.sides[1].anchors = map[uint64]cursor{}
	}
	f := &Feeder{
		window:  w,
		side:    side,
		writer:  writer,
		settled: w.Settled.newWriter(writer.budget/3, settledRunBytes),
		current: Batch{limit: batchBytes},
	}
	w.sides[side].feeders = append(w.sides[side].feeders, f)
	return f
}

// Batch implements Sink.
func (f *Feeder) Batch() *Batch {
	if f.stopped {
		return f.writer.Batch()
	}
	return &f.current
}

// Pass implements Sink.
func (f *Feeder) Pass() error {
	if f.stopped {
		return f.writer.Pass()
	}
	return f.offer()
}

// offer settles what it can of the current batch, and leaves a copy of the rest waiting.
func (f *Feeder) offer() error {
	w, b := f.window, &f.current
	w.mutex.Lock()
	w.spare = append(w.spare, f.done...)
	f.settle(b)
	f.publish(b)
	f.wait()
	w.mutex.Unlock()
	err := f.storePairs(b)
	for _, old := range f.done {
		err = cmp.Or(err, f.storeRest(old))
	}
	b.reset()
	return err
}

// settle pairs the items of a batch with equal ones that the other side has waiting.
func (f *Feeder) settle(b *Batch) {
	var next cursor
	anchors := f.window.sides[1-f.side].anchors
	f.pairs = f.pairs[:0]
	try := func(index int, other cursor) bool {
		if other.batch == nil || other.index < 0 || other.index >= len(other.batch.items) {
			return false
		}
		mine, theirs := &b.items[index], &other.batch.items[other.index]
		if mine.settled || theirs.settled || mine.hash != theirs.hash ||
			mine.key-mine.start != theirs.key-theirs.start ||
			!bytes.Equal(b.Bytes[mine.start:mine.end], other.batch.Bytes[theirs.start:theirs.end]) {
			return false
		}
		mine.settled, theirs.settled = true, true
		f.pairs = append(f.pairs, pair{index, theirs.at})
		b.settled++
		other.batch.settled++
		return true
	}
	for i := range b.items {
		next.index++
		if try(i, next) || b.items[i].hash&anchorMask != 0 {
			continue
		}
		if anchor := anchors[b.items[i].hash]; try(i, anchor) {
			next = anchor
			for back := 1; back <= i && try(i-back, cursor{anchor.batch, anchor.index - back}); {
				back++
			}
		}
	}
}

func (f *Feeder) storePairs(b *Batch) error {
	settled := f.settled.Batch()
	settled.Grow(len(f.pairs), 0)
	for i := range f.pairs {
		p := &f.pairs[i]
		it := &b.items[p.index]
		first, second := &it.at, &p.partner
		if f.side == 1 {
			first, second = second, first
		}
		start := len(settled.Bytes)
		settled.Bytes = appendPlace(append(settled.Bytes, b.Bytes[it.start:it.key]...), second)
		settled.AddSpan(it.hash, *first, start, int(it.key-it.start), len(settled.Bytes))
	}
	if settled.IsFull() {
		return f.settled.Pass()
	}
	return nil
}

// publish puts a batch among those that wait for partners.
func (f *Feeder) publish(b *Batch) {
	w := f.window
	own, other := &w.sides[f.side], &w.sides[1-f.side]
	w.barren++
	// Even in shuffled data a few anchors meet by chance.
	if len(f.pairs) > len(b.items)/(anchorMask+1) {
		w.barren = 0
	}
	w.stopped = w.stopped || w.barren > patience+len(own.feeders) || other.ended && len(other.batches) == 0
	if b.open() == 0 {
		w.moved.Broadcast()
		return
	}
	rest := w.emptyBatch()
	for from := 0; from < len(b.items); from++ {
		to := from
		for to < len(b.items) && !b.items[to].settled {
			to++
		}
		if to > from {
			rest.add(b, from, to)
		}
		from = to
	}
	for i := range rest.items {
		if hash := rest.items[i].hash; hash&anchorMask == 0 {
			own.anchors[hash] = cursor{rest, i}
			rest.anchored = append(rest.anchored, hash)
		}
	}
	own.batches = append(own.batches, rest)
	w.moved.Broadcast()
}

// add copies a run of items from another batch.
func (b *Batch) add(other *Batch, from, to int) {
	start, end := other.items[from].start, other.items[to-1].end
	shift := uint32(len(b.Bytes)) - start
	first := len(b.items)
	b.Bytes = append(b.Bytes, other.Bytes[start:end]...)
	b.items = append(b.items, other.items[from:to]...)
	for i := first; i < len(b.items) && shift != 0; i++ {
		it := &b.items[i]
		it.start, it.key, it.end = it.start+shift, it.key+shift, it.end+shift
	}
}

// wait holds back the side that is ahead, unless the other is just as stuck. It then takes out the batches that
// should wait no longer.
func (f *Feeder) wait() {
	w := f.window
	own, other := &w.sides[f.side], &w.sides[1-f.side]
	for own.isFull() && !other.isFull() && !other.ended && !w.stopped {
		w.moved.Wait()
	}
	f.done = own.take(f.done[:0], w.stopped)
	f.stopped = w.stopped
}

// isFull reports whether too many batches wait for partners. Those that are spent do not count.
func (p *pending) isFull() bool {
	waiting := 0
	for _, b := range p.batches {
		if !b.isSpent() {
			waiting++
		}
	}
	return waiting > pendingBatches+len(p.feeders)
}

// isSpent reports whether so little of a batch is still open, about a 32nd of a full one, that it is not worth keeping.
func (b *Batch) isSpent() bool { return b.open()*len(b.Bytes) < len(b.items)*(batchBytes/32) }

// take removes the batches that are spent, and the oldest if too many are left.
func (p *pending) take(taken []*Batch, all bool) []*Batch {
	oldest := p.isFull()
	p.batches = slices.DeleteFunc(p.batches, func(b *Batch) bool {
		if !all && !b.isSpent() {
			if !oldest {
				return false
			}
			oldest = false
		}
		for _, hash := range b.anchored {
			if p.anchors[hash].batch == b {
				delete(p.anchors, hash)
			}
		}
		taken = append(taken, b)
		return true
	})
	return taken
}

func (w *Window) emptyBatch() *Batch {
	if len(w.spare) == 0 {
		return &Batch{}
	}
	b := w.spare[len(w.spare)-1]
	w.spare = w.spare[:len(w.spare)-1]
	b.reset()
	return b
}

func (f *Feeder) storeRest(b *Batch) error {
	for i := 0; i < len(b.items) && b.open() > 0; i++ {
		if it := &b.items[i]; !it.settled {
			if err := Add(f.writer, it.hash, it.at, b.Bytes[it.start:it.end], int(it.key-it.start)); err != nil {
				return err
			}
		}
	}
	return nil
}

// End says that a side will add no more, so that the other does not wait for it. Always call it.
func (w *Window) End(side int) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	w.sides[side].ended = true
	if w.moved.L != nil {
		w.moved.Broadcast()
	}
}

// Drain passes on every record that is still waiting, once both sides have ended.
func (w *Window) Drain() error {
	for _, side := range w.sides {
		for i, f := range side.feeders {
			left := []*Batch{&f.current}
			if i == 0 {
				left = append(left, side.batches...)
			}
			for _, b := range left {
				if err := f.storeRest(b); err != nil {
					return err
				}
			}
		}
	}
	w.Settled.Seal()
	return nil
}
