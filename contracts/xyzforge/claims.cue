package xyzforge

import "list"

// The events that decide who owns each task. File names start with the time, so they are in order.
_byTask: {for n, e in given.sets.events if e.data.type =~ #"^task\.(claimed|released|scope_changed|done|circuit_break)$"# {
	(e.data.task): "\(n)": {at: e.at, type: e.data.type, ts: e.data.ts, agent: e.data.agent, epoch: e.data.epoch, paths: e.data.paths, force: e.data.force}
}}

_tasks: [for name, events in _byTask {
	task: name
	let claims = [for c in events if c.type == "task.claimed" {
		c
		until: [for r in events if r.type == "task.released" if r.agent == c.agent if r.ts >= c.ts if r.epoch >= c.epoch {r.ts}, _never][0]
	}]

	// Each event that only the owner may write, with the owner at its time: none or one.
	acts: [for e in events if e.type != "task.claimed" if e.type != "task.released" {
		e
		owner: (_owner & {among: [for c in claims if c.ts <= e.ts if c.until >= e.ts {c}]}).out
		accepted: [for c in owner {c.agent == e.agent && e.epoch >= c.epoch}, false][0]
	}]
	sealed: len([for e in acts if e.accepted if e.type != "task.scope_changed" {e.at}]) > 0

	// The claim that holds the task now, with its latest paths: none or one.
	live: [if !sealed for c in (_owner & {among: [for c in claims if c.until == _never {c}]}).out {
		let scopes = [c, for e in acts if e.accepted if e.type == "task.scope_changed" if e.agent == c.agent if e.ts >= c.ts {e}]
		let scope = scopes[len(scopes)-1]
		at: scope.at, ts: scope.ts, paths: scope.paths, force: scope.force || c.force, agent: c.agent, task: name
	}]
}]

// Later than any time.
_never: "~"

// Of claims in order, the first with the highest epoch.
_owner: {
	among: [...]
	let highest = list.Max([for c in among {c.epoch}])
	out: list.Take([for c in among if c.epoch == highest {c}], 1)
}

_live: list.Sort([for t in _tasks for c in t.live {c}], {x: _, y: _, less: x.at < y.at})
_liveByAgent: {for c in _live {(c.agent): (c.at): true}}
