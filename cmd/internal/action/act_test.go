//go:build !race && unix

package action

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/validator/validator/cmd/internal/setup"
	"github.com/validator/validator/internal/gittest"
	"github.com/validator/validator/reports"
)

func tool(t *testing.T, name string) string {
	t.Helper()
	path, err := exec.LookPath(name)
	if err != nil && os.Getenv("CI") != "true" {
		t.Skip(name + " is not on PATH")
	}
	must(t, err)
	return path
}

func output(t *testing.T, dir string, argv ...string) string {
	t.Helper()
	command := exec.CommandContext(t.Context(), argv[0], argv[1:]...)
	command.Dir = dir
	out, err := command.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", argv[0], err, out)
	}
	return strings.TrimSpace(string(out))
}

// source returns a copy of what the action builds itself from. act would copy all that lies in the repository.
func source(t *testing.T) *gittest.Repo {
	module, err := filepath.Abs("../../..")
	must(t, err)
	const files = `{{if and .Module .Module.Main}}{{range .GoFiles}}{{$.Dir}}/{{.}}
{{end}}{{range .SFiles}}{{$.Dir}}/{{.}}
{{end}}{{range .EmbedFiles}}{{$.Dir}}/{{.}}
{{end}}{{end}}`
	copied := gittest.New(t)
	sources := strings.Split(output(t, module, "go", "list", "-deps", "-f", files, "./cmd/validator"), "\n")
	for _, name := range append(sources, "action.yml", "go.mod", "go.sum") {
		name = strings.TrimPrefix(name, module+"/")
		copied.Write(name, readFile(t, filepath.Join(module, name)))
	}
	return copied
}

// standIns take the place of GitHub's own actions. Each says what it was asked to do.
var standIns = map[string]string{
	"actions/setup-go@b7ad1dad31e06c5925ef5d2fc7ad053ef454303e": `echo "set up Go"
		echo "$REAL_GO" >>"$GITHUB_PATH"
		echo GOTOOLCHAIN=local >>"$GITHUB_ENV"`,
	"actions/cache@27d5ce7f107fe9357f9df03efb73ab90386fccae/restore": `echo "restore $KEY"`,
	"actions/cache@27d5ce7f107fe9357f9df03efb73ab90386fccae/save":    `test -x "$FILES" && echo "save $KEY"`,
	"actions/upload-artifact@bbbca2ddaa5d8feaa63e36b76fdaad77386f024f": `test -z "$QUOTA_IS_FULL"
		cd "$FILES" && echo upload evidence/*`,
	// The workflow that init writes uses these. The machine's own toolchains stand in.
	"actions/setup-go@v7":     `echo "set up a toolchain"`,
	"actions/setup-node@v7":   `echo "set up a toolchain"`,
	"actions/setup-python@v7": `echo "set up a toolchain"`,
}

func standIn(script string) string {
	return `
name: stand-in
inputs: {key: {}, path: {}}
runs:
  using: composite
  steps:
    - shell: bash
      env: {KEY: "${{ inputs.key }}", FILES: "${{ inputs.path }}"}
      run: ` + strconv.Quote(script)
}

// afterwards is a later step of the caller's.
const afterwards = `
      - if: always()
        env:
          VERDICT: ${{ steps.gate.outputs.verdict }}
          REPORT: ${{ steps.gate.outputs.report-path }}
          DIGEST: ${{ steps.gate.outputs.report-sha256 }}
          RECORD: ${{ steps.gate.outputs.record-path }}
        run: |
          echo "verdict=$VERDICT record=${RECORD##*/}"
          echo "changed=[$(git status --porcelain --ignored)] go=$GOOS,$GOTOOLCHAIN"
          grep validator_version "$REPORT"
          shasum -a 256 "$REPORT" | grep -q "^$DIGEST " && echo "the digest is the report's"
`

// A machine is where act runs: it has the action's folder, and more variables.
type machine struct {
	action string
	env    []string
}

// withoutGo returns a machine whose go fails, until the stand-in for actions/setup-go has run.
func withoutGo(t *testing.T, action string) machine {
	folder := t.TempDir()
	must(t, os.WriteFile(filepath.Join(folder, "go"), []byte("#!/bin/sh\nexit 127\n"), 0o777))
	return machine{
		action,
		[]string{"PATH=" + folder + ":" + os.Getenv("PATH"), "REAL_GO=" + filepath.Dir(tool(t, "go"))},
	}
}

