package flow

import (
	"context"
	"path/filepath"
	"regexp"
	"strings"

	"webagent/internal/text/document"
	"webagent/internal/text/table"
)

// copyNumber is what tells a second download of the same name from the first.
var copyNumber = regexp.MustCompile(` \(\d+\)(\.[^.]*)?$`)

func (k *checker) claimDownload(ctx context.Context, d downloadCheck, paths []string) *Failure {
	var names []string
	var objection *Failure
	for _, path := range paths {
		if at, claimed := k.claimed[path]; claimed && at != k.actions {
			continue
		}
		names = append(names, filepath.Base(path))
		if !k.isNamed(filepath.Base(path), d.name()) {
			continue
		}
		objection = k.compareContent(ctx, d, path)
		if objection == nil {
			k.claimed[path] = k.actions
			return nil
		}
	}
	switch {
	case objection != nil:
		return objection
	case d.name() == nil:
		return notYet("expected a download")
	}
	return notYet("expected a download named %s", d.name()).with("Downloaded", quoted(names))
}

func (k *checker) isNamed(name string, wanted *phrase) bool {
	if wanted == nil {
		return true
	}
	// A name with its ending is meant whole, so that invoice.pdf is not error-invoice.pdf.
	extent := min(k.extent(), extent(count(filepath.Ext(wanted.Words) != "" && !strings.HasPrefix(wanted.Words, "."))))
	return wanted.within(name, extent) || wanted.within(copyNumber.ReplaceAllString(name, "$1"), extent)
}

func (k *checker) compareContent(ctx context.Context, d downloadCheck, path string) *Failure {
	if d.Text == nil && d.NoText == nil {
		return nil
	}
	name := filepath.Base(path)
	text, err := document.Text(ctx, path)
	if err != nil {
		return notYet("%s cannot be read: %v", name, err).ambiguous()
	}
	text = k.page.Mask(text)
	cells := cellsOf(name, text)
	has := func(p phrase) bool { return p.within(text, k.extent()) || p.within(cells, k.extent()) }
	for _, p := range d.Text {
		if !has(p) {
			return notYet("expected the text %s in %s", p, name).with("Nearest in the file", quoted(nearestLines(p.text(), text)))
		}
	}
	for _, p := range d.NoText {
		if has(p) {
			return notYet("expected no text %s in %s", p, name)
		} else if document.IsCut(text) {
			return fail("%s is too large to be read whole, so nothing can be said to be absent from it", name)
		}
	}
	return nil
}

// cellsOf sets the cells of a CSV file apart, since 5,20 would else be one word. It returns "" for any other file.
func cellsOf(name, text string) string {
	if !strings.EqualFold(filepath.Ext(name), ".csv") {
		return ""
	}
	t, _ := table.Parse(name, []byte(text), 0)
	var lines []string
	for _, row := range append([][]string{t.Columns}, t.Rows...) {
		lines = append(lines, strings.Join(row, "\t"))
	}
	return strings.Join(lines, "\n")
}
