package document

// ParseTOML lets a test reach the parser with text that the other steps would refuse first.
var ParseTOML = parseTOML

// ParseYAMLInPieces lets a test cut a small text as a large one would be.
var ParseYAMLInPieces = parseYAMLInPieces

// IsCut reports whether a text would be parsed in pieces of a size.
func IsCut(text string, pieceBytes int) bool { return findLongBlock(text, pieceBytes) != nil }
