package source

import (
	"context"
	"io"
	"runtime"
	"sync"

	"github.com/validator/validator/internal/parallel"
	"github.com/validator/validator/internal/source/stream"
)

// decodeAll has every core take pieces of a stream and decode them. It returns the error of the earliest piece.
func decodeAll(ctx context.Context, records stream.Stream, newSink func() Sink) error {
	workers := runtime.GOMAXPROCS(0)
	cursors := make([]stream.Cursor, workers)
	sinks := make([]Sink, workers)
	for i := range workers {
		cursors[i] = records.Cursor()
		sinks[i] = newSink()
	}
	var d dealer
	_ = parallel.Run(workers, func(i int) error { // the dealer keeps the error
		defer d.stop() // after a panic, no other cursor may take from the stream
		d.work(ctx, cursors[i], sinks[i])
		return nil
	})
	return d.err
}

// A dealer lets one cursor at a time take the next piece of a stream, and numbers the pieces.
type dealer struct {
	mutex   sync.Mutex
	dealt   int
	stopped bool

	err      error
	errPiece int // the number of the piece that err is from
}

func (d *dealer) work(ctx context.Context, cursor stream.Cursor, sink Sink) {
	for ctx.Err() == nil {
		piece, err := d.deal(cursor)
		if err == io.EOF { //nolint:errorlint // only a bare EOF is the end: one that is wrapped is a fault
			return
		}
		if err == nil {
			err = cursor.Decode(sink)
		}
		if err != nil {
			d.fail(piece, err)
			return
		}
	}
}

func (d *dealer) deal(cursor stream.Cursor) (piece int, err error) {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	if d.stopped {
		return 0, io.EOF
	}
	err = cursor.Take()
	d.stopped = err != nil
	d.dealt++
	return d.dealt, err
}

func (d *dealer) stop() {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	d.stopped = true
}

func (d *dealer) fail(piece int, err error) {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	d.stopped = true
	if d.err == nil || piece < d.errPiece {
		d.err = err
		d.errPiece = piece
	}
}
