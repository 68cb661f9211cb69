package git

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// readSubmodule reads a folder that git listed as one path. .gitmodules has no say in it.
func (d *disk) readSubmodule(file *workFile) error {
	dir := d.repo.onDisk(file.path)
	if !holdsGit(dir) {
		if file.staged.mode != modeSubmodule {
			return nil // a folder took a file's place, and its files are listed on their own
		}
		file.entry = file.staged
		inside, err := os.ReadDir(dir)
		if len(inside) > 0 {
			return problemf("the submodule is not checked out, yet holds files that git does not see").
				WithHint("empty the folder, then run `git submodule update --init`")
		}
		return err
	}
	nested, err := Open(d.repo.git.ctx, dir)
	if err != nil {
		return err
	}
	file.nested, err = nested.WorkTree()
	if err != nil {
		return err
	}
	file.mode = modeSubmodule
	file.id = file.nested.ID(nil)
	committed, _, err := nested.git.ask("rev-parse", "--verify", "--quiet", "HEAD^{tree}")
	if committed == file.id {
		file.id, err = nested.Resolve("HEAD")
	}
	return err
}

func holdsGit(dir string) bool {
	_, err := os.Lstat(filepath.Join(dir, ".git"))
	return !errors.Is(err, fs.ErrNotExist)
}

// submodule returns the repository that has the commit which a submodule's entry names, or nil if there is none here.
// siblings are the entries of the commit that holds the entry.
func (r *Repo) submodule(link entry, siblings []entry) (*Repo, error) {
	dir := r.onDisk(link.path)
	checkedOut := (&disk{repo: r}).isFolder(link.path) && holdsGit(dir)
	if checkedOut {
		nested, err := Open(r.git.ctx, dir)
		if err != nil {
			return nil, err
		}
		if found, err := nested.hasCommit(link.id); found || err != nil {
			return nested, err
		}
	}
	if inside, err := os.ReadDir(dir); err == nil && len(inside) == 0 {
		return nil, nil // it is not checked out, and old commits must look as the working tree does
	}
	return r.formerSubmodule(link, siblings)
}

// formerSubmodule finds a submodule that was deleted or moved. Git keeps its repository under its name.
func (r *Repo) formerSubmodule(link entry, siblings []entry) (*Repo, error) {
	name := r.submoduleName(link, siblings)
	if !filepath.IsLocal(name) {
		return nil, nil
	}
	private, err := r.PrivateDir()
	if err != nil {
		return nil, err
	}
	dir := filepath.Join(private, "modules", name)
	if _, err := os.Stat(filepath.Join(dir, "HEAD")); err != nil {
		return nil, nil //nolint:nilerr // it was never checked out here
	}
	// Its working tree is gone. Git needs one, and its own folder holds no file of the project.
	git := r.git.with("GIT_DIR="+dir, "GIT_WORK_TREE="+dir)
	git.dir = dir
	former := &Repo{git: git, format: r.format, common: dir}
	if found, err := former.hasCommit(link.id); !found {
		return nil, err
	}
	return former, nil
}

// submoduleName returns the name that a commit's .gitmodules gives to a submodule, or "".
func (r *Repo) submoduleName(link entry, siblings []entry) string {
	for _, e := range siblings {
		if e.path != ".gitmodules" {
			continue
		}
		options, _ := r.options(`^submodule\..*\.path$`, "--blob="+e.id) // a broken file names nothing
		for _, option := range options {
			if option.value == link.path {
				_, name, _ := option.parts()
				return name
			}
		}
	}
	return ""
}

func (r *Repo) hasCommit(id string) (bool, error) {
	_, found, err := r.git.ask("rev-parse", "--verify", "--quiet", id+"^{commit}")
	return found, err
}

// A submoduleChange is a path that is a submodule in a commit, in the working tree, or in both.
type submoduleChange struct {
	old     entry     // it has no id unless the commit has a submodule there
	current *workFile // nil unless the working tree has one there
}

// lookInside fills in what the changes say of submodules. Their paths are from the top of the repository.
func (w *WorkTree) lookInside(changes []Change, commit []entry) error {
	sides := map[string]submoduleChange{}
	for _, e := range commit {
		if e.mode == modeSubmodule {
			sides[e.path] = submoduleChange{old: e}
		}
	}
	for _, file := range w.files {
		if file.mode == modeSubmodule {
			sides[file.path] = submoduleChange{old: sides[file.path].old, current: file}
		}
	}
	for i := range changes {
		change := &changes[i]
		submodule, found := sides[change.Path]
		if !found {
			continue
		}
		inside, listed, err := w.changesInside(submodule, commit)
		if err != nil {
			return err
		}
		change.Submodule = true
		change.Opaque = !listed
		change.adopt(inside)
	}
	return nil
}

// changesInside lists the files that differ in a submodule, from its own top. listed is false if some may be missing.
func (w *WorkTree) changesInside(submodule submoduleChange, commit []entry) (inside []Change, listed bool, err error) {
	var work *WorkTree
	if submodule.current != nil {
		work = submodule.current.nested
		if work == nil {
			return nil, false, nil
		}
	}
	if submodule.old.id == "" {
		inside, err = work.changesFrom(nil)
		return inside, true, err
	}
	var holder *Repo
	if work == nil {
		holder, err = w.repo.submodule(submodule.old, commit)
		work = &WorkTree{repo: holder}
	} else if listed, err = work.repo.hasCommit(submodule.old.id); listed {
		holder = work.repo
	}
	if holder == nil || err != nil {
		return nil, false, err
	}
	old, err := holder.list(submodule.old.id)
	if err != nil {
		return nil, false, err
	}
	inside, err = work.changesFrom(old)
	return inside, true, err
}

// adopt puts the changes within a submodule, and within its own submodules, in one list.
func (c *Change) adopt(inside []Change) {
	for _, change := range inside {
		deeper := change.Inside
		change.Inside = nil
		c.Opaque = c.Opaque || change.Opaque
		if c.Kind == Renamed { // git pairs two submodules only if they are at the same commit
			change = Change{
				Path:      change.Path,
				OldPath:   c.OldPath + "/" + change.Path,
				Kind:      Renamed,
				Filtered:  change.Filtered,
				Submodule: change.Submodule,
				Opaque:    change.Opaque,
			}
		} else if change.OldPath != "" {
			change.OldPath = c.Path + "/" + change.OldPath
		}
		change.Path = c.Path + "/" + change.Path
		c.Inside = append(c.Inside, change)
		c.adopt(deeper)
	}
}

// within reports whether a path is a folder, or lies in it.
func within(name, folder string) bool {
	return name == folder || strings.HasPrefix(name, folder+"/")
}
