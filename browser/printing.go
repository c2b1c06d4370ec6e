package browser

import (
	"context"
	"io"
	"path/filepath"
	"strings"
	"time"

	"github.com/chromedp/cdproto/page"

	"webagent/browser/internal/devtools"
	"webagent/internal/safety/untrusted"
)

const printLimit = 20 * time.Second

// printout is what a page wanted on paper.
type printout struct {
	Text string
	// Current says that the tab still shows it, so that a PDF of the tab is the right one.
	Current bool
}

// keepPrintout saves what the action asked to be printed among the downloads.
func (p *Page) keepPrintout(ctx context.Context, a *action) error {
	wanted := locked(p, func() *printout { return p.activity.printout })
	if wanted == nil {
		return nil
	}
	a.effective = true
	if !p.KeepsDownloads() {
		a.notes = append(a.notes, "The page asked to be printed, but downloads are not kept in this run.")
		return nil
	}
	content, extension := []byte(wanted.Text), ".txt"
	// A secret can be masked in a text, and not in a PDF.
	if wanted.Current && !p.masksAnything() {
		made, err := await(ctx, p, printLimit, devtools.Send(p.session(), page.PrintToPDF, page.PrintToPDFParams{PrintBackground: new(true), PreferCSSPageSize: new(true)}))
		if isFatal(err) {
			return err
		} else if err == nil {
			content, extension = made.Data, ".pdf"
		}
	}
	if strings.TrimSpace(string(content)) == "" {
		a.notes = append(a.notes, "The page asked to print something that has no text, and that was not saved.")
		return nil
	}
	path, err := p.saveDownload(fileNameFor(p.last.Title, "print", extension), func(file io.Writer) error {
		_, err := file.Write(content)
		return err
	})
	if err != nil {
		a.notes = append(a.notes, "The page asked to be printed, and that could not be saved: "+untrusted.Escape(err.Error())+".")
	} else {
		a.notes = append(a.notes, "The page asked to be printed, so "+when(extension == ".pdf", "it")+when(extension != ".pdf", "the text of the print")+" was saved as "+untrusted.Quote(filepath.Base(path))+".")
	}
	return nil
}
