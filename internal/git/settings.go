package git

import "strings"

// settings holds what git's configuration says about how this checkout was made.
type settings struct {
	fileMode   bool
	symlinks   bool
	sparse     bool
	partial    bool // the clone may lack the content of files
	autoCRLF   string
	lfsStorage string
	filters    map[string]bool // the filters that have a program, by name
}

const settingKeys = `^(core\.(filemode|symlinks|sparsecheckout|autocrlf)|lfs\.storage|` +
	`filter\..*\.(clean|process)|remote\..*\.promisor|extensions\.partialclone)$`

func (r *Repo) settings() (settings, error) {
	found := settings{fileMode: true, symlinks: true, autoCRLF: "false", lfsStorage: "lfs", filters: map[string]bool{}}
	options, err := r.options(settingKeys, "--type=bool-or-str")
	for _, option := range options {
		enabled := option.value != "false"
		switch {
		case option.key == "core.filemode":
			found.fileMode = enabled
		case option.key == "core.symlinks":
			found.symlinks = enabled
		case option.key == "core.sparsecheckout":
			found.sparse = enabled
		case option.key == "core.autocrlf":
			found.autoCRLF = option.value
		case option.key == "lfs.storage":
			found.lfsStorage = option.value
		case strings.HasPrefix(option.key, "filter."):
			_, name, _ := option.parts()
			found.filters[name] = found.filters[name] || enabled
		default:
			found.partial = found.partial || enabled
		}
	}
	return found, err
}

// An option is one line of git's configuration.
type option struct{ key, value string }

// parts splits a key such as remote.origin.url. The subsection may be empty, or hold dots.
func (o option) parts() (section, subsection, name string) {
	section, rest, _ := strings.Cut(o.key, ".")
	lastDot := strings.LastIndex(rest, ".")
	return section, rest[:max(lastDot, 0)], rest[lastDot+1:]
}

// options returns the options whose keys match a pattern, the strongest last. flags go to `git config`.
func (r *Repo) options(pattern string, flags ...string) ([]option, error) {
	args := append([]string{"config", "-z"}, flags...)
	out, _, err := r.git.ask(append(args, "--get-regexp", pattern)...)
	var options []option
	for _, record := range terminated(out, "\x00") {
		key, value, hasValue := strings.Cut(record, "\n")
		if !hasValue {
			value = "true"
		}
		options = append(options, option{key: key, value: value})
	}
	return options, err
}
