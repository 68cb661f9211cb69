package main

import (
	"fmt"
	"io"
	"sync"
	"sync/atomic"
	"time"

	"github.com/dustin/go-humanize"
)

const progressInterval = time.Second

// A progress shows on a terminal how far a long run has come. A nil progress shows nothing.
type progress struct {
	records, tables, tablesDone atomic.Int64

	done    chan struct{}
	drawing sync.WaitGroup
}

func (a *app) startProgress() *progress {
	if !isTerminal(a.stderr) {
		return nil
	}
	p := &progress{done: make(chan struct{})}
	p.drawing.Go(func() { p.draw(a.stderr) })
	return p
}

// draw rewrites one line until the run is done, and then blanks it.
func (p *progress) draw(terminal io.Writer) {
	ticker := time.NewTicker(progressInterval)
	defer ticker.Stop()
	shown := ""
	for {
		select {
		case <-ticker.C:
			if line := p.line(); line != shown {
				fmt.Fprintf(terminal, "\r%-*s", len(shown), line)
				shown = line
			}
		case <-p.done:
			if shown != "" {
				fmt.Fprintf(terminal, "\r%*s\r", len(shown), "")
			}
			return
		}
	}
}

func (p *progress) line() string {
	records := p.records.Load()
	if records == 0 {
		return ""
	}
	line := humanize.Comma(records) + " records read"
	if tables := p.tables.Load(); tables > 0 {
		line += fmt.Sprintf(", %d of %d tables done", p.tablesDone.Load(), tables)
	}
	return line
}

func (p *progress) tableCounter() func(done, all int) {
	if p == nil {
		return nil
	}
	return func(done, all int) {
		p.tablesDone.Store(int64(done))
		p.tables.Store(int64(all))
	}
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
