package railyard_test

import (
	"fmt"
	"io/fs"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"

	"github.com/validator/validator/reports"
	"github.com/validator/validator/validator"
)

// The files of the example project, which the tests break one way at a time.
const (
	plainTicket   = "docs/domain/inbox/DOMAIN-001.md"
	gatedTicket   = "docs/domain/inbox/DOMAIN-002.md"
	systemTicket  = "docs/system/inbox/SYSTEM-001.md"
	epicFile      = "docs/domain/epics/DOMAIN-E001.md"
	oldResult     = "docs/domain/outbox/DOMAIN-001.result.json"
	doneResult    = "docs/domain/outbox/DOMAIN-002.result.json"
	blockedResult = "docs/system/outbox/SYSTEM-001.result.json"
)

// A project is a set of files in memory.
type project struct {
	t     testing.TB
	files fstest.MapFS
}

func example(t testing.TB) project {
	t.Helper()
	p := project{t, fstest.MapFS{}}
	root := os.DirFS("../../examples/railyard")
	err := fs.WalkDir(root, ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := fs.ReadFile(root, path)
		p.write(path, string(content))
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return p
}

// unconfigured is the example with only the built-in contracts to judge it.
func unconfigured(t testing.TB) project {
	p := example(t)
	delete(p.files, "validator.cue")
	return p
}

func (p project) read(path string) string { return string(p.files[path].Data) }

func (p project) write(path, text string) { p.files[path] = &fstest.MapFile{Data: []byte(text)} }

func (p project) move(from, to string) {
	p.write(to, p.read(from))
	delete(p.files, from)
}

// edit replaces, in a file, each first text of a pair by the second.
func (p project) edit(path string, pairs ...string) {
	p.t.Helper()
	for pair := range slices.Chunk(pairs, 2) {
		if !strings.Contains(p.read(path), pair[0]) {
			p.t.Fatalf("%s has no %q", path, pair[0])
		}
		p.write(path, strings.ReplaceAll(p.read(path), pair[0], pair[1]))
	}
}

// copy writes an edited copy of a file.
func (p project) copy(from, to string, pairs ...string) {
	p.t.Helper()
	p.write(to, p.read(from))
	p.edit(to, pairs...)
}

func (p project) check(request reports.Request) *reports.Report {
	return run(p.t, p.files, request)
}

func run(t testing.TB, files fs.FS, request reports.Request) *reports.Report {
	t.Helper()
	report, err := validator.Run(t.Context(), request, validator.Options{Files: files})
	if err != nil {
		t.Fatal(err)
	}
	return report
}

// wantFaults compares every violation of a report, as describe words it, with want.
func wantFaults(
	t *testing.T,
	report *reports.Report,
	describe func(rule string, v reports.Violation) string,
	want ...string,
) {
	t.Helper()
	var got, details []string
	for _, finding := range report.Findings {
		for _, v := range finding.Violations {
			if finding.Verdict() != reports.Pass {
				got = append(got, describe(finding.RuleID, v))
				details = append(details, v.String())
			}
		}
	}
	if diff := cmp.Diff(slices.Sorted(slices.Values(want)), slices.Sorted(slices.Values(got))); diff != "" {
		t.Errorf("%s%s", diff, strings.Join(details, "\n"))
	}
	if (report.Verdict == reports.Pass) != (len(want) == 0) {
		t.Errorf("the verdict is %s", report.Verdict)
	}
}

// inFull words a violation of this package's checks whole, and any other by its rule and file.
func inFull(rule string, v reports.Violation) string {
	if rule == "schema" || rule == "artifact_read" {
		return rule + " " + v.Path
	}
	return strings.TrimSuffix(fmt.Sprintf("%s %s:%d: %s; %s", rule, v.Path, v.Line, v.Detail(), v.Hint), "; ")
}

func TestProject(t *testing.T) {
	const secondEpic = "docs/system/epics/SYSTEM-E001.md"
	addEpic := func(p project, pairs ...string) {
		p.copy(
			epicFile,
			secondEpic,
			append([]string{"DOMAIN-E001", "SYSTEM-E001", "lane: domain", "lane: system"}, pairs...)...)
	}
	for _, c := range []struct {
		name   string
		change func(project)
		want   []string
	}{
		{"clean", func(project) {}, nil},
		{"only a ticket that is its own epic", func(p project) {
			text := strings.Replace(p.read(systemTicket), "DOMAIN-E001", "SYSTEM-001", 1)
			clear(p.files)
			p.write(systemTicket, text)
		}, nil},
		{"references across lanes", func(p project) {
			addEpic(p, "- None", "- `DOMAIN-E001`", "priority:", "linked_ticket_id: DOMAIN-001\npriority:")
			p.edit(systemTicket, "owner:", "parent_ticket_id: DOMAIN-002\nsupersedes_ticket_id: DOMAIN-001\nowner:")
		}, nil},
		{"evidence and templates are not judged", func(p project) {
			p.write("evidence/DOMAIN-002.validator-record.json", "{")
			p.write("docs/templates/ticket.md", "---\nticket_id:\n---\n")
		}, nil},
		{"a ticket in both lanes", func(p project) { p.copy(plainTicket, "docs/system/inbox/DOMAIN-001.md") },
			[]string{"ids_unique docs/system/inbox/DOMAIN-001.md:2: key DOMAIN-001: this id is already in use"}},
		{"an epic in both lanes", func(p project) { p.copy(epicFile, "docs/system/epics/DOMAIN-E001.md") },
			[]string{"ids_unique docs/system/epics/DOMAIN-E001.md:2: key DOMAIN-E001: this id is already in use"}},
		{"a misnamed ticket is reported once", func(p project) {
			p.move(plainTicket, "docs/domain/inbox/DOMAIN-009.md")
		}, []string{"id_matches_file_name docs/domain/inbox/DOMAIN-009.md:2: front_matter.ticket_id: expected " +
			"DOMAIN-009, observed DOMAIN-001 (the file's name gives the id)"}},
		{"a result with no ticket", func(p project) {
			p.copy(oldResult, "docs/domain/outbox/DOMAIN-01.result.json", "DOMAIN-001", "DOMAIN-01")
		}, []string{`result_has_ticket docs/domain/outbox/DOMAIN-01.result.json:2: ticket_id: ` +
			`expected the id of an existing ticket, observed DOMAIN-01; did you mean "DOMAIN-001"?`}},
		{"a result in the wrong lane", func(p project) {
			p.move(oldResult, "docs/system/outbox/DOMAIN-001.result.json")
		}, []string{
			"result_has_ticket docs/system/outbox/DOMAIN-001.result.json:2: expected " + oldResult +
				", observed docs/system/outbox/DOMAIN-001.result.json" +
				" (its ticket looks for the result elsewhere); move the result, or " +
				"set outbox_result_path in the ticket",
		}},
		{"results where their tickets say", func(p project) {
			p.move(oldResult, "docs/system/outbox/DOMAIN-001.result.json")
			p.edit(plainTicket, "owner:", "outbox_result_path: ./docs/system/outbox/DOMAIN-001.result.json\nowner:")
			p.edit(gatedTicket, "owner:", "outbox_result_path: /srv/docs/shop/"+doneResult+"\nowner:")
			const onWindows = `C:\shop\docs\system\outbox\SYSTEM-001.result.json`
			p.edit(systemTicket, "owner:", "outbox_result_path: "+onWindows+"\nowner:")
		}, nil},
		{"two results of one ticket", func(p project) {
			p.copy(oldResult, "docs/system/outbox/DOMAIN-001.result.json")
			p.write(plainTicket, "broken")
		}, []string{"artifact_read " + plainTicket, "ids_unique docs/system/outbox/DOMAIN-001.result.json:2: key " +
			"DOMAIN-001: this id is already in use"}},
		{"dangling references", func(p project) {
			p.edit(gatedTicket, "epic_id: DOMAIN-E001", "epic_id: DOMAIN-E01",
				"parent_ticket_id: DOMAIN-001", "parent_ticket_id: DOMAIN-E001\nsupersedes_ticket_id: gone")
			p.edit(epicFile, "- None", "- the other team", "priority:", "linked_ticket_id: system-001\npriority:")
		}, []string{
			"references_resolve " + gatedTicket + `:3: epic_id: expected the id of an existing epic, ` +
				`observed DOMAIN-E01; did you mean "DOMAIN-E001"?`,
			"references_resolve " + gatedTicket + `:8: parent_ticket_id: expected the id of an existing ticket, ` +
				`observed DOMAIN-E001; did you mean "DOMAIN-001"?`,
			"references_resolve " + gatedTicket + ":9: supersedes_ticket_id: expected the id of an " +
				"existing ticket, observed gone",
			"references_resolve " + epicFile + `:5: linked_ticket_id: expected the id of an existing ticket, ` +
				`observed system-001; did you mean "SYSTEM-001"?`,
			"references_resolve " + epicFile + ":22: Blocked By Epics: expected the id of an existing " +
				"epic, observed the other team",
		}},
		{"unreadable files are not also dangling", func(p project) {
			p.write(epicFile, "---\nepic_id: DOMAIN-E001\n")
			p.write(plainTicket, "")
		}, []string{"artifact_read " + epicFile, "artifact_read " + plainTicket}},
		{"a file that breaks its schema is still referred to", func(p project) {
			p.edit(epicFile, "lane: domain", "lane: other")
		}, []string{"schema " + epicFile}},
		{"cycles", func(p project) {
			addEpic(p, "- None", "- DOMAIN-E001")
			p.edit(epicFile, "- None", "- SYSTEM-E001")
			p.edit(plainTicket, "owner:", "parent_ticket_id: DOMAIN-002\nowner:")
			p.edit(systemTicket, "owner:", "supersedes_ticket_id: SYSTEM-001\nowner:")
		}, []string{
			"references_have_no_cycle " + epicFile + ":21: Blocked By Epics: expected no cycle, observed " +
				"DOMAIN-E001 -> SYSTEM-E001 -> DOMAIN-E001",
			"references_have_no_cycle " + plainTicket + ":7: parent_ticket_id: expected no cycle, observed " +
				"DOMAIN-001 -> DOMAIN-002 -> DOMAIN-001",
			"references_have_no_cycle " + systemTicket + ":7: supersedes_ticket_id: expected no cycle, " +
				"observed SYSTEM-001 -> SYSTEM-001",
		}},
		{"a parent that supersedes its child is no cycle", func(p project) {
			p.edit(plainTicket, "owner:", "supersedes_ticket_id: DOMAIN-002\nowner:")
		}, nil},
		{"examples are held to their shape alone", func(p project) {
			p.copy(gatedTicket, "examples/a/DOMAIN-002.md", "DOMAIN-E001", "DOMAIN-E999")
			p.copy(epicFile, "examples/a/epics/DOMAIN-E001.md")
			p.copy(plainTicket, "examples/a/b/DOMAIN-001.md", "task_mode", "mode")
			p.write("examples/a/b/queue.json", `{}`)
			p.write("examples/a/b/contract.json", `{"rules": 1}`)
			p.write("examples/a/validator-input.json", `{}`)
			p.write("examples/a/validation-report.json", `{"contract_id": "c", "contract_version": "1", "results": []}`)
		}, []string{
			"schema examples/a/b/DOMAIN-001.md", "schema examples/a/b/queue.json", "schema examples/a/b/contract.json",
			"schema examples/a/validator-input.json", "schema examples/a/validation-report.json",
		}},
	} {
		t.Run(c.name, func(t *testing.T) {
			p := unconfigured(t)
			c.change(p)
			wantFaults(t, p.check(reports.Request{}), inFull, c.want...)
		})
	}
}

// TestWalkthrough makes the edits in each section of the example's README, and expects the faults that it shows.
func TestWalkthrough(t *testing.T) {
	edits := regexp.MustCompile("(?m)^\\| `(.*)` \\| `(.*)` \\| `(.*)` \\|$")
	shown := regexp.MustCompile("(?s)```text\n(.*?)\n```")
	readme := example(t).read("README.md")
	if !strings.Contains(readme, example(t).read("contracts/owned-ticket.cue")) || !shown.MatchString(readme) {
		t.Error("the README does not show owned-ticket.cue as it is, and its output")
	}
	for section := range strings.SplitSeq(readme, "\n## ") {
		p := example(t)
		for _, row := range edits.FindAllStringSubmatch(section, -1) {
			p.edit(row[1], row[2], row[3])
		}
		var want []string
		if block := shown.FindStringSubmatch(section); block != nil {
			want = strings.Split(block[1], "\n")
		}
		wantFaults(t, p.check(reports.Request{}), func(_ string, v reports.Violation) string { return v.String() },
			want...)
	}
}

func TestMisusedRulesDoNotPass(t *testing.T) {
	for rule, want := range map[string]reports.Verdict{
		`{rule_id: "references_resolve"}`:                                     reports.Blocked,
		`{rule_id: "ids_unique"}`:                                             reports.Blocked,
		`{rule_id: "title_names_id"}`:                                         reports.Blocked,
		`{rule_id: "r", check: {type: "id_matches_file_name", path: "typo"}}`: reports.Fail,
		`{rule_id: "r", check: {type: "ids_unique", path: "notes[*].id"}}`:    reports.Inconclusive,
	} {
		p := unconfigured(t)
		p.write("c.cue", "rules: ["+rule+"]")
		if report := p.check(reports.Request{Contract: "c.cue", Paths: []string{oldResult}}); report.Verdict != want {
			t.Errorf("%s is %s, want %s: %s", rule, report.Verdict, want, report.WhatToFix)
		}
	}
}

func TestMisnamedSetIsBlocked(t *testing.T) {
	for name, want := range map[string]reports.Verdict{"results": reports.Fail, "result": reports.Blocked} {
		p := unconfigured(t)
		p.write("c.cue", `rules: [{rule_id: "result_has_ticket"}], sets: [string]: allow_empty: true
			sets: {tickets: files: ["none/*.md"], epics: files: ["none/*.md"], `+name+`: files: ["docs/*/outbox/*"]}`)
		if report := p.check(reports.Request{Contract: "c.cue"}); report.Verdict != want {
			t.Errorf("with the set %s the verdict is %s, want %s: %s", name, report.Verdict, want, report.WhatToFix)
		}
	}
}

func BenchmarkProject(b *testing.B) {
	for _, tickets := range []int{500, 2000} {
		p := unconfigured(b)
		for i := 10; i < 10+tickets; i++ {
			id := fmt.Sprint("DOMAIN-", i)
			p.copy(gatedTicket, "docs/domain/inbox/"+id+".md", "DOMAIN-002", id)
			p.copy(doneResult, "docs/domain/outbox/"+id+".result.json", "DOMAIN-002", id)
		}
		root := b.TempDir() // a MapFS lists its folders in quadratic time
		if err := os.CopyFS(root, p.files); err != nil {
			b.Fatal(err)
		}
		b.Run(fmt.Sprint(tickets), func(b *testing.B) {
			for b.Loop() {
				if report := run(b, os.DirFS(root), reports.Request{}); report.Verdict != reports.Pass {
					b.Fatal(report.WhatToFix)
				}
			}
		})
	}
}
