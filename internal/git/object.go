package git

import (
	"crypto/sha1"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"hash"
	"slices"
	"strings"
)

// A mode is the kind of a tree's entry, as git spells it.
type mode string

const (
	modeFile       mode = "100644"
	modeExecutable mode = "100755"
	modeLink       mode = "120000"
	modeSubmodule  mode = "160000"
	modeTree       mode = "40000"
)

// An entry is a file, link or submodule of a tree.
type entry struct {
	path string // from the top of the repository
	mode mode
	id   string
}

func comparePaths(a, b entry) int { return strings.Compare(a.path, b.path) }

// list returns every entry of a commit, in the whole repository. The caller must not change them.
func (r *Repo) list(commit string) ([]entry, error) {
	commit, err := r.Resolve(commit)
	if err != nil {
		return nil, err
	}
	if known, ok := r.listed.Load(commit); ok {
		return known.([]entry), nil
	}
	entries, err := r.listTree(commit, "")
	if err == nil {
		r.listed.Store(commit, entries)
	}
	return entries, err
}

// listTree returns every entry of the tree that lies at folder, sorted by path.
func (r *Repo) listTree(id, folder string) ([]entry, error) {
	records, err := r.git.records("", "ls-tree", "-r", "-z", "--full-tree", id)
	if err != nil {
		return nil, err
	}
	entries := make([]entry, len(records))
	for i, record := range records { // "MODE TYPE ID\tPATH"
		facts, name, _ := strings.Cut(record, "\t")
		kind, facts, _ := strings.Cut(facts, " ")
		_, id, _ := strings.Cut(facts, " ")
		entries[i] = entry{path: folder + name, mode: mode(kind), id: id}
	}
	slices.SortStableFunc(entries, comparePaths) // only a forged tree is out of order
	return entries, nil
}

// requireContent returns an error, with the fix, if a partial clone lacks a file of a commit.
func (r *Repo) requireContent(commit string) error {
	commit, err := r.Resolve(commit)
	if err != nil {
		return err
	}
	records, err := r.git.records("", "ls-tree", "-r", "--long", "-z", "--full-tree", commit)
	for _, record := range records {
		facts, name, _ := strings.Cut(record, "\t")
		if strings.HasSuffix(facts, " BAD") { // in the place of its size
			return problemf("the content of %s is not in this clone", r.relative(name)).WithHint(partialHint)
		}
	}
	return err
}

// An objectFormat names a repository's hash function.
type objectFormat string

func header(kind string, size int64) []byte { return fmt.Appendf(nil, "%s %d\x00", kind, size) }

// hasher returns a hash that awaits the content of an object.
func (f objectFormat) hasher(kind string, size int64) hash.Hash {
	h := sha1.New()
	if f == "sha256" {
		h = sha256.New()
	}
	h.Write(header(kind, size))
	return h
}

func sum(h hash.Hash) string { return hex.EncodeToString(h.Sum(nil)) }

func (f objectFormat) id(kind string, content []byte) string {
	h := f.hasher(kind, int64(len(content)))
	h.Write(content)
	return sum(h)
}

// tree returns the id of the tree that holds entries, and the content of it and its subtrees by id.
func (f objectFormat) tree(entries []entry) (string, map[string][]byte) {
	// Git sorts a folder as if its name ended in a slash, which is the order of whole paths.
	entries = slices.Clone(entries)
	slices.SortFunc(entries, comparePaths)
	trees := map[string][]byte{}
	return f.subtree(entries, 0, trees), trees
}

// subtree builds the folder whose path is the first skip bytes of each entry's.
func (f objectFormat) subtree(entries []entry, skip int, trees map[string][]byte) string {
	var content []byte
	for len(entries) > 0 {
		child := entries[0]
		count := 1
		name, _, nested := strings.Cut(child.path[skip:], "/")
		if nested {
			folder := child.path[:skip+len(name)+1]
			for count < len(entries) && strings.HasPrefix(entries[count].path, folder) {
				count++
			}
			child = entry{mode: modeTree, id: f.subtree(entries[:count], len(folder), trees)}
		}
		content = append(content, string(child.mode)+" "+name+"\x00"...)
		content, _ = hex.AppendDecode(content, []byte(child.id)) // git or sum wrote it
		entries = entries[count:]
	}
	id := f.id("tree", content)
	trees[id] = content
	return id
}
