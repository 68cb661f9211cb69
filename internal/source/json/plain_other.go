//go:build !amd64 || purego

package json

func findPlain(padded []byte, at, limit int, steps []layoutStep, spans []span) int {
	return findPlainPortably(padded, at, limit, steps, spans)
}

func findPlainDown(padded []byte, limit int, steps []layoutStep, spans []span) int {
	return findPlainDownPortably(padded, limit, steps, spans)
}
