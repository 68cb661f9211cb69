package reports

// Storage says how a data set was saved. Contracts, requests and readers all use this one type.
type Storage struct {
	// Format names the format, in place of the file's extension.
	Format string `json:"format,omitempty"`
	// Encoding names the encoding of a text file that is not Unicode.
	Encoding string `json:"encoding,omitempty"`
	// Separator parts the cells of a delimited file, in place of finding it.
	Separator string `json:"separator,omitempty"`
}
