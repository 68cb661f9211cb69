package main

import (
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/dustin/go-humanize"
)

const progressInterval = time.Second

// A progress shows on a terminal how far a long run has come. A nil progress shows nothing.
type progress struct {
	records atomic.Int64
	done    chan struct{}
	drawing sync.WaitGroup
}

func (a *app) startProgress() *progress {
	if !isTerminal(a.stderr) {
		return nil
	}
	p := &progress{done: make(chan struct{})}
	p.drawing.Go(func() {
		ticker := time.NewTicker(progressInterval)
		defer ticker.Stop()
		var shown int64
		var width int // of the line, to blank it at the end
		for {
			select {
			case <-ticker.C:
				if records := p.records.Load(); records > shown {
					width, _ = fmt.Fprintf(a.stderr, "\r%s records read", humanize.Comma(records))
					shown = records
				}
			case <-p.done:
				if width > 0 {
					fmt.Fprintf(a.stderr, "\r%*s\r", width, "")
				}
				return
			}
		}
	})
	return p
}

func (p *progress) counter() func(int) {
	if p == nil {
		return nil
	}
	return func(records int) { p.records.Add(int64(records)) }
}

func (p *progress) stop() {
	if p != nil {
		close(p.done)
		p.drawing.Wait()
	}
}
