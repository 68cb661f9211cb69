package git_test

import (
	"encoding/hex"
	"errors"
	"io"
	"io/fs"
	"os"
	"strings"
	"sync"
	"testing"
	"testing/fstest"

	"github.com/validator/validator/internal/gittest"
)

func TestSnapshotIsAFileSystem(t *testing.T) {
	for _, format := range []string{"sha1", "sha256"} {
		r := gittest.New(t, "--object-format="+format)
		names := []string{"a", "dir.txt", "dir/é b", "dir/deep/-c"}
		for _, name := range names {
			r.Write("app/"+name, name)
		}
		r.Write("app/empty", "")
		r.Link("app/dir/link", "../a")
		r.Write("outside", "")
		commit := r.Commit("base")
		r.Write("app/a", "edited")
		files := must(open(t, r.Path("app")).Commit(commit))
		check(t, fstest.TestFS(files, append(names, "empty", "dir/link")...))
		same(t, string(must(fs.ReadFile(files, "dir/link"))), "a")
		check(t, files.Close())
		if _, err := fs.ReadFile(files, "a"); !errors.Is(err, fs.ErrClosed) {
			t.Errorf("after Close: %v", err)
		}
	}
}

func TestSnapshotFollowsLinksAsRootDoes(t *testing.T) {
	r := gittest.New(t)
	r.Write("secret", "secret")
	r.Write("app/dir/deep/a", "a")
	links := map[string]string{
		"up":       "../secret",
		"back":     "../app/dir/deep/a",
		"absolute": r.Path("secret"),
		"loop":     "loop",
		"dangling": "none",
		"deep":     "dir/deep",
		"through":  "deep/../deep/a",
		"file":     "dir/deep/a/x",
	}
	for name, target := range links {
		r.Link("app/"+name, target)
	}
	files := must(open(t, r.Path("app")).Commit(r.Commit("base")))
	defer files.Close()
	root := must(os.OpenRoot(r.Path("app")))
	defer root.Close()
	read := func(files fs.FS, name string) string {
		content, err := fs.ReadFile(files, name)
		if errors.Is(err, fs.ErrNotExist) {
			return "missing"
		} else if err != nil {
			return errors.Unwrap(err).Error()
		}
		return string(content)
	}
	for name, target := range links {
		same(t, read(files, name), read(root.FS(), name))
		same(t, must(files.ReadLink(name)), target)
	}
	same(t, read(files, "up"), "path escapes from parent")
}

func TestSnapshotServesSeveralReaders(t *testing.T) {
	r := gittest.New(t)
	contents := map[string]string{"large": strings.Repeat(poem, 100_000), "small": poem}
	for name, content := range contents {
		r.Write(name, content)
	}
	files := must(open(t, r.Dir).Commit(r.Commit("base")))
	defer files.Close()
	unfinished := must(files.Open("large"))
	must(io.ReadFull(unfinished, make([]byte, 10)))
	var readers sync.WaitGroup
	for range 4 {
		for name, content := range contents {
			readers.Go(func() { same(t, string(must(fs.ReadFile(files, name))) == content, true) })
		}
	}
	readers.Wait()
	check(t, unfinished.Close())

	for name := range contents {
		id := r.Git("rev-parse", "HEAD:"+name)
		object := ".git/objects/" + id[:2] + "/" + id[2:]
		whole := must(os.ReadFile(r.Path(object)))
		r.Remove(object)
		r.Write(object, string(whole[:len(whole)-10]))
		if _, err := fs.ReadFile(files, name); err == nil {
			t.Errorf("%s was read from a cut object", name)
		}
	}
}

func TestForgedTreeIsRefused(t *testing.T) {
	r := gittest.New(t)
	r.Write("a", "a")
	r.Commit("base")
	blob := string(must(hex.DecodeString(r.Git("rev-parse", "HEAD:a"))))
	for _, names := range [][]string{{".."}, {".GIT"}, {"a", "a"}, {"a", "a/b"}} {
		r.Write("tree", "100644 "+strings.Join(names, "\x00"+blob+"100644 ")+"\x00"+blob)
		commit := r.Git("commit-tree", "-m", "forged", r.Git("hash-object", "-w", "--literally", "-t", "tree", "tree"))
		_, err := open(t, r.Dir).Commit(commit)
		wantProblem(t, err, "would not check out", "git fsck")
	}
}

func TestAProjectThatACommitLacksIsEmpty(t *testing.T) {
	r := gittest.New(t)
	commit := r.Commit("base")
	r.Write("new/a", "")
	files := must(open(t, r.Path("new")).Commit(commit))
	defer files.Close()
	same(t, len(must(files.ReadDir("."))), 0)
}
