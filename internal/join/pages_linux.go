package join

import (
	"os"
	"unsafe"

	"golang.org/x/sys/unix"
)

// preferHugePages spares a large slab most of its page faults.
func preferHugePages(slab []byte) {
	if len(slab) >= slabBytes && uintptr(unsafe.Pointer(unsafe.SliceData(slab)))%uintptr(os.Getpagesize()) == 0 {
		_ = unix.Madvise(slab, unix.MADV_HUGEPAGE) // only advice
	}
}
