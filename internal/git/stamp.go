package git

import (
	"io/fs"
	"strconv"
	"strings"
	"time"
)

// A stamp is what the file system says of a file without reading it. Sizes and inodes are cut to the
// 32 bits that git's index keeps.
type stamp struct {
	size     uint32
	inode    uint32
	modified int64 // in nanoseconds; any program can set it
	changed  int64 // in nanoseconds; the system sets it at every write, and no program can set it back
}

func stampOf(info fs.FileInfo) stamp {
	changed, inode := changeTimeAndInode(info)
	return stamp{size: uint32(info.Size()), inode: uint32(inode), modified: info.ModTime().UnixNano(), changed: changed}
}

// provesUntouched reports whether a file with this stamp must still hold what git saw when it recorded a stamp
// in an index that was written at a time.
func (s stamp) provesUntouched(recorded stamp, indexWritten int64) bool {
	// Git sets the size to 0 in an entry that it distrusts.
	if s != recorded || s.changed == 0 || s.size == 0 {
		return false
	}
	// A write in the same tick of the clock leaves the stamp as it was, so that tick must have been over.
	return max(s.changed, s.modified) < indexWritten
}

// suggestsUntouched is the weaker test for a file whose content cannot be compared. A checkout writes its last files
// in the same tick as the index, so that is allowed where a tick is far shorter than a second.
func (s stamp) suggestsUntouched(recorded stamp, indexWritten int64) bool {
	if s.size != recorded.size || s.modified != recorded.modified {
		return false
	}
	if s.changed != 0 && s.changed != recorded.changed {
		return false
	}
	return s.modified < indexWritten || s.modified%int64(time.Second) != 0
}

// parseStamp reads the lines that `git ls-files --debug` prints after a path. Git does not promise their form.
// What is not understood stays 0, which matches no file, so that the file is read.
func parseStamp(lines string) stamp {
	return stamp{
		size:     uint32(number(valueAfter(lines, " size: "))),
		inode:    uint32(number(valueAfter(lines, "\tino: "))),
		modified: nanoseconds(valueAfter(lines, " mtime: ")),
		changed:  nanoseconds(valueAfter(lines, " ctime: ")),
	}
}

// valueAfter returns the digits and colons that follow a label.
func valueAfter(lines, label string) string {
	_, rest, _ := strings.Cut(lines, label)
	end := 0
	for end < len(rest) && (rest[end] >= '0' && rest[end] <= '9' || rest[end] == ':') {
		end++
	}
	return rest[:end]
}

func number(text string) int64 {
	value, _ := strconv.ParseInt(text, 10, 64)
	return value
}

// nanoseconds reads a time written as SECONDS:NANOSECONDS.
func nanoseconds(text string) int64 {
	seconds, fraction, _ := strings.Cut(text, ":")
	return number(seconds)*int64(time.Second) + number(fraction)
}
