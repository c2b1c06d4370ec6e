package loop

import (
	"io"
	"os"
	"slices"
	"strings"
	"unicode"

	"github.com/cespare/xxhash/v2"

	"webagent/browser"
	"webagent/fingerprint"
	"webagent/internal/text/phrases"
)

// annotate adds to a step what the detector cannot read off the page. It runs before the turn's view is replaced.
func (t *turn) annotate(step *fingerprint.Step, o *browser.Outcome) {
	step.Asked = t.isAskedFor(*step)
	if o == nil {
		return
	}
	t.visited[t.view.URL] = true
	sends := step.Action == "click" || step.Action == "press" || step.Args["submit"] != ""
	// What is sent while a field is only being typed into is a draft, or a search for suggestions. Moving about writes nothing either.
	if sends || slices.Contains([]string{"select", "dialog", "drag", "upload", scriptTool}, step.Action) {
		for _, w := range o.Writes {
			step.Effects = append(step.Effects, fingerprint.Effect{
				Write: w.Request, Status: w.Status, Failed: w.Failed, Digest: fingerprint.Fingerprint(w.Digest), Shape: fingerprint.Fingerprint(w.Shape),
			})
		}
	}
	step.Reloaded, step.Busy = o.NewDocument && o.Writes == nil && t.visited[o.View.URL], o.Busy
	for _, path := range o.Downloads {
		step.Effects = append(step.Effects, fingerprint.Effect{Digest: digestOf(path)})
	}
	if t.entries.note(*step, *o, t.view) {
		step.Complaint = t.entries.complaint(*o)
	}
}

// digestOf reads only so much of a file that a huge one does not hold up the step.
func digestOf(path string) fingerprint.Fingerprint {
	const most = 64 << 20
	digest := xxhash.New()
	file, err := os.Open(path)
	if err == nil {
		defer file.Close()
		_, err = io.Copy(digest, io.LimitReader(file, most))
	}
	if err != nil {
		_, _ = digest.WriteString(path) // It has a name of its own, and so counts as new.
	}
	return fingerprint.Fingerprint(digest.Sum64())
}

// isAskedFor reports whether the task names what a step looks for, enters or opens, or whether a note is of what the page says.
func (t *turn) isAskedFor(step fingerprint.Step) bool {
	text := strings.ToLower(step.Args["text"] + step.Args["url"])
	switch {
	case strings.TrimSpace(text) == "" || step.Kind == fingerprint.Wait:
		return false
	case step.Action != "note":
		return phrases.Words{Text: text}.In(strings.ToLower(t.wholeTask()))
	}
	page := strings.ToLower(t.view.Content)
	words := strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	words = words[:min(len(words), 40)]
	return len(slices.DeleteFunc(slices.Clone(words), func(word string) bool { return !strings.Contains(page, word) }))*2 >= len(words)
}
