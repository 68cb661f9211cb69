package git

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// sharedOptions matches the options that change git's answers about a checkout, and that name no path in it.
const sharedOptions = `^(core\.(filemode|symlinks|ignorecase|precomposeunicode|autocrlf|eol)|` +
	`user\..*|remote\..*\.(url|fetch)|branch\..*|submodule\..*|filter\.lfs\..*)$`

// ShareHistory makes a copy of the working tree, and each submodule in it, a repository of its own. It has the
// same HEAD, refs and index, and borrows the objects. Whatever git writes there stays there.
// Git ignores the paths in hidden, which are from the top.
func (w *WorkTree) ShareHistory(dir string, hidden []string) error {
	r := w.repo
	gitDir := filepath.Join(dir, ".git")
	options, err := r.options(sharedOptions, "--local", "--includes")
	if err != nil {
		return err
	}
	if err := r.initialize(gitDir, options); err != nil {
		return err
	}
	files, err := r.historyFiles(hidden)
	if err != nil {
		return err
	}
	for name, content := range files {
		if err := os.WriteFile(filepath.Join(gitDir, name), []byte(content), 0o600); err != nil {
			return err
		}
	}
	if err := r.git.isolated(gitDir, dir).stage(w.stagedEntries()); err != nil {
		return err
	}
	copied := &disk{repo: &Repo{git: program{dir: dir}}}
	for _, file := range w.files {
		if file.nested != nil && copied.isFolder(file.path) {
			if err := file.nested.ShareHistory(filepath.Join(dir, file.path), below(hidden, file.path)); err != nil {
				return err
			}
		}
	}
	return nil
}

// historyFiles returns the content of the files that give a new git folder this repository's history.
func (r *Repo) historyFiles(hidden []string) (map[string]string, error) {
	refs, err := r.git.output("", "for-each-ref", "--format=%(objectname) %(refname)")
	if err != nil {
		return nil, err
	}
	head, onBranch, err := r.git.ask("symbolic-ref", "--quiet", "HEAD")
	if onBranch {
		head = "ref: " + head
	} else if err == nil {
		head, err = r.Resolve("HEAD")
	}
	if err != nil {
		return nil, err
	}
	files := map[string]string{
		"HEAD":                    head + "\n",
		"packed-refs":             refs,
		"objects/info/alternates": quote(filepath.ToSlash(r.objects())) + "\n",
	}
	for _, name := range []string{"shallow", "info/exclude", "info/attributes"} {
		content, err := os.ReadFile(filepath.Join(r.common, name))
		if err == nil {
			files[name] = string(content)
		} else if !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
	}
	literally := strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`, " ", `\ `, "\n", "?")
	var patterns strings.Builder
	for _, name := range hidden {
		patterns.WriteString("\n/" + literally.Replace(name))
	}
	files["info/exclude"] += patterns.String() + "\n"
	return files, nil
}

// below returns the paths that lie in a folder, from that folder.
func below(paths []string, folder string) []string {
	var inside []string
	for _, name := range paths {
		if rest, found := strings.CutPrefix(name, folder+"/"); found {
			inside = append(inside, rest)
		}
	}
	return inside
}
