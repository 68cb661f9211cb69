package git

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
)

const (
	lfsFilter      = "lfs"
	pointerVersion = "version https://git-lfs.github.com/spec/v1\n"
	longestPointer = 1024
)

// A pointer is what git stores in the place of a Git LFS file.
type pointer struct {
	digest string
	size   int64
}

var pointerFields = regexp.MustCompile(`(?m)^oid sha256:([0-9a-f]{64})\nsize ([0-9]+)$`)

func parsePointer(content []byte) (pointer, bool) {
	if len(content) >= longestPointer || !bytes.HasPrefix(content, []byte(pointerVersion)) {
		return pointer{}, false
	}
	fields := pointerFields.FindSubmatch(content)
	if fields == nil {
		return pointer{}, false
	}
	return pointer{digest: string(fields[1]), size: number(string(fields[2]))}, true
}

// An lfsStore is the folder in which Git LFS keeps the content that it has fetched.
type lfsStore string

func (r *Repo) lfsStore(settings settings) lfsStore {
	if filepath.IsAbs(settings.lfsStorage) {
		return lfsStore(filepath.Join(settings.lfsStorage, "objects"))
	}
	return lfsStore(filepath.Join(r.common, settings.lfsStorage, "objects"))
}

// inUse reports whether Git LFS has fetched or stored anything.
func (s lfsStore) inUse() bool {
	folders, _ := os.ReadDir(string(s))
	return len(folders) > 0
}

// find returns the file that holds a pointer's content, if the store has it whole.
func (s lfsStore) find(p pointer) (string, bool) {
	name := filepath.Join(string(s), p.digest[:2], p.digest[2:4], p.digest)
	file, err := openWithoutWaiting(name)
	if err != nil {
		return "", false
	}
	defer file.Close()
	hash := sha256.New()
	size, err := io.Copy(hash, io.LimitReader(file, p.size+1))
	return name, err == nil && size == p.size && sum(hash) == p.digest
}

// pointTo replaces a file by the pointer that Git LFS stores for it. An empty file and a pointer stay as they are.
func (r *Repo) pointTo(file *workFile) error {
	var small bytes.Buffer
	hash := sha256.New()
	to := io.Writer(hash)
	if file.size < longestPointer {
		to = io.MultiWriter(hash, &small)
	}
	if err := r.copyFile(to, file); err != nil {
		return r.unreadable(file, err)
	}
	if _, isPointer := parsePointer(small.Bytes()); isPointer || file.size == 0 {
		return nil
	}
	file.literal = fmt.Appendf(nil, "%soid sha256:%s\nsize %d\n", pointerVersion, sum(hash), file.size)
	file.id = r.format.id("blob", file.literal)
	return nil
}
