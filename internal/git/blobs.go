package git

import (
	"bufio"
	"bytes"
	"cmp"
	"fmt"
	"io"
	"io/fs"
	"strconv"
	"strings"
	"sync"
)

// smallBlob is the largest blob that is held in memory. A larger one is streamed by a process of its own.
const smallBlob = 1 << 20

// A blobReader reads blobs through one `git cat-file --batch-command`, started when first needed.
type blobReader struct {
	git program

	mutex    sync.Mutex
	batch    *call
	requests io.WriteCloser
	answers  *bufio.Reader
	err      error // set for good once the process has failed or was closed
}

func (b *blobReader) open(id string, size int64) (io.ReadCloser, error) {
	if size <= smallBlob {
		content, err := b.read(id)
		return io.NopCloser(bytes.NewReader(content)), err
	}
	c := b.git.call("cat-file", "blob", id)
	out, err := c.stream()
	return &blobStream{call: c, out: out}, err
}

func (b *blobReader) size(id string) (size int64, err error) {
	err = b.exchange(func() error {
		size, err = b.request("info", id)
		return err
	})
	return size, err
}

func (b *blobReader) read(id string) (content []byte, err error) {
	err = b.exchange(func() error {
		size, err := b.request("contents", id)
		if err != nil {
			return err
		}
		withLineEnd := make([]byte, size+1)
		content = withLineEnd[:size]
		_, err = io.ReadFull(b.answers, withLineEnd)
		return err
	})
	return content, err
}

// exchange gives talk the process to itself. After a failure its answers are out of step, so it is ended.
func (b *blobReader) exchange(talk func() error) error {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	if b.batch == nil && b.err == nil {
		b.err = b.start()
	}
	if b.err != nil {
		return b.err
	}
	if err := talk(); err != nil {
		b.stop()
		b.err = b.batch.explain(err)
	}
	return b.err
}

func (b *blobReader) start() (err error) {
	b.batch = b.git.call("cat-file", "--batch-command")
	b.requests, err = b.batch.StdinPipe()
	if err != nil {
		return err
	}
	out, err := b.batch.stream()
	b.answers = bufio.NewReaderSize(out, 64<<10)
	return err
}

// request sends a command and reads the first line of the answer, which gives the blob's size.
func (b *blobReader) request(command, id string) (int64, error) {
	if _, err := io.WriteString(b.requests, command+" "+id+"\n"); err != nil {
		return 0, err
	}
	answer, err := b.answers.ReadString('\n')
	size, isBlob := strings.CutPrefix(answer, id+" blob ")
	if err != nil || !isBlob {
		return 0, fmt.Errorf("object %s is missing or damaged", id)
	}
	return strconv.ParseInt(strings.TrimSpace(size), 10, 64)
}

func (b *blobReader) stop() {
	b.requests.Close()
	b.batch.abandon()
}

func (b *blobReader) close() {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	if b.batch != nil && b.err == nil {
		b.stop()
	}
	b.err = fs.ErrClosed
}

// abandon ends a call whose result nobody wants.
func (c *call) abandon() {
	_ = c.Process.Kill()
	_ = c.Wait()
}

// A blobStream ends in io.EOF only if git ended well, so that a cut blob never passes for a whole one.
type blobStream struct {
	call *call
	out  io.Reader
	end  error
}

func (s *blobStream) Read(buffer []byte) (int, error) {
	if s.end != nil {
		return 0, s.end
	}
	n, err := s.out.Read(buffer)
	if err != nil {
		s.end = cmp.Or(s.call.explain(s.call.Wait()), err)
	}
	return n, s.end
}

func (s *blobStream) Close() error {
	if s.end == nil {
		s.call.abandon()
	}
	s.end = fs.ErrClosed
	return nil
}
