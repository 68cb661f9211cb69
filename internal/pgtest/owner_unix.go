//go:build unix

package pgtest

import (
	"os"
	"syscall"
)

const nobody = 65534

// handOver gives a folder to the user who will run the server, since PostgreSQL refuses to run as root.
func handOver(folder string) (*syscall.SysProcAttr, error) {
	if os.Geteuid() != 0 {
		return nil, nil
	}
	asNobody := &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
	return asNobody, os.Chown(folder, nobody, nobody)
}
