//go:build !purego

package join

// prefetch asks for some bytes to be brought into the cache, and does not wait for them.
//
//go:noescape
func prefetch(block []byte)
