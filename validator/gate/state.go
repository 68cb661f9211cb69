package gate

import (
	"context"
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/validator/validator/internal/git"
	"github.com/validator/validator/internal/glob"
	"github.com/validator/validator/internal/source"
	"github.com/validator/validator/internal/tree"
	"github.com/validator/validator/validator/internal/engine"
)

// A state is the project before and after the change.
type state struct {
	repository             *git.Repo // nil outside git, where base and view are the working tree
	baseID, forkID, headID string
	// base sets the terms. view is what merging would give: the working tree, with the base's own changes since
	// the two parted.
	base, view fs.FS
	ahead      []string // the files that view takes from the base
	work       *git.WorkTree
	changes    []git.Change
	changed    map[string]bool // both names of a renamed file
	folders    map[string]bool // the folders that hold a change
	options    engine.Options
	closers    []interface{ Close() error }
}

func openState(ctx context.Context, options Options, base string, needsBase bool) (*state, error) {
	root, err := engine.OpenRoot(options.Dir)
	if err != nil {
		return nil, err
	}
	s := &state{base: root, view: root, options: options.Engine, changed: map[string]bool{}, folders: map[string]bool{}}
	s.options = engine.WithCache(s.options)
	s.closers = append(s.closers, root)
	if !needsBase {
		return s, nil
	}
	s.repository, err = git.Open(ctx, options.Dir)
	if errors.Is(err, git.ErrNoRepository) && base == "" {
		return s, nil
	}
	if err == nil {
		err = s.readGit(base, options.Outputs)
		s.options.History = engine.OpenHistory(ctx, options.Dir, s.baseID)
	}
	if err != nil {
		s.close()
		return nil, err
	}
	return s, nil
}

func (s *state) readGit(base string, outputs []string) (err error) {
	if base == "" {
		base, err = s.repository.DefaultBranch()
		if err != nil {
			return err
		}
	}
	s.baseID, err = s.repository.Resolve(base)
	if err != nil {
		return err
	}
	s.headID, err = s.repository.Resolve("HEAD")
	if err != nil {
		return err
	}
	s.forkID, err = s.repository.MergeBase(s.baseID, s.headID)
	if err != nil {
		return err
	}
	snapshot, err := s.repository.Commit(s.baseID)
	if err != nil {
		return err
	}
	s.base, s.closers = snapshot, append(s.closers, snapshot)
	s.work, err = s.repository.WorkTree()
	if err != nil {
		return err
	}
	changes, err := s.work.Changes(s.forkID)
	if err != nil {
		return err
	}
	s.note(
		slices.DeleteFunc(changes, func(c git.Change) bool {
			return c.Outside || c.Kind == git.Added && slices.Contains(outputs, c.Path)
		}),
	)
	if s.baseID == s.forkID {
		return nil
	}
	theirs, err := s.repository.Between(s.forkID, s.baseID)
	theirs = slices.DeleteFunc(theirs, func(name string) bool { return s.changed[name] })
	s.view, s.ahead = newOverlay(s.view, s.base, theirs), theirs
	return err
}

func (s *state) note(changes []git.Change) {
	s.changes = changes
	for _, change := range changes {
		for _, name := range namesOf(change) {
			s.changed[name] = true
			for folder := path.Dir(name); folder != "."; folder = path.Dir(folder) {
				s.folders[folder] = true
			}
		}
	}
}

func namesOf(change git.Change) []string {
	if change.OldPath == "" {
		return []string{change.Path}
	}
	return []string{change.Path, change.OldPath}
}

func (s *state) close() {
	for _, closer := range s.closers {
		_ = closer.Close() // they were only read
	}
}

func (s *state) engine(files fs.FS) engine.Options {
	options := s.options
	options.Files, options.Base = files, nil
	if s.repository != nil && files == s.base {
		options.History = options.History.AtBase()
		options = engine.WithCache(options)
	}
	return options
}

// An edit is what the change did to a file, as the base sees it.
type edit string

const (
	kept    edit = ""
	added   edit = "added"
	edited  edit = "edited"
	deleted edit = "deleted"
)

// editOf follows links, so that a term cannot be edited through its target. A file that git ignores counts as added.
func (s *state) editOf(name string) edit {
	if s.repository == nil || !fs.ValidPath(name) {
		return kept
	}
	before, linked := exists(s.base, name), s.linked(name)
	if before && !linked && !s.changed[name] {
		return kept
	}
	switch now := exists(s.view, name); {
	case !before && !now:
		return kept
	case !before:
		return added
	case !now:
		return deleted
	case (linked || s.baseID != s.forkID) && s.digest(s.base, name) != "" && s.digest(s.base, name) == s.digest(s.view, name):
		return kept
	default:
		return edited
	}
}

func exists(files fs.FS, name string) bool {
	_, err := fs.Stat(files, name)
	return err == nil
}

// linked reports whether the base reaches a file through a link.
func (s *state) linked(name string) bool {
	for ; name != "." && fs.ValidPath(name); name = path.Dir(name) {
		if info, err := fs.Lstat(s.base, name); err == nil && info.Mode()&fs.ModeSymlink != 0 {
			return true
		}
	}
	return false
}

// digest returns "" for a file that cannot be read.
func (s *state) digest(files fs.FS, name string) string {
	opener := tree.New(files, s.options.Limits)
	if file, err := opener.Open(tree.Ref{Path: name}); err != nil || file.Close() != nil {
		return ""
	}
	return opener.Bindings()[0].SHA256
}

// touched returns the changed files at a location: a file, a folder, a pattern or a part of a file.
func (s *state) touched(location string) []string {
	name := source.ParseLocation(location).File
	name = strings.TrimSuffix(name, "/")
	switch {
	case name == "" || len(s.changes) == 0:
		return nil
	case s.changed[name], s.linked(name) && !s.isFolder(name) && s.editOf(name) != kept:
		return []string{name}
	case !s.folders[name] && !glob.IsPattern(name) && name != ".":
		return nil
	}
	var found []string
	for _, change := range s.changes {
		found = append(
			found,
			slices.DeleteFunc(namesOf(change), func(file string) bool { return !covers(name, file) })...)
	}
	return found
}

func (s *state) isFolder(name string) bool {
	info, err := fs.Stat(s.base, name)
	return err == nil && info.IsDir()
}

func (s *state) touches(locations ...string) bool {
	return slices.ContainsFunc(locations, func(location string) bool { return len(s.touched(location)) > 0 })
}

// covers reports whether a pattern, or a folder, takes in a file.
func covers(pattern, name string) bool {
	pattern = path.Clean(pattern)
	return pattern == "." || pattern == name || strings.HasPrefix(name, pattern+"/") ||
		doublestar.MatchUnvalidated(pattern, name)
}

// Covered reports whether any of a ticket's or a policy's patterns takes in a file. A folder covers all that is in it.
func Covered(patterns []string, name string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool { return covers(pattern, name) })
}
