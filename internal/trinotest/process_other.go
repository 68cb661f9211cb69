//go:build !linux

package trinotest

import "syscall"

// endsWithParent asks for nothing, since only Linux can end a process with its parent.
func endsWithParent() *syscall.SysProcAttr { return nil }
