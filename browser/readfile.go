package browser

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"webagent/internal/safety/untrusted"
	"webagent/internal/text/document"
)

const givenPrefix = "given/"

// openFile is the file that was read last, so that each further part is quick. Page.turn guards it.
type openFile struct {
	path     string
	modified time.Time
	parts    []string
}

func (p *Page) readFile(ctx context.Context, name string, part int) (string, error) {
	p.turn.Lock()
	defer p.turn.Unlock()
	path, err := p.readablePath(name)
	if err != nil {
		return "", err
	}
	shown := untrusted.Quote(filepath.Base(path))
	info, err := os.Stat(path)
	if err != nil {
		return "", refuse(Invalid, "%s is no longer there.", shown)
	}
	if p.openFile.path != path || !p.openFile.modified.Equal(info.ModTime()) {
		text, err := document.Text(ctx, path)
		if ctx.Err() != nil {
			return "", context.Cause(ctx)
		} else if err != nil {
			return "", refuse(Invalid, "%s cannot be read: %s.", shown, p.Mask(err.Error()))
		}
		p.openFile = openFile{path, info.ModTime(), splitParts(escapeLines(p.Mask(text)), p.partTokens())}
	}
	text, err := onePart(p.openFile.parts, part, "the file "+shown)
	if given, _ := p.readablePath(givenPrefix + filepath.Base(path)); err == nil && given != "" && given != path {
		text = "(This is the download. The user's file of that name is " + untrusted.Quote(givenPrefix+filepath.Base(given)) + ".)\n" + text
	}
	return text, err
}

// readablePath looks a name up among the known files, and never in a folder. Of two with one name, the download counts,
// and the user's file is known by givenPrefix.
func (p *Page) readablePath(name string) (string, error) {
	const listed = 20
	p.keepDownloads()
	paths := slices.Concat(p.options.Files, p.kept)
	if given, found := strings.CutPrefix(name, givenPrefix); found {
		name, paths = given, slices.Clone(p.options.Files)
	}
	slices.Reverse(paths)
	for _, same := range []func(a, b string) bool{func(a, b string) bool { return a == b }, strings.EqualFold} {
		// A model knows the name as it was shown it.
		if i := slices.IndexFunc(paths, func(path string) bool {
			return same(filepath.Base(path), name) || same(untrusted.Escape(filepath.Base(path)), name)
		}); i >= 0 {
			return paths[i], nil
		}
	}
	if paths == nil {
		return "", refuse(Invalid, "There is no file to read: nothing was downloaded, and the user gave none.")
	}
	var names []string
	for _, path := range paths[:min(len(paths), listed)] {
		names = append(names, untrusted.Quote(filepath.Base(path)))
	}
	return "", refuse(Invalid, "%s is neither a download nor one of the user's files. Those are: %s%s.", quoteShort(name), strings.Join(names, ", "), when(len(paths) > listed, " and more"))
}
