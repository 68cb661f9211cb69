//go:build !amd64 || purego

package reconcile

import "github.com/validator/validator/checks/data"

func fillOrdinaryTexts(slots []slot, kinds []data.Kind, texts []string) int {
	return fillTextsPortably(slots, kinds, texts)
}

func fillWords(slots []slot, words []data.Word, signed bool) { fillWordsPortably(slots, words, signed) }

func joinRows(out []byte, start int, keys, slots []slot, stride, fields int, ends []uint32) (rows int) {
	return joinRowsPortably(out, start, keys, slots, stride, fields, ends)
}
