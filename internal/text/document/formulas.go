package document

import (
	"bytes"
	"encoding/xml"
	"fmt"
	"html"
)

// More notes than this would lie past the limit on text.
const maxFormulaNotes = maxTextBytes / len(noValue)

const noValue = "formula with no saved value"

// formulaCell is a cell whose formula has no saved value, as in a workbook that a program wrote and Excel never opened.
type formulaCell struct {
	start, end int64 // In its sheet's XML.
	name, code string
}

// formulaFinder picks such cells from a sheet's tokens. excelize tells of formulas only once it has loaded the whole sheet.
type formulaFinder struct {
	found []formulaCell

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
			f.hasValue = true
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
