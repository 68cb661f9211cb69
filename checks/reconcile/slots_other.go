//go:build !amd64 || purego

package reconcile

import "github.com/validator/validator/checks/data"

func fillOrdinaryTexts(slots []slot, kinds []data.Kind, texts []string) int {
	return fillTextsPortably(slots, kinds, texts)
}
