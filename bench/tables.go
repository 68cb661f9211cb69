package main

import (
	"fmt"
	"slices"
	"strings"
)

// cliff is the cost, over that of ordered CSV, past which a shape needs tuning or a reason.
const cliff = 3

func (b *bench) printHead(title, legend string, columns ...string) {
	fmt.Fprintf(b.out, "\n## %s\n\n%s\n\n", title, legend)
	b.printRow(columns...)
	b.printRow(slices.Repeat([]string{"---"}, len(columns))...)
}

func (b *bench) printRow(cells ...string) {
	fmt.Fprintf(b.out, "| %s |\n", strings.Join(cells, " | "))
}

// figures returns the cells for wall time, CPU time and peak memory.
func (b *bench) figures(j job, r result) []string {
	if r.err != nil {
		return []string{b.explain(j.name+": "+r.name, r.err), "", ""}
	}
	return []string{
		fmt.Sprintf("%.4f", r.Wall.Seconds()),
		fmt.Sprintf("%.3f", r.CPU.Seconds()),
		ifAny("%.0f", float64(r.PeakBytes)/(1<<20)),
	}
}

// ifAny formats a figure, and leaves blank the zero that stands for none.
func ifAny(format string, figure float64) string {
	if figure == 0 {
		return ""
	}
	return fmt.Sprintf(format, figure)
}

func ratio[A, B ~int | ~int64 | ~float64](a A, b B) float64 {
	if b == 0 {
		return 0
	}
	return float64(a) / float64(b)
}

// standing says how a ratio stands against a target.
func (t target) standing(got float64) string {
	switch {
	case got == 0:
		return ""
	case t.goal > 0 && got >= t.goal:
		return fmt.Sprintf("%.2fx (goal of %gx met)", got, t.goal)
	case got < t.must:
		return fmt.Sprintf("%.2fx (**below %gx**)", got, t.must)
	case t.must > 0:
		return fmt.Sprintf("%.2fx (%gx met)", got, t.must)
	}
	return fmt.Sprintf("%.2fx", got)
}

// memoryTarget is for a peer's peak memory over the validator's.
var memoryTarget = target{must: 1, goal: 2}

func megabytes(input size) string { return ifAny("%.1f", float64(input.Bytes)/1e6) }

func (b *bench) printPeers(jobs []job) {
	if len(jobs) == 0 {
		return
	}
	const legend = "A ratio is the peer's figure over the validator's. No peak reads lower than that of the " +
		"launcher, some 20 MiB. CPU and memory leave out a database server's."
	b.printHead("Peers", legend, "job", "tool", "wall s", "CPU s", "peak MiB", "time ratio", "memory ratio")
	for _, j := range jobs {
		results, _ := b.measure(j)
		ours := results[0]
		for i, r := range results {
			name := r.name + ifAny(" (1/%.0f of the input, times scaled up)", float64(r.share))
			var speed, memory string
			if i > 0 {
				speed = r.target.standing(ratio(r.Wall, ours.Wall))
			}
			if r.comparesMemory {
				memory = memoryTarget.standing(ratio(r.PeakBytes, ours.PeakBytes))
			}
			b.printRow(slices.Concat([]string{j.name, name}, b.figures(j, r), []string{speed, memory})...)
		}
	}
}

func (b *bench) printShapes(jobs []job) {
	if len(jobs) == 0 {
		return
	}
	legend := fmt.Sprintf("Cost is wall time over that of ordered CSV: per uncompressed byte or, for binary "+
		"formats, per value. Past %dx it is bold.", cliff)
	b.printHead("Shapes", legend, "shape", "MB", "wall s", "CPU s", "peak MiB", "cost per byte", "cost per value")
	if ordered := shapeJobs()[0]; jobs[0].name != ordered.name {
		jobs = slices.Insert(jobs, 0, ordered)
	}
	var perByte, perValue float64
	for i, j := range jobs {
		results, input := b.measure(j)
		r := results[0]
		if i == 0 {
			perByte = ratio(r.Wall, input.Bytes)
			perValue = ratio(r.Wall, input.Values)
		}
		costs := []string{
			costCell(ratio(ratio(r.Wall, input.Bytes), perByte), !input.Binary),
			costCell(ratio(ratio(r.Wall, input.Values), perValue), input.Binary),
		}
		b.printRow(slices.Concat([]string{j.name, megabytes(input)}, b.figures(j, r), costs)...)
	}
}

// costCell spells a cost, in bold if it is the one that the shape is judged by and it is past the cliff.
func costCell(cost float64, decisive bool) string {
	if decisive && cost > cliff {
		return ifAny("**%.2fx**", cost)
	}
	return ifAny("%.2fx", cost)
}

func (b *bench) printScale(jobs []job) {
	if len(jobs) == 0 {
		return
	}
	const legend = "Shuffled CSV under the default memory limit. " +
		"Cost is wall time per byte, over that of the first row."
	b.printHead("Scale", legend, "rows", "MB", "wall s", "CPU s", "peak MiB", "cost")
	var first float64
	for i, j := range jobs {
		results, input := b.measure(j)
		perByte := ratio(results[0].Wall, input.Bytes)
		if i == 0 {
			first = perByte
		}
		cost := ifAny("%.2fx", ratio(perByte, first))
		b.printRow(slices.Concat([]string{j.name, megabytes(input)}, b.figures(j, results[0]), []string{cost})...)
	}
}
