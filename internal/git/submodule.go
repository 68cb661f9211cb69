package git

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/validator/validator/reports"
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
	nested, err := d.repo.openSubmodule(file.path)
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

func (r *Repo) openSubmodule(name string) (*Repo, error) {
	nested, err := Open(r.git.ctx, r.onDisk(name))
	if err != nil {
		return nil, reports.InFile(r.relative(name), err)
	}
	nested.mountedAt = r.relative(name) + "/"
	return nested, nil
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
		nested, err := r.openSubmodule(link.path)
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
	former := &Repo{git: git, format: r.format, common: dir, mountedAt: r.relative(link.path) + "/"}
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
