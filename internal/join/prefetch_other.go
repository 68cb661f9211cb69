//go:build !amd64 || purego

package join

func prefetch([]byte) {}
