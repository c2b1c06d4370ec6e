package document

import (
	"archive/zip"
	"bytes"
	"encoding/xml"
	"fmt"
	"html"
	"io"
	"slices"
)

// More notes than this would lie past the limit on text.
const maxFormulaNotes = maxTextBytes / len(noValue)

const noValue = "formula with no saved value"

// formulaCell is a cell whose formula has no saved value, as in a workbook that a program wrote and Excel never opened.
type formulaCell struct {
	start, end int64 // In its sheet's XML.
	name, code string
	isZero     bool
}

// formulaFinder picks such cells from a sheet's tokens. excelize tells of formulas only once it has loaded the whole sheet.
type formulaFinder struct {
	// zeroIsNone is for a workbook that asks to be calculated when it is opened. Programs put 0 there for a result.
	zeroIsNone bool
	found      []formulaCell

	// calculated is set by a formula with any other result, which shows that the zeros are real.
	calculated                           bool
	cell                                 formulaCell
	element                              string
	inCell, isText, hasFormula, hasValue bool
}

func (f *formulaFinder) see(token xml.Token, start, end int64) {
	switch token := token.(type) {
	case xml.StartElement:
		f.element = token.Name.Local
		switch f.element {
		case "c":
			f.cell = formulaCell{start: start, name: attribute(token, "r")}
			f.inCell, f.isText, f.hasFormula, f.hasValue = true, attribute(token, "t") == "str", false, false
		case "f":
			f.hasFormula = true
		case "v":
			f.hasValue = f.isText // The empty text is a result too.
		}
	case xml.CharData:
		switch f.element {
		case "f":
			f.cell.code = string(token)
		case "v", "t":
			f.cell.isZero = f.zeroIsNone && string(token) == "0"
			f.hasValue = !f.cell.isZero
			f.calculated = f.calculated || (f.hasFormula && f.hasValue)
		}
	case xml.EndElement:
		f.element = ""
		if token.Name.Local != "c" {
			return
		}
		if f.inCell && f.hasFormula && !f.hasValue && len(f.found) < maxFormulaNotes {
			f.cell.end = end
			f.found = append(f.found, f.cell)
		}
		f.inCell = false
	}
}

func (f *formulaFinder) cells() []formulaCell {
	return slices.DeleteFunc(f.found, func(cell formulaCell) bool { return cell.isZero && f.calculated })
}

// awaitsCalculation reports whether the workbook asks for all its formulas to be calculated when it is opened.
func awaitsCalculation(archive *zip.Reader) bool {
	part, err := archive.Open("xl/workbook.xml")
	if err != nil {
		return false
	}
	defer part.Close()
	var book struct {
		Calculation struct {
			OnLoad bool `xml:"fullCalcOnLoad,attr"`
		} `xml:"calcPr"`
	}
	return xml.NewDecoder(io.LimitReader(part, 1<<20)).Decode(&book) == nil && book.Calculation.OnLoad
}

// showFormulas rewrites those cells of a sheet's XML as text that says what they are.
func showFormulas(sheet []byte, cells []formulaCell) []byte {
	if len(cells) == 0 {
		return sheet
	}
	var out bytes.Buffer
	var done int64
	for _, cell := range cells {
		note := "[" + noValue + "]" // One that is filled down has its code only in its first cell.
		if cell.code != "" {
			note = "[" + noValue + ": =" + cell.code + "]"
		}
		out.Write(sheet[done:cell.start])
		fmt.Fprintf(&out, `<c r="%s" t="str"><v>%s</v></c>`, html.EscapeString(cell.name), html.EscapeString(note))
		done = cell.end
	}
	out.Write(sheet[done:])
	return out.Bytes()
}
