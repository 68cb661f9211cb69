package git

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"io"
	"strings"
)

// attributes holds the attributes of one path that are set or have a value.
type attributes map[string]string

// convert gives the files that differ from the index the id that git would store them under.
func (r *Repo) convert(files []*workFile, settings settings) error {
	var differing []*workFile
	for _, file := range files {
		if file.rawID != "" && file.rawID != file.staged.id && file.mode != modeLink {
			differing = append(differing, file)
		}
	}
	if len(differing) == 0 {
		return nil
	}
	scratch, err := r.newScratch(settings.autoCRLF)
	if err != nil {
		return err
	}
	defer scratch.remove()
	attributesOf, err := scratch.attributes(differing)
	if err != nil {
		return err
	}
	var text, rewritten []*workFile
	for _, file := range differing {
		has := attributesOf[file.path]
		encoded := has["working-tree-encoding"] != ""
		if settings.lfs && has["filter"] == "lfs" {
			if err := r.pointTo(file); err != nil {
				return err
			}
			continue
		}
		if file.hasCR || encoded {
			text = append(text, file)
		}
		if file.staged.id != "" &&
			(encoded || has["ident"] != "" || file.hasCR && (has["eol"] == "crlf" || has["text"] == "set")) {
			rewritten = append(rewritten, file)
		}
	}
	if err := scratch.normalize(text); err != nil {
		return err
	}
	return r.keepUntouched(scratch, rewritten)
}

func (s *scratch) attributes(files []*workFile) (map[string]attributes, error) {
	records, err := s.reader.records(pathList(files), "check-attr", "-z", "--stdin", "--all")
	all := map[string]attributes{}
	for ; len(records) >= 3; records = records[3:] {
		path, name, value := records[0], records[1], records[2]
		if all[path] == nil {
			all[path] = attributes{}
		}
		if value != "unset" {
			all[path][name] = value
		}
	}
	return all, err
}

func pathList(files []*workFile) string {
	var list strings.Builder
	for _, file := range files {
		list.WriteString(file.path + "\x00")
	}
	return list.String()
}

// normalize has git apply its rules for line ends and encodings, which depend on what the index holds.
func (s *scratch) normalize(files []*workFile) error {
	if len(files) == 0 {
		return nil
	}
	if err := s.override("-ident"); err != nil {
		return err
	}
	var staged strings.Builder
	byPath := map[string]*workFile{}
	for _, file := range files {
		byPath[file.path] = file
		if file.staged.id != "" {
			fmt.Fprintf(&staged, "%s %s\t%s\x00", modeFile, file.staged.id, file.path)
		}
	}
	if _, err := s.reader.output(staged.String(), "update-index", "-z", "--index-info"); err != nil {
		return err
	}
	if _, err := s.reader.output(pathList(files), "update-index", "-z", "--add", "--info-only", "--stdin"); err != nil {
		return err
	}
	records, err := s.reader.records("", "ls-files", "-z", "--stage")
	for _, record := range records {
		facts, path, _ := strings.Cut(record, "\t")
		if file := byPath[path]; file != nil {
			file.id = strings.Fields(facts)[1]
		}
	}
	return err
}

// keepUntouched gives the staged id back to each file that is exactly what a checkout writes.
// Converting there and back can lose bytes, and with them a committed edit.
func (r *Repo) keepUntouched(s *scratch, files []*workFile) error {
	if err := s.override(""); err != nil {
		return err
	}
	for _, file := range files {
		if file.id == file.staged.id {
			continue
		}
		hash := r.format.hasher("blob", file.size)
		checkout := s.reader.call("cat-file", "--filters", "--path="+file.path, file.staged.id)
		checkout.Stdout = hash
		if err := checkout.Run(); err != nil {
			return checkout.explain(err)
		}
		if sum(hash) == file.rawID {
			file.id = file.staged.id
		}
	}
	return nil
}

// pointTo replaces a file by the pointer that Git LFS stores for it. An empty file and a pointer stay as they are.
func (r *Repo) pointTo(file *workFile) error {
	const version, longestPointer = "version https://git-lfs.github.com/spec/v1\n", 1024
	var small bytes.Buffer
	hash := sha256.New()
	to := io.Writer(hash)
	if file.size < longestPointer {
		to = io.MultiWriter(hash, &small)
	}
	if err := r.copyFile(to, file); err != nil {
		return r.unreadable(file, err)
	}
	if file.size > 0 && !bytes.HasPrefix(small.Bytes(), []byte(version)) {
		file.literal = fmt.Appendf(nil, "%soid sha256:%s\nsize %d\n", version, sum(hash), file.size)
		file.id = r.format.id("blob", file.literal)
	}
	return nil
}
