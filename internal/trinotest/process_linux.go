package trinotest

import "syscall"

// endsWithParent has a node killed if its test panics.
func endsWithParent() *syscall.SysProcAttr { return &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL} }
