//go:build !linux && !darwin

package git

import "io/fs"

// Git for Windows records no time that a program cannot set, so every file is read.
func changeTimeAndInode(fs.FileInfo) (changed int64, inode uint64) { return 0, 0 }
