package source

import (
	"context"

	"github.com/validator/validator/internal/source/sql"
	"github.com/validator/validator/internal/tree"
	"github.com/validator/validator/reports"
)

// Identify asks a server where the location of one of its tables or queries leads.
func Identify(ctx context.Context, files *tree.Tree, ref tree.Ref, options Options) (sql.Identity, error) {
	location := ParseLocation(ref.Path)
	ref.Path = location.File
	identity, err := sql.Identify(ctx, location.database(files, ref), options)
	return identity, reports.InFile(location.String(), err)
}
