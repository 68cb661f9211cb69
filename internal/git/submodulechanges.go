package git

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

// changesInside lists the files that differ in a submodule, from its own top. listed is false if it cannot.
func (w *WorkTree) changesInside(sides submoduleChange, commit []entry) (inside []Change, listed bool, err error) {
	work, err := w.submoduleTree(sides, commit)
	if work == nil || err != nil {
		return nil, false, err
	}
	var old []entry
	if sides.old.id != "" {
		if found, err := work.repo.hasCommit(sides.old.id); !found {
			return nil, false, err
		}
		old, err = work.repo.list(sides.old.id)
		if err != nil {
			return nil, false, err
		}
	}
	inside, err = work.changesFrom(old)
	return inside, true, err
}

// submoduleTree returns a submodule's working tree, which has no files if it was deleted. It is nil if the
// submodule's repository is not here.
func (w *WorkTree) submoduleTree(sides submoduleChange, commit []entry) (*WorkTree, error) {
	if sides.current != nil {
		return sides.current.nested, nil
	}
	former, err := w.repo.submodule(sides.old, commit)
	if former == nil {
		return nil, err
	}
	return &WorkTree{repo: former}, err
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
