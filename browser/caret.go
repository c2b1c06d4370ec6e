package browser

import (
	"cmp"

	"webagent/internal/safety/untrusted"
)

// whereabouts says where an action has moved the focus, the caret or the selection.
type whereabouts struct {
	// Focus names the element that has it, and Field says that this takes text.
	Focus string
	Field bool
	// Place says where in that text the caret is, if that can be told.
	Place      string
	Selected   string
	Unselected bool
}

func (w *whereabouts) String() string {
	focus := untrusted.Escape(w.Focus)
	switch {
	case w.Selected != "":
		return when(focus != "", "The focus is on "+focus+". ") + "The selected text is " + list([]string{w.Selected}) + "."
	case w.Unselected:
		return "No text is selected now."
	case w.Field:
		return "The focus is on " + focus + ", with the caret " + cmp.Or(w.Place, "in it") + "."
	}
	return "The focus is on " + focus + "."
}
