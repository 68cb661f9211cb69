//go:build !amd64 || purego

package data

func parseShortWords([]Kind, []string, []Word) int { return 0 }
