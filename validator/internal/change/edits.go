package change

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/validator/validator/internal/glob"
	"github.com/validator/validator/internal/source"
	"github.com/validator/validator/internal/tree"
)

// An Edit is what the change did to a file, as the base sees it.
type Edit string

// The edits. They read as the end of "the file was ...".
const (
	Kept    Edit = ""
	Added   Edit = "added"
	Edited  Edit = "edited"
	Deleted Edit = "deleted"
)

// Has reports whether git lists a file among the edits, by its old name or its new one.
func (c *Change) Has(name string) bool {
	_, ok := c.files[name]
	return ok
}

// EditOf says what became of a file. It follows links, so that a term
// cannot be edited through its target. A file that git ignores counts as added.
func (c *Change) EditOf(name string) Edit {
	if !c.InGit() || !fs.ValidPath(name) {
		return Kept
	}
	if slices.Contains(c.opaque, name) {
		return Edited
	}
	before := Exists(c.Before, name)
	linked := tree.LinkOn(c.Before, name) != ""
	if before && !linked && !c.Has(name) {
		return Kept
	}
	after := Exists(c.After, name)
	// Git compared the file with the merge base, and did not follow links.
	mayBeEqual := linked || c.Base.Tip != c.Base.Fork
	switch {
	case !before && !after:
		return Kept
	case !before:
		return Added
	case !after:
		return Deleted
	case mayBeEqual && c.sameContent(name):
		return Kept
	default:
		return Edited
	}
}

// Exists reports whether a file or folder is there.
func Exists(files fs.FS, name string) bool {
	file, err := files.Open(name) // Stat would have a commit ask git for the file's size
	if err != nil {
		return false
	}
	_ = file.Close() // it was not read
	return true
}

// IsFile reports whether something other than a folder is there.
func IsFile(files fs.FS, name string) bool {
	info, err := fs.Stat(files, name)
	return err == nil && !info.IsDir()
}

func (c *Change) sameContent(name string) bool {
	before, beforeErr := tree.New(c.Before, c.limits).Digest(name)
	after, afterErr := tree.New(c.After, c.limits).Digest(name)
	return beforeErr == nil && afterErr == nil && before == after
}

// Touched returns the changed files at a location: a file, a folder, a pattern or a part of a file.
// A changed submodule whose files cannot be listed stands for any of them.
func (c *Change) Touched(location string) []string {
	name := strings.TrimSuffix(source.ParseLocation(location).File, "/")
	if name == "" || len(c.Edits) == 0 {
		return nil
	}
	var found []string
	for _, submodule := range c.opaque {
		if glob.MayCoverBelow(name, submodule) && !glob.Covers(name, submodule) {
			found = append(found, submodule)
		}
	}
	switch {
	case c.Has(name) && !c.folders[name], c.editedThroughLink(name):
		return append(found, name)
	case !c.folders[name] && !glob.IsPattern(name) && name != ".":
		return found
	}
	for file, edit := range c.files {
		listedByItsFiles := edit.Submodule && len(edit.Inside) > 0
		if !listedByItsFiles && glob.Covers(name, file) {
			found = append(found, file)
		}
	}
	slices.Sort(found)
	return found
}

func (c *Change) editedThroughLink(name string) bool {
	if tree.LinkOn(c.Before, name) == "" {
		return false
	}
	info, err := fs.Stat(c.Before, name)
	return (err != nil || !info.IsDir()) && c.EditOf(name) != Kept
}

// Touches reports whether the change touches any of some locations.
func (c *Change) Touches(locations ...string) bool {
	return slices.ContainsFunc(locations, func(location string) bool { return len(c.Touched(location)) > 0 })
}

// InOtherProject reports whether a file outside the project root lies in the root of another project, as the base
// has it. isRoot says whether a folder is one. The folders that hold this project too do not count.
func (c *Change) InOtherProject(name string, isRoot func(folder fs.FS) bool) (bool, error) {
	repository, err := c.wholeBase()
	if err != nil {
		return false, err
	}
	own := path.Clean(c.Repo.Prefix())
	innermost := path.Dir(path.Join(own, name))
	for folder := innermost; folder != "." && !glob.Within(folder, own); folder = path.Dir(folder) {
		if files, err := fs.Sub(repository, folder); err == nil && isRoot(files) {
			return true, nil
		}
	}
	return false, nil
}

func (c *Change) wholeBase() (fs.FS, error) {
	if c.whole == nil {
		snapshot, err := c.Repo.WholeCommit(c.Base.Tip)
		if err != nil {
			return nil, err
		}
		c.closers = append(c.closers, snapshot)
		c.whole = snapshot
	}
	return c.whole, nil
}
