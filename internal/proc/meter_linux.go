package proc

import (
	"os"
	"strconv"
	"strings"
	"syscall"
	"time"
)

// tick is the unit of times in /proc: USER_HZ is 100 on every architecture that Go supports.
const tick = 10 * time.Millisecond

// The fields of /proc/PID/stat, numbered as in proc(5).
const (
	firstAfterName     = 3
	parentField        = 4
	groupField         = 5
	userTime           = 14
	systemTime         = 15
	childrenUserTime   = 16
	childrenSystemTime = 17
	startTime          = 22
	residentPages      = 24
)

// An identity tells a process from a later one with the same id.
type identity struct {
	pid     int
	started int64
}

// A process is what /proc/PID/stat says of one.
type process struct {
	identity
	parent, group    int
	cpu, childrenCPU time.Duration // the latter of the children that it has waited for
	resident         int64
}

// descendants lists the processes below this one.
func descendants() []process {
	entries, _ := os.ReadDir("/proc") // the supervisor was started through it
	children := map[int][]process{}
	for _, entry := range entries {
		if p, ok := readProcess(entry.Name()); ok {
			children[p.parent] = append(children[p.parent], p)
		}
	}
	found := children[os.Getpid()]
	for i := 0; i < len(found); i++ {
		found = append(found, children[found[i].pid]...)
		delete(children, found[i].pid)
	}
	return found
}

func readProcess(name string) (process, bool) {
	pid, err := strconv.Atoi(name)
	if err != nil {
		return process{}, false
	}
	stat, _ := os.ReadFile("/proc/" + name + "/stat") // empty if it has just ended
	// A process chooses its name, which ends at the last parenthesis.
	fields := strings.Fields(string(stat[strings.LastIndexByte(string(stat), ')')+1:]))
	if len(fields) <= residentPages-firstAfterName {
		return process{}, false
	}
	field := func(number int) int64 {
		value, _ := strconv.ParseInt(fields[number-firstAfterName], 10, 64)
		return value
	}
	return process{
		identity:    identity{pid: pid, started: field(startTime)},
		parent:      int(field(parentField)),
		group:       int(field(groupField)),
		cpu:         time.Duration(field(userTime)+field(systemTime)) * tick,
		childrenCPU: time.Duration(field(childrenUserTime)+field(childrenSystemTime)) * tick,
		resident:    field(residentPages) * int64(os.Getpagesize()),
	}, true
}

// A meter measures what the descendants of this process use.
type meter struct {
	last map[identity]time.Duration
	seen time.Duration // all CPU time that samples have seen
}

// sample returns the CPU time used so far and the memory in use. It takes the
// slow, exact measure of memory only when the quick one is past memoryCap.
func (m *meter) sample(memoryCap int64) (cpu time.Duration, memory int64) {
	cpu, _ = reapedUse()
	processes := descendants()
	now := map[identity]time.Duration{}
	for _, p := range processes {
		cpu += p.cpu + p.childrenCPU
		memory += p.resident
		m.seen += p.cpu - m.last[p.identity]
		now[p.identity] = p.cpu
	}
	m.last = now
	if memoryCap > 0 && memory > memoryCap {
		for _, p := range processes {
			if share, ok := kilobytes("/proc/"+strconv.Itoa(p.pid)+"/smaps_rollup", "Pss"); ok {
				memory += share - p.resident // pages that processes share count once
			}
		}
	}
	// The kernel drops the time of a child whose parent ignores SIGCHLD.
	return max(cpu, m.seen), memory
}

// reapedUse returns the CPU time of the processes that have been waited for, and the most memory that one held.
func reapedUse() (cpu time.Duration, memory int64) {
	var use syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_CHILDREN, &use) // it fails only for bad arguments
	// A child's peak starts at this process's own, give or take the kernel's batched counting.
	const slack = 8 << 20
	peak := int64(use.Maxrss) << 10 //nolint:unconvert // it has 32 bits on some systems
	if own, _ := kilobytes("/proc/self/status", "VmHWM"); peak > own+slack {
		memory = peak
	}
	return time.Duration(use.Utime.Nano() + use.Stime.Nano()), memory
}

// kilobytes returns, in bytes, the value of a line such as "Pss:  12 kB".
func kilobytes(file, key string) (int64, bool) {
	content, _ := os.ReadFile(file)
	_, rest, _ := strings.Cut(string(content), "\n"+key+":")
	number, _, _ := strings.Cut(rest, "kB")
	value, err := strconv.ParseInt(strings.TrimSpace(number), 10, 64)
	return value << 10, err == nil
}
