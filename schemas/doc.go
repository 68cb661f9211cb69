// Package schemas holds the JSON Schemas of contracts, inputs, reports and
// records, for editors and other tools. Its tests generate them from the CUE.
package schemas

//go:generate go test . -run TestSchemasAreCurrent -update
