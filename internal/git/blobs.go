package git

import (
	"bufio"
	"bytes"
	"cmp"
	"fmt"
	"io"
	"io/fs"
	"sync"
)

// smallBlob is the largest blob that is held in memory. A larger one is streamed by a process of its own.
const smallBlob = 1 << 20

// A blobReader reads blobs through one `git cat-file --batch`, started when first needed.
type blobReader struct {
	git program

	mutex    sync.Mutex
	batch    *call
	requests io.WriteCloser
	answers  *bufio.Reader
	err      error // set for good once the process has failed or was closed
}

func (b *blobReader) open(blob entry) (io.ReadCloser, error) {
	if blob.size <= smallBlob {
		content, err := b.read(blob)
		return io.NopCloser(bytes.NewReader(content)), err
	}
	c := b.git.call("cat-file", "blob", blob.id)
	out, err := c.stream()
	return &blobStream{call: c, out: out}, err
}

func (b *blobReader) read(blob entry) ([]byte, error) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	if b.batch == nil && b.err == nil {
		b.err = b.start()
	}
	if b.err != nil {
		return nil, b.err
	}
	content, err := b.exchange(blob)
	if err != nil {
		b.stop()
		b.err = b.batch.explain(err)
	}
	return content, b.err
}

func (b *blobReader) start() (err error) {
	b.batch = b.git.call("cat-file", "--batch")
	b.requests, err = b.batch.StdinPipe()
	if err != nil {
		return err
	}
	out, err := b.batch.stream()
	b.answers = bufio.NewReaderSize(out, 64<<10)
	return err
}

func (b *blobReader) exchange(blob entry) ([]byte, error) {
	if _, err := io.WriteString(b.requests, blob.id+"\n"); err != nil {
		return nil, err
	}
	answer, err := b.answers.ReadString('\n')
	if err != nil || answer != fmt.Sprintf("%s blob %d\n", blob.id, blob.size) {
		return nil, fmt.Errorf("object %s is missing or damaged", blob.id)
	}
	content := make([]byte, blob.size+1) // and a line end
	_, err = io.ReadFull(b.answers, content)
	return content[:blob.size], err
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
