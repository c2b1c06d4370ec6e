package document

import (
	"fmt"
	"strings"
)

var (
	errTooMuchText = fmt.Errorf("its text is over the limit of %d MB", maxTextBytes>>20)
	errTooSlow     = fmt.Errorf("it takes over %.0f seconds to read", maxTime.Seconds())
)

// transcript collects a file's text, up to the limit.
type transcript struct{ strings.Builder }

func (t *transcript) room() int { return max(0, maxTextBytes-t.Len()) }

// add appends as much of text as fits. It cuts between lines where it can, so that no figure loses its last digits.
func (t *transcript) add(text string) error {
	if len(text) <= t.room() {
		t.WriteString(text)
		return nil
	}
	text = text[:t.room()]
	if end := strings.LastIndexByte(text, '\n'); end >= len(text)/2 {
		text = text[:end+1]
	}
	t.WriteString(strings.ToValidUTF8(text, ""))
	return errTooMuchText
}

// stop returns the text so far, with a last line that says where the reading stopped, and why.
func (t *transcript) stop(where string, cause error) string {
	return fmt.Sprintf("%s"+cutNote+"%s, because %v.]\n", strings.TrimRight(t.String(), "\n"), where, cause)
}

const cutNote = "\n\n[The rest of the file is left out. Reading stopped "

// IsCut reports whether what Text returned is only the start of its file.
func IsCut(text string) bool { return strings.Contains(text, cutNote) }
