//go:build !unix

package pgtest

import "syscall"

// handOver leaves the server to the current user.
func handOver(string) (*syscall.SysProcAttr, error) { return nil, nil }
