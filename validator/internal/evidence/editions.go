package evidence

// An edition is the set of facts that the reports of one release state.
//
// Anyone can edit the version in a report, so its edition is told from its content: it is the latest edition of any
// fact that the report states. It must then state every fact of that edition, and of the earlier ones.
type edition int

const (
	firstEdition edition = iota // the release 2483ef3
	secondEdition
)

// addedRules gives the edition of each check of the engine that the first release lacked. A check that is
// added after a release starts the next edition, or the reports of that release would no longer verify.
var addedRules = map[string]edition{
	"accepted_differences_occur": secondEdition,
	"bindings_usable":            secondEdition,
	"column_types_preserved":     secondEdition,
	"constraints_preserved":      secondEdition,
	"foreign_keys_hold":          secondEdition,
	"tables_preserved":           secondEdition,
}
