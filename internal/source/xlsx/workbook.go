package xlsx

import (
	"archive/zip"
	"bufio"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/klauspost/compress/flate"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/internal/source/stream"
	"github.com/validator/validator/reports"
)

// A workbook's XML is read directly. Excelize's row iterator gives neither a cell's
// type nor whether its formula was computed, and its other calls hold a whole sheet in memory.

// A workbook is what all the sheets of an .xlsx file share.
type workbook struct {
	archive    *zip.Reader
	limits     data.Limits
	sheetNames []string
	sheetParts []string
	strings    []string
	styles     []numberStyle
	from1904   bool
	fromCalc   bool // LibreOffice has no 29 February 1900, and has dates before that year
	uncomputed bool // the writer asks for every formula to be computed on loading
}

type relationship struct {
	ID     string `xml:"Id,attr"`
	Type   string `xml:"Type,attr"`
	Target string `xml:"Target,attr"`
}

func openWorkbook(file *stream.PrivateCopy, stored int64, limits data.Limits) (*workbook, error) {
	archive, err := zip.NewReader(file, file.Size)
	if err != nil {
		return nil, err
	}
	archive.RegisterDecompressor(zip.Deflate, flate.NewReader)
	if err := stream.CheckArchive(archive, stored, limits); err != nil {
		return nil, err
	}
	book := &workbook{archive: archive, limits: limits}
	roots, err := book.relationships("")
	if err != nil {
		return nil, err
	}
	at := slices.IndexFunc(roots, func(r relationship) bool { return r.Type == "officeDocument" })
	if at < 0 {
		return nil, errors.New("it holds no workbook")
	}
	return book, book.load(roots[at].Target)
}

func (b *workbook) load(part string) error {
	var contents struct {
		Writer struct {
			Name string `xml:"appName,attr"`
		} `xml:"fileVersion"`
		Properties struct {
			From1904 bool `xml:"date1904,attr"`
		} `xml:"workbookPr"`
		Calculation struct {
			OnLoad bool `xml:"fullCalcOnLoad,attr"`
		} `xml:"calcPr"`
		Sheets []struct {
			Name string `xml:"name,attr"`
			ID   string `xml:"id,attr"`
		} `xml:"sheets>sheet"`
	}
	if err := decodePart(b, part, &contents); err != nil {
		return err
	}
	b.from1904 = contents.Properties.From1904
	b.uncomputed = contents.Calculation.OnLoad
	b.fromCalc = contents.Writer.Name == "Calc"
	related, err := b.relationships(part)
	if err != nil {
		return err
	}
	worksheets := map[string]string{}
	isRelated := map[string]bool{}
	for _, r := range related {
		isRelated[r.ID] = true
		switch r.Type {
		case "worksheet":
			worksheets[r.ID] = r.Target
		case "sharedStrings":
			err = b.loadStrings(r.Target)
		case "styles":
			err = b.loadStyles(r.Target)
		}
		if err != nil {
			return err
		}
	}
	for _, sheet := range contents.Sheets {
		part, isWorksheet := worksheets[sheet.ID]
		switch {
		case isWorksheet:
			b.sheetNames = append(b.sheetNames, sheet.Name)
			b.sheetParts = append(b.sheetParts, part)
		case !isRelated[sheet.ID] && sheet.ID != "": // charts have no cells, but a sheet that is lost may have had some
			return fmt.Errorf("its sheet %q is missing", sheet.Name)
		}
	}
	return nil
}

// relationships lists the parts that a part refers to, with short types and whole paths.
func (b *workbook) relationships(part string) ([]relationship, error) {
	var list struct {
		Related []relationship `xml:"Relationship"`
	}
	folder, name := path.Split(part)
	err := decodePart(b, folder+"_rels/"+name+".rels", &list)
	for i, r := range list.Related {
		if !path.IsAbs(r.Target) {
			r.Target = path.Join(folder, r.Target)
		}
		list.Related[i] = relationship{ID: r.ID, Type: path.Base(r.Type), Target: strings.TrimPrefix(r.Target, "/")}
	}
	return list.Related, err
}

// open returns a part's XML. A part that is held whole must be within the limit for documents.
func (b *workbook) open(name string, held bool) (xmlPart, error) {
	at := slices.IndexFunc(b.archive.File, func(part *zip.File) bool { return strings.EqualFold(part.Name, name) })
	if at < 0 {
		return xmlPart{}, fmt.Errorf("its part %s is missing", name)
	}
	if held && b.archive.File[at].UncompressedSize64 > uint64(b.limits.Of(data.DocumentBytes)) {
		what := "the workbook's part " + name + " is too large to hold whole"
		return xmlPart{}, b.limits.Exceeded(data.DocumentBytes, reports.Position{}, what)
	}
	part, err := b.archive.File[at].Open() // it holds nothing that needs closing
	return newXMLPart(bufio.NewReaderSize(part, xmlBufferBytes), b.limits), err
}

func decodePart[T any](b *workbook, name string, into *T) error {
	decoder, err := b.open(name, true)
	if err != nil {
		return err
	}
	err = decoder.Decode(into)
	for err == nil { // the checksum is at the end
		_, err = decoder.Token()
		if errors.Is(err, io.EOF) {
			return nil
		}
	}
	return err
}

// richText is a string in one piece, or in runs of different fonts.
type richText struct {
	Plain string   `xml:"t"`
	Runs  []string `xml:"r>t"`
}

func (t richText) String() string { return unescapeCell(t.Plain + strings.Join(t.Runs, "")) }

var cellEscape = regexp.MustCompile(`_x[0-9A-Fa-f]{4}_`)

// unescapeCell reads the escapes, such as _x000D_, in which a workbook keeps what XML cannot.
func unescapeCell(text string) string {
	if !strings.Contains(text, "_x") {
		return text
	}
	return cellEscape.ReplaceAllStringFunc(text, func(escape string) string {
		if code, _ := strconv.ParseUint(escape[2:6], 16, 16); utf8.ValidRune(rune(code)) {
			return string(rune(code))
		}
		return escape
	})
}

func (b *workbook) loadStrings(name string) error {
	part, err := b.open(name, true)
	if err == nil {
		b.strings, err = sharedStrings(part)
	}
	return err
}

func sharedStrings(part xmlPart) (texts []string, _ error) {
	for {
		token, err := part.Token()
		if err == io.EOF { //nolint:errorlint // XML that is cut short gives another error
			return texts, nil
		}
		element, starts := token.(xml.StartElement)
		switch {
		case !starts || element.Name.Local == "sst":
		case element.Name.Local == "si":
			var item richText
			err = part.DecodeElement(&item, &element)
			if err == nil {
				texts = appendPlainStrings(append(texts, item.String()), part)
			}
		default:
			err = part.Skip()
		}
		if err != nil {
			return nil, err
		}
	}
}

// appendPlainStrings reads shared strings by the quick path, up to the first that has anything unusual in it.
func appendPlainStrings(texts []string, part xmlPart) []string {
	for {
		ahead := part.ahead()
		text := ahead.sharedString()
		if !part.pass(&ahead) {
			return texts
		}
		texts = append(texts, strings.Clone(text))
	}
}
