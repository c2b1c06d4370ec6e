package document

import (
	"archive/zip"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"testing"
)

const (
	firstSheet     = "xl/worksheets/sheet1.xml"
	sharedStrings  = "xl/sharedStrings.xml"
	calculatedText = "Sheet \"Sums\" (1 row)\nNet,2,3,5.00,Net!,#DIV/0!\n\nSheet \"Chart\" (0 rows)\n"
)

type part struct{ name, content string }

func zipped(t testing.TB, parts ...part) string {
	t.Helper()
	var file strings.Builder
	archive := zip.NewWriter(&file)
	for _, each := range parts {
		header := &zip.FileHeader{Name: each.name}
		if len(each.content) > smallUnpacked {
			header.Method = zip.Deflate
		}
		content, err := archive.CreateHeader(header)
		if err == nil {
			_, err = content.Write([]byte(each.content))
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	if err := archive.Close(); err != nil {
		t.Fatal(err)
	}
	return file.String()
}

func unzipped(t testing.TB, name string) (parts []part) {
	t.Helper()
	archive, err := openArchive([]byte(sample(t, name)))
	if err != nil {
		t.Fatal(err)
	}
	for _, each := range archive.File {
		content, err := fs.ReadFile(archive, each.Name)
		if err != nil {
			t.Fatal(err)
		}
		parts = append(parts, part{each.Name, string(content)})
	}
	return parts
}

// workbookWith is calculated.xlsx with these parts first, in place of its own.
func workbookWith(t testing.TB, parts ...part) string {
	t.Helper()
	rest := slices.DeleteFunc(unzipped(t, "calculated.xlsx"), func(old part) bool {
		return slices.ContainsFunc(parts, func(p part) bool { return p.name == old.name })
	})
	return zipped(t, append(parts, rest...)...)
}

func sheetOf(rows string) part {
	return part{firstSheet, "<worksheet><sheetData>" + rows + "</sheetData></worksheet>"}
}

func oneSharedString(length int) part {
	return part{sharedStrings, `<sst xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"><si><t>` + strings.Repeat("a", length) + "</t></si></sst>"}
}

const sharedCell = `<c t="s"><v>0</v></c>`

func TestWorkbookWrittenByOpenpyxl(t *testing.T) {
	wantText(t, sample(t, "orders.xlsx"), `Sheet "Orders" (4 rows)
Zip,Code,Date,Price,Share,Note,Total
00501,007,1 Feb 2024,"1,234.50",25.6%,"Café, ""big"" room","[formula with no saved value: =IF(D2<5,""a&b"",D2*2)]"
,,2024-12-31,[formula with no saved value: =D2],,TRUE

,0.3

Sheet "Rates" (hidden, 1 row)
VAT,19

Sheet "Blank" (0 rows)
`)
}

func TestFormulasShowTheirSavedValues(t *testing.T) {
	wantText(t, sample(t, "calculated.xlsx"), calculatedText)
}

func TestAZeroThatWasNeverCalculatedIsNoResult(t *testing.T) {
	// The sample workbook asks to be calculated when it is opened.
	for cell, want := range map[string]string{`<v>0</v>`: "0,[formula with no saved value: =A1]", `<f>1+1</f><v>2</v>`: "2,0"} {
		wantText(t, workbookWith(t, sheetOf(`<row><c>`+cell+`</c><c><f>A1</f><v>0</v></c></row>`)), "Sheet \"Sums\" (1 row)\n"+want+"\n\nSheet \"Chart\" (0 rows)\n")
	}
}

func TestAnEmptyResultIsNotAMissingOne(t *testing.T) {
	row := `<row><c t="str"><f>""</f><v></v></c><c><f t="shared" si="0"/></c><c t="str"><f>A1</f></c><c><v>4</v></c></row>`
	wantText(t, workbookWith(t, sheetOf(row)), "Sheet \"Sums\" (1 row)\n,[formula with no saved value],[formula with no saved value: =A1],4\n\nSheet \"Chart\" (0 rows)\n")
}

func TestWorkbookIsKnownWhateverComesFirst(t *testing.T) {
	wantText(t, workbookWith(t, part{"docProps/thumbnail.jpeg", strings.Repeat("\xff", 9000)}), calculatedText)
}

func TestCellInTheFarCorner(t *testing.T) {
	wantText(t, sample(t, "corner.xlsx"), "Sheet \"Sheet\" (2 rows)\nnear\n[Rows 2 to 1048575 are empty.]\n"+strings.Repeat(",", 16383)+"far\n")
}

func TestLongWorkbookIsCutAndSaysSo(t *testing.T) {
	const length = 1<<15 - 1
	long := workbookWith(t, oneSharedString(length), sheetOf(strings.Repeat("<row>"+sharedCell+"</row>", 400)))
	wantText(t, long, "Sheet \"Sums\" (first 320 rows)\n"+strings.Repeat(strings.Repeat("a", length)+"\n", 320)+
		"\n[The rest of the file is left out. Reading stopped in sheet 1 of 2, because its text is over the limit of 10 MB.]\n")
}

func TestSlowWorkbookGivesWhatWasRead(t *testing.T) {
	book, err := openWorkbook(t.Context(), []byte(sample(t, "orders.xlsx")))
	if err != nil {
		t.Fatal(err)
	}
	defer book.Close()
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	rows := 0
	got, err := readSheets(watched{ctx, func() {
		rows++
		if rows == 2 {
			cancel()
		}
	}}, book)
	want := "Sheet \"Orders\" (first 1 row)\nZip,Code,Date,Price,Share,Note,Total\n\n" +
		"[The rest of the file is left out. Reading stopped in sheet 1 of 3, because it takes over 30 seconds to read.]\n"
	if err != nil || got != want {
		t.Errorf("got %q, %v", got, err)
	}
	if _, err := openWorkbook(ctx, []byte(sample(t, "orders.xlsx"))); !errors.Is(err, errTooSlow) {
		t.Errorf("opening went on after the time was up: %v", err)
	}
}

func TestWorkbooksThatCannotBeRead(t *testing.T) {
	var huge strings.Builder
	archive := zip.NewWriter(&huge)
	_, err := archive.CreateRaw(&zip.FileHeader{Name: "xl/workbook.xml", UncompressedSize64: 1 << 40})
	if err := errors.Join(err, archive.Close()); err != nil {
		t.Fatal(err)
	}
	wide := strings.Repeat(sharedCell, 2500)
	for name, test := range map[string]struct{ content, want string }{
		"locked":           {sample(t, "locked.xlsx"), "locked with a password"},
		"cut short":        {sample(t, "orders.xlsx")[:4000], "it is damaged or incomplete"},
		"sheet cut short":  {workbookWith(t, part{firstSheet, "<worksheet><sheetData><row><c><v>1</v></c></row><row>"}), "it is damaged"},
		"wrong checksum":   {strings.Replace(workbookWith(t), "<v>2</v>", "<v>7</v>", 1), "it is damaged"},
		"row past the end": {workbookWith(t, sheetOf(`<row r="99999999999"/>`)), "it is damaged"},
		"huge":             {huge.String(), "it unpacks to over 250 MB"},
		"packed too well":  {workbookWith(t, sheetOf(strings.Repeat(" ", smallUnpacked))), "over 100 times its size"},
		"row of 160 MB":    {workbookWith(t, oneSharedString(32000), sheetOf(strings.Repeat(`<row r="1">`+wide+"</row>", 2))), "too much memory"},
		"deeply nested":    {workbookWith(t, sheetOf(strings.Repeat("<a>", 200))), "too much memory"},
		"many sheets":      {workbookWith(t, part{"xl/workbook.xml", fmt.Sprintf("<workbook>%s</workbook>", strings.Repeat("<sheet/>", 1001))}), "over 1000 sheets"},
	} {
		t.Run(name, func(t *testing.T) { wantRefusal(t, save(t, test.content), test.want) })
	}
}
