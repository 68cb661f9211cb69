package git

import (
	"cmp"
	"io"
	"os"
	"path/filepath"

	"github.com/validator/validator/reports"
)

// CheckOutTo writes what a commit has at paths into the empty folder dir, as a checkout would. Paths are from the
// top of the repository. One may be a folder or a submodule, or lie in one; one that the commit lacks is left out.
//
// It fails rather than write a stand-in for what the working tree has in full: a pointer for an LFS file, an
// empty folder for a submodule, or the stored form of a filtered file.
func (w *WorkTree) CheckOutTo(dir, commit string, paths []string) error {
	wanted := selection{whole: map[string]bool{}, partly: map[string]bool{}}
	for _, name := range paths {
		wanted.whole[name] = true
		for folder := parentOf(name); folder != ""; folder = parentOf(folder) {
			wanted.partly[folder] = true
		}
	}
	return w.checkOutTo(dir, commit, wanted)
}

// A selection is a set of paths, with all that lies in them.
type selection struct {
	whole  map[string]bool
	partly map[string]bool // the folders above them
	folder string          // of the submodule that is being asked about: empty, or ending in a slash
}

func (s selection) covers(name string) bool {
	for name = s.folder + name; name != ""; name = parentOf(name) {
		if s.whole[name] {
			return true
		}
	}
	return false
}

func (s selection) reachesInto(name string) bool { return s.covers(name) || s.partly[s.folder+name] }

func (w *WorkTree) checkOutTo(dir, commit string, wanted selection) error {
	entries, err := w.repo.list(commit)
	if err != nil {
		return err
	}
	current := filesByPath(w.files)
	var unchanged []*workFile
	var stored, submodules []entry
	for _, e := range entries {
		file := current[e.path]
		switch {
		case e.mode == modeSubmodule && wanted.reachesInto(e.path):
			submodules = append(submodules, e)
		case !wanted.covers(e.path):
		case file != nil && file.entry == e:
			unchanged = append(unchanged, file)
		default:
			stored = append(stored, e)
		}
	}
	if err := w.copyFiles(unchanged, dir); err != nil {
		return err
	}
	for _, link := range submodules {
		err := w.checkOutSubmodule(filepath.Join(dir, link.path), link, entries, wanted)
		if err != nil {
			return reports.InFile(w.repo.relative(link.path), err)
		}
	}
	return w.repo.checkOut(stored, entries, dir)
}

func (w *WorkTree) checkOutSubmodule(dir string, link entry, siblings []entry, wanted selection) error {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	holder, err := w.repo.submodule(link, siblings)
	if err != nil {
		return err
	}
	if holder == nil && holdsGit(w.repo.onDisk(link.path)) {
		return problemf("this clone lacks the submodule's commit %s", link.id).
			WithHint("run `git fetch origin " + link.id + "` in the submodule, or check it out with its whole history")
	}
	if holder == nil {
		return nil
	}
	work := &WorkTree{repo: holder}
	for _, file := range w.files {
		if file.nested != nil && file.nested.repo.common == holder.common {
			work = file.nested
		}
	}
	wanted.folder += link.path + "/"
	return work.checkOutTo(dir, link.id, wanted)
}

// checkOut writes files from git's objects into dir, with the attributes that the entries of their tree give them.
func (r *Repo) checkOut(files, tree []entry, dir string) error {
	if len(files) == 0 {
		return nil
	}
	settings, err := r.settings()
	if err != nil {
		return err
	}
	scratch, err := r.newScratch(settings.autoCRLF)
	if err != nil {
		return err
	}
	defer scratch.remove()
	// Git reads attributes from the index only where its working tree has none, so that is an empty folder.
	git := scratch.reader.isolated(scratch.dir, filepath.Join(scratch.dir, "refs", "tags"))
	if err := git.stage(append(attributeFiles(tree), files...)); err != nil {
		return err
	}
	paths := entryPaths(files)
	prefix := "--prefix=" + filepath.ToSlash(dir) + "/"
	if _, err := git.output(nulTerminated(paths), "checkout-index", "--force", prefix, "-z", "--stdin"); err != nil {
		return err
	}
	attributesOf, err := git.attributes(paths, "--cached")
	if err != nil {
		return err
	}
	for _, file := range files {
		filter := attributesOf[file.path]["filter"]
		switch {
		case file.mode == modeLink:
		case filter == lfsFilter:
			err = r.lfsStore(settings).fillIn(filepath.Join(dir, file.path))
		case settings.filters[filter]:
			err = problemf("an earlier version of the file is needed, and only the git filter %q can write it", filter).
				WithHint("filters are never run, so a person must compare the two versions")
		}
		if err != nil {
			return reports.InFile(r.relative(file.path), err)
		}
	}
	return nil
}

// fillIn replaces a pointer on disk by its content. In a checkout that has only pointers, it stays one.
func (s lfsStore) fillIn(name string) error {
	info, err := os.Lstat(name)
	if err != nil || info.Size() >= longestPointer || !s.inUse() {
		return err
	}
	content, err := os.ReadFile(name)
	pointer, isPointer := parsePointer(content)
	if err != nil || !isPointer {
		return err
	}
	stored, found := s.find(pointer)
	if !found {
		return problemf("an earlier version of the file is needed, and Git LFS has not fetched it").
			WithHint("run `git lfs fetch origin BASE`, with the base branch as BASE")
	}
	from, err := os.Open(stored)
	if err != nil {
		return err
	}
	defer from.Close()
	to, err := os.Create(name)
	if err != nil {
		return err
	}
	_, err = io.Copy(to, from)
	return cmp.Or(err, to.Close())
}
