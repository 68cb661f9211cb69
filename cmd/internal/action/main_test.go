package action

import (
	"os"
	"testing"

	"github.com/validator/validator/internal/proc"
)

func TestMain(m *testing.M) {
	proc.Supervise()
	os.Exit(m.Run())
}
