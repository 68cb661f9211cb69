package document

// ParseTOML lets a test reach the parser with text that the other steps would refuse first.
var ParseTOML = parseTOML
