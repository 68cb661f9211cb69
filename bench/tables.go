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

// standing says how a ratio stands against its targets.
func standing(got, must, goal float64) string {
	switch {
	case got == 0:
		return ""
	case goal > 0 && got >= goal:
		return fmt.Sprintf("%.2fx (goal of %gx met)", got, goal)
	case got < must:
		return fmt.Sprintf("%.2fx (**below %gx**)", got, must)
	case must > 0:
		return fmt.Sprintf("%.2fx (%gx met)", got, must)
	}
	return fmt.Sprintf("%.2fx", got)
}

func (b *bench) printPeers(jobs []job) {
	if len(jobs) == 0 {
		return
	}
	b.printHead(
		"Peers",
		"A ratio is the peer's figure over the validator's. No peak reads lower "+
			"than that of the launcher, some 20 MiB.",
		"job",
		"tool",
		"wall s",
		"CPU s",
		"peak MiB",
		"time ratio",
		"memory ratio",
	)
	for _, j := range jobs {
		results, _ := b.measure(j)
		for i, r := range results {
			name, speed, memory := r.name+ifAny(" (1/%.0f of the input, times scaled up)", float64(r.share)), "", ""
			if i > 0 {
				speed = standing(ratio(r.Wall, results[0].Wall), r.must, r.goal)
			}
			if r.memory {
				memory = standing(ratio(r.PeakBytes, results[0].PeakBytes), 1, 2)
			}
			b.printRow(slices.Concat([]string{j.name, name}, b.figures(j, r), []string{speed, memory})...)
		}
	}
}

func (b *bench) printShapes(jobs []job) {
	if len(jobs) == 0 {
		return
	}
	b.printHead(
		"Shapes",
		fmt.Sprintf(
			"Cost is wall time over that of ordered CSV: per uncompressed byte or, for binary "+
				"formats, per value. Past %dx it is bold.",
			cliff,
		),
		"shape",
		"MB",
		"wall s",
		"CPU s",
		"peak MiB",
		"cost per byte",
		"cost per value",
	)
	if ordered := shapeJobs()[0]; jobs[0].name != ordered.name {
		jobs = slices.Insert(jobs, 0, ordered)
	}
	var perByte, perValue float64
	for i, j := range jobs {
		results, input := b.measure(j)
		r := results[0]
		if i == 0 {
			perByte, perValue = ratio(r.Wall, input.Bytes), ratio(r.Wall, input.Values)
		}
		costs, decisive := []float64{
			ratio(ratio(r.Wall, input.Bytes), perByte),
			ratio(ratio(r.Wall, input.Values), perValue),
		}, 0
		if input.Binary {
			decisive = 1
		}
		cells := []string{ifAny("%.2fx", costs[0]), ifAny("%.2fx", costs[1])}
		if costs[decisive] > cliff {
			cells[decisive] = "**" + cells[decisive] + "**"
		}
		b.printRow(slices.Concat([]string{j.name, ifAny("%.1f", float64(input.Bytes)/1e6)}, b.figures(j, r), cells)...)
	}
}

func (b *bench) printScale(jobs []job) {
	if len(jobs) == 0 {
		return
	}
	b.printHead(
		"Scale",
		"Shuffled CSV under the default memory limit. Cost is wall time per byte, over that of the first row.",
		"rows",
		"MB",
		"wall s",
		"CPU s",
		"peak MiB",
		"cost",
	)
	var perByte float64
	for i, j := range jobs {
		results, input := b.measure(j)
		cost := ratio(results[0].Wall, input.Bytes)
		if i == 0 {
			perByte = cost
		}
		b.printRow(
			slices.Concat(
				[]string{j.name, ifAny("%.1f", float64(input.Bytes)/1e6)},
				b.figures(j, results[0]),
				[]string{ifAny("%.2fx", ratio(cost, perByte))},
			)...)
	}
}
