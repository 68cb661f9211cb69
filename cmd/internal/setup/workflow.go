package setup

import (
	_ "embed"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/validator/validator/internal/lazyregexp"
)

// plainWorkflow is the workflow of a project in which nothing was found. examples/ci/github.yml holds the same text.
//
//go:embed workflow.yml
var plainWorkflow string

// These are the lines of plainWorkflow that Workflow fills in.
const (
	branchesLine = "    branches: [main, master]\n"
	checkoutLine = "          persist-credentials: false\n"
	installLine  = "      # Install here what the commands in validator.cue need.\n"
	gateLine     = "      - uses: validator/validator@v1\n"
)

// A step is a step of a workflow that uses an action. The zero step stands for none.
type step struct {
	uses string
	with []input
}

type input struct{ name, value string }

// versionInput returns the input of a setup action that reads the version from the first of files that exists.
// Without any, it names fallback.
func (l listing) versionInput(name, fallback string, files ...string) input {
	if i := slices.IndexFunc(files, l.has); i >= 0 {
		return input{name + "-file", files[i]}
	}
	return input{name, fallback}
}

// WorkflowFile returns where the workflow belongs, from the project root. Each project of a repository has its own.
func (p Project) WorkflowFile() string {
	toTop := strings.Repeat("../", strings.Count(p.Folder, "/"))
	return toTop + ".github/workflows/" + p.jobName() + ".yml"
}

func (p Project) jobName() string {
	return strings.TrimSuffix(notInAName().ReplaceAllString("validator-"+p.Folder, "-"), "-")
}

// Workflow returns the text of a GitHub workflow that sets up the project's toolchains and runs the gate.
func (p Project) Workflow() string {
	branches := branchesLine
	if p.DefaultBranch != "" {
		branches = "    branches: [" + yamlText(p.DefaultBranch) + "]\n"
	}
	checkout := checkoutLine
	if p.usesLFS {
		checkout += "          lfs: true\n"
	}
	if p.hasSubmodules {
		checkout += "          submodules: recursive\n"
		checkout += "          fetch-depth: 0 # the base may have a submodule at an earlier commit\n"
	}
	install := installLine
	if len(p.Suites) > 0 {
		install = p.toolchainSteps() + p.installSteps()
	}
	gate := gateLine
	if p.Folder != "" {
		gate += "        with:\n          working-directory: " + yamlText(path.Clean(p.Folder)) + "\n"
	}
	job := p.jobName()
	return strings.NewReplacer(
		branchesLine, branches,
		checkoutLine, checkout,
		installLine, install,
		gateLine, gate,
		`job "validator"`, `job "`+job+`"`,
		"name: validator\n", "name: "+job+"\n",
		"  validator: #", "  "+job+": #",
		"needs: validator\n", "needs: "+job+"\n",
	).Replace(plainWorkflow)
}

// toolchainSteps sets up each language once, as its first suite wants it.
func (p Project) toolchainSteps() string {
	var text strings.Builder
	done := map[string]bool{"": true}
	for _, suite := range p.Suites {
		if done[suite.toolchain.uses] {
			continue
		}
		done[suite.toolchain.uses] = true
		fmt.Fprintf(&text, "      - uses: %s\n        with:\n", suite.toolchain.uses)
		for _, in := range suite.toolchain.with {
			if strings.HasSuffix(in.name, "-file") {
				in.value = p.Folder + in.value
			}
			fmt.Fprintf(&text, "          %s: %s\n", in.name, yamlText(in.value))
		}
	}
	return text.String()
}

func (p Project) installSteps() string {
	var steps []string
	for _, suite := range p.Suites {
		if suite.install == "" {
			continue
		}
		text := "      - run: |\n"
		for line := range strings.SplitSeq(suite.install, "\n") {
			text += "          " + line + "\n"
		}
		if folder := path.Join(p.Folder, suite.installDir); folder != "." {
			text += "        working-directory: " + yamlText(folder) + "\n"
		}
		if !slices.Contains(steps, text) {
			steps = append(steps, text)
		}
	}
	return strings.Join(steps, "")
}

var (
	plainYAML = lazyregexp.New(`^[A-Za-z][\w./-]*$`)
	yamlWords = []string{"true", "false", "null", "yes", "no", "on", "off", "y", "n"}
)

// yamlText spells text so that YAML reads a string, and GitHub finds no expression in it.
func yamlText(text string) string {
	if plainYAML().MatchString(text) && !slices.Contains(yamlWords, strings.ToLower(text)) {
		return text
	}
	return strconv.Quote(strings.ReplaceAll(text, "${{", "${{ '${{' }}"))
}
