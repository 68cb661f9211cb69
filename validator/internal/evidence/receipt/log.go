package receipt

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"hash"
	"io"
	"strings"
	"sync"
)

const (
	// tailBytes is how much of the end of its log a receipt keeps.
	tailBytes = 8 << 10
	// longLine is the length at which a line is passed on in parts, before it has ended.
	longLine = 256 << 10
	// heldBack is how much of such a line waits for more, in case a secret starts in it.
	heldBack = 64 << 10
)

// A log gathers what a command prints. It masks secrets first, so that neither the echo, the tail nor
// the digest tells anything about them.
type log struct {
	hidden  secrets
	streams []*stream

	mutex sync.Mutex
	echo  io.Writer
	hash  hash.Hash
	bytes int64
	tail  []byte
}

func newLog(echo io.Writer, hidden secrets) *log {
	return &log{hidden: hidden, echo: echo, hash: sha256.New()}
}

// stream returns a writer into the log, for one goroutine.
func (l *log) stream() io.Writer {
	s := &stream{log: l}
	l.streams = append(l.streams, s)
	return s
}

func (l *log) add(unmasked []byte) {
	content := []byte(l.hidden.mask(string(unmasked)))
	l.mutex.Lock()
	defer l.mutex.Unlock()
	_, _ = l.echo.Write(content) // a closed terminal must not change what becomes of the command
	l.hash.Write(content)
	l.bytes += int64(len(content))
	l.tail = append(l.tail, content...)
	l.tail = l.tail[max(0, len(l.tail)-tailBytes):]
}

// close passes on what the streams still hold, and describes the log.
func (l *log) close() Output {
	for _, s := range l.streams {
		s.passOn(len(s.pending))
	}
	return Output{
		SHA256: hex.EncodeToString(l.hash.Sum(nil)),
		Bytes:  l.bytes,
		Tail:   strings.ToValidUTF8(string(l.tail), "?"),
	}
}

// A stream passes whole lines to a log, so that a secret is masked however the writes cut it.
type stream struct {
	log     *log
	pending []byte
}

func (s *stream) Write(content []byte) (int, error) {
	before := len(s.pending)
	s.pending = append(s.pending, content...)
	if end := bytes.LastIndexAny(content, "\r\n"); end >= 0 {
		s.passOn(before + end + 1)
	}
	if len(s.pending) > longLine {
		s.passOn(s.log.hidden.safeCut(string(s.pending), len(s.pending)-heldBack))
	}
	return len(content), nil
}

func (s *stream) passOn(count int) {
	if count > 0 {
		s.log.add(s.pending[:count])
		s.pending = s.pending[count:]
	}
}
