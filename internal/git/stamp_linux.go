package git

import (
	"io/fs"
	"syscall"
)

func changeTimeAndInode(info fs.FileInfo) (changed int64, inode uint64) {
	status := info.Sys().(*syscall.Stat_t)
	return status.Ctim.Nano(), status.Ino
}