// act runs the plain workflow on a pull request with the real action.yml, and requires texts in its log.
func (h *hub) act(on machine, p *pull, inputs string, succeeds bool, texts ...string) string {
	h.t.Helper()
	// These would break the action's own build, if it took them from the job.
	on.env = slices.Concat(on.env, []string{"GOOS=plan9", "GOTOOLCHAIN=path"})
	log := h.runWorkflow(on, setup.Project{}.Workflow(), p, inputs, succeeds)
	requireTexts(h.t, log, append(texts, "changed=[] go=plan9,path\n")...)
	return log
}

func requireTexts(t *testing.T, log string, texts ...string) {
	t.Helper()
	for _, text := range texts {
		if !strings.Contains(log, text) {
			t.Fatalf("the log lacks %q:\n%s", text, log)
		}
	}
}

// runWorkflow runs a workflow under act, with inputs for the gate's step, and returns its log.
func (h *hub) runWorkflow(on machine, workflow string, p *pull, inputs string, succeeds bool) string {
	t := h.t
	t.Helper()
	scratch := gittest.New(t)
	event := object{"number": p.number, "pull_request": p.json, "repository": object{"default_branch": "main"}}
	payload, err := json.Marshal(event)
	must(t, err)
	scratch.Write("event.json", string(payload))
	const gateStep = "- uses: validator/validator@v1\n"
	withInputs := gateStep + "        id: gate\n        with: {" + inputs + "}" + afterwards
	scratch.Write("workflow.yml", strings.Replace(workflow, gateStep, withInputs, 1))
	args := []string{
		"pull_request", "--eventpath=" + scratch.Path("event.json"), "--workflows=" + scratch.Path("workflow.yml"),
		"--platform=ubuntu-latest=-self-hosted", "--container-daemon-socket=-",
		"--no-cache-server", "--action-offline-mode",
		"--local-repository=validator/validator@v1=" + on.action,
		"--secret=GITHUB_TOKEN=" + token,
		"--env=GITHUB_REPOSITORY=" + repository,
		"--env=GITHUB_SERVER_URL=" + h.url,
		"--env=GITHUB_API_URL=" + h.url + "/api",
	}
	for name, script := range standIns {
		scratch.Write(name+"/action.yml", standIn(script))
		repository := strings.Join(strings.Split(name, "/")[:2], "/")
		args = append(args, "--local-repository="+repository+"="+scratch.Path(repository))
	}
	command := exec.CommandContext(t.Context(), tool(t, "act"), args...)
	command.Dir = h.checkOut(h.mergeOnto("main", p)).Dir
	// When this test runs in a workflow itself, that job's variables must not reach the one under test.
	outer := slices.DeleteFunc(os.Environ(), regexp.MustCompile(`^(GITHUB|RUNNER|ACTIONS)_`).MatchString)
	caches := strings.Split(output(t, ".", "go", "env", "GOCACHE", "GOMODCACHE"), "\n")
	command.Env = slices.Concat(outer, on.env, []string{
		"ACT_DISABLE_VERSION_CHECK=1", "XDG_CACHE_HOME=" + t.TempDir(), "XDG_CONFIG_HOME=" + t.TempDir(),
		"GOCACHE=" + caches[0], "GOMODCACHE=" + caches[1], "GOPROXY=off",
	})
	// When a step fails, act closes its terminal without waiting for the last lines. So in a run that is
	// meant to fail, the steps print to a file.
	scratch.Write("steps.log", "")
	if !succeeds {
		scratch.Write("to-file.sh", "unset BASH_ENV\nexec >>'"+scratch.Path("steps.log")+"' 2>&1\n")
		command.Env = append(command.Env, "BASH_ENV="+scratch.Path("to-file.sh"))
	}
	out, err := command.CombinedOutput()
	log := string(out) + asActPrints(readFile(t, scratch.Path("steps.log")))
	if (err == nil) != succeeds {
		t.Fatalf("act: %v\n%s", err, log)
	}
	return log
}

// asActPrints marks each line as the output of a step, which tells it from the step's script in the log.
func asActPrints(output string) string {
	var marked strings.Builder
	for line := range strings.Lines(output) {
		marked.WriteString("| " + line)
	}
	return marked.String()
}

// forge commits the evidence of honest work beside wrong work, with every hash made to fit.
func (h *hub) forge(binary string) {
	const reportFile = "evidence/DOMAIN-002.validator-report.json"
	digest := func(name string) string { return reports.Digest([]byte(readFile(h.t, h.Path(name)))) }
	h.doWork()
	output(h.t, h.Dir, binary, "gate", "--run")
	data := digest(derivedFile)
	report := digest(reportFile)
	h.replace(derivedFile, "9.95", "9.59")
	h.replace(reportFile, data, digest(derivedFile))
	h.replace(recordFile, report, digest(reportFile))
}

