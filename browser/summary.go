package browser

import (
	"fmt"
	"strings"

	"webagent/internal/safety/untrusted"
	"webagent/internal/text/tokens"
)

const (
	listedLines = 3
	listedSize  = 30 // Tokens.
)

var slightChanges = map[slightChange]string{
	lookChanged:      "The page looks different, with the same text.",
	changedOutOfView: "The page changed outside the view.",
	reordered:        "The same text is in another order.",
	stateChanged:     "A value or state changed.",
}

// sentences says what changed. view is the page after it.
func (c change) sentences(view View) (said []string) {
	say := func(due bool, format string, args ...any) {
		if due {
			said = append(said, fmt.Sprintf(format, args...))
		}
	}
	place := untrusted.Escape(tokens.Shorten(view.URL, 60))
	if view.Title != "" {
		place = untrusted.Quote(tokens.Shorten(view.Title, listedSize)) + " at " + place
	}
	say(c.targetState != "", "It is now %s.", c.targetState)
	say(c.dialog != nil, "%s.", c.dialog)
	say(c.closedTab != 0, "Tab %d closed.", c.closedTab)
	say(c.currentTab != 0, "Now in tab %d: %s.", c.currentTab, place)
	say(c.moved, "Now on %s.", place)
	say(c.reloaded, "The page loaded again.")
	say(c.errorStatus != 0, "The server answered with HTTP status %d.", c.errorStatus)
	say(c.notices != nil, "The page says: %s.", list(c.notices))
	say(c.added != nil, "New text: %s.", list(c.added))
	say(c.removed != nil, "Gone: %s.", list(c.removed))
	say(c.slight != noSlightChange && c.targetState == "", "%s", slightChanges[c.slight])
	return said
}

func list(texts []string) string {
	var items []string
	for _, text := range texts[:min(len(texts), listedLines)] {
		items = append(items, untrusted.Quote(tokens.Shorten(text, listedSize)))
	}
	if len(texts) > listedLines {
		return strings.Join(items, ", ") + " and more"
	}
	return strings.Join(items, ", ")
}

func quoteShort(text string) string { return untrusted.Quote(tokens.Shorten(text, listedSize)) }

func counted(count int, noun string) string {
	return fmt.Sprintf("%d %s%s", count, noun, when(count != 1, "s"))
}