func TestWithTheRealProgram(t *testing.T) {
	t.Setenv("CGO_ENABLED", "0") // as the action builds, so that both use one build cache
	binary := filepath.Join(t.TempDir(), "validator")
	output(t, "../../..", "go", "build", "-ldflags=-s", "-o", binary, "./cmd/validator")
	plain := machine{action: source(t).Dir}
	given := "binary: " + binary
	const bound = "| the digest is the report's"
	const uploaded = "upload evidence/DOMAIN-002.validator-record.json evidence/DOMAIN-002.validator-report.json " +
		statementFile + " " + reportFile

	for name, test := range map[string]func(*hub){
		"accepted": func(h *hub) {
			const outputs = "verdict=pass record=DOMAIN-002.validator-record.json"
			h.act(plain, h.open(1, h.doWork), given, true, outputs, bound, uploaded)
		},
		"a failed upload": func(h *hub) {
			full := machine{plain.action, []string{"QUOTA_IS_FULL=1"}}
			h.act(full, h.open(1, h.doWork), given, true, "verdict=pass", "The artifact could not be uploaded")
		},
		"forged": func(h *hub) {
			p := h.open(1, func() { h.forge(binary) })
			for _, inputs := range []string{given + ", run: true", given + ", run: false"} {
				h.act(plain, p, inputs, false, "verdict=fail", "file=out/prices.jsonl,line=3", bound, uploaded)
			}
		},
		"goalposts moved": func(h *hub) {
			p := h.open(1, h.doWork, h.moveGoalposts)
			h.act(plain, p, given, false, "verdict=human_review_required", "file=contracts/prices.cue", bound)
			h.approve(p)
			h.act(plain, p, given, true, "verdict=pass", approved)
		},
		"inputs are no script": func(h *hub) {
			inputs := given + `, ticket: "$(date>a)'\";date>b"`
			h.act(plain, h.open(1, h.doWork), inputs, false, "verdict=blocked", `$(date>a)'";date>b`)
		},
		"no token for a command": func(h *hub) {
			// It counts the variables that hold the token, and names each process between itself and act.
			h.Write("look.sh", `env | grep -c `+token[:8]+`
				p=$PPID
				while c=$(basename "$(ps -o comm= -p $p)"); [ "$c" != act ] && [ $p -gt 1 ]; do
					echo "parent $c"
					p=$(ps -o ppid= -p $p)
				done`)
			h.setPolicy(`commands: look: run: ["sh", "look.sh"]`)
			log := h.act(plain, h.open(1, h.doWork), given, true, "| 0\n", "parent validator")
			if strings.Contains(log, "parent bash") {
				h.t.Errorf("a shell holds the token:\n%s", log)
			}
		},
		"builds itself": func(h *hub) {
			log := h.act(plain, h.open(1, h.doWork), "", true, "verdict=pass", bound, uploaded)
			hash := regexp.MustCompile(`"validator_version": "action-([0-9a-f]{40})"`).FindStringSubmatch(log)
			if hash == nil {
				h.t.Fatalf("the build is not named by its source:\n%s", log)
			}
			cacheSteps := regexp.MustCompile(`(restore|save) validator-\w+-\w+-`+hash[1]).FindAllString(log, -1)
			if len(cacheSteps) != 2 || strings.Contains(log, "set up Go") {
				h.t.Fatalf("the build is not cached by its source:\n%s", log)
			}
			broken := source(h.t)
			broken.Write("cmd/validator/main.go", "no Go")
			texts := []string{"| set up Go", "expected 'package'", "verdict=blocked", "| restore validator-"}
			log = h.act(withoutGo(h.t, broken.Dir), h.open(2, h.doWork), "advisory: true", false, texts...)
			if strings.Contains(log, hash[1]) {
				h.t.Errorf("other source has the same hash:\n%s", log)
			}
		},
		"matrix example":   func(h *hub) { testMatrixExample(h, binary) },
		"GitLab example":   func(h *hub) { testGitLabExample(h, binary) },
		"pre-commit hooks": func(h *hub) { testHooks(h, binary) },
	} {
		t.Run(name, func(t *testing.T) { test(newHub(t, "")) })
	}
	for name, project := range samples {
		t.Run("init for "+name, func(t *testing.T) { testAdoption(t, project, plain.action, binary) })
	}
}
