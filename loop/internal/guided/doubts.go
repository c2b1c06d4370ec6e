package guided

import (
	"regexp"
	"strings"
)

// number has the whole part as its group, so that 13 counts as shown by 13.00.
var number = regexp.MustCompile(`\b(\d+)(?:[.,:]\d+)*`)

// Read takes in text that the model has been shown.
func (g *Guide) Read(text string) {
	if g.numbers == nil {
		g.numbers = map[string]bool{}
	}
	for _, match := range number.FindAllStringSubmatch(text, -1) {
		g.numbers[match[0]], g.numbers[match[1]] = true, true
	}
}

// Doubt returns a reason to send the model's last word back, or "". A small model gives up, or makes an answer up,
// before it has looked. It may be right all the same, so it is doubted only once in a run.
func (g *Guide) Doubt(success bool, answer string, firstStep bool) (reason string) {
	if g.doubted {
		return ""
	}
	var unseen []string
	for _, each := range number.FindAllString(answer, -1) {
		if !g.numbers[each] {
			unseen = append(unseen, each)
		}
	}
	switch {
	case !success && firstStep:
		reason = "You have not tried anything yet. Search for it, or open a link that could lead to it."
	case success && unseen != nil:
		reason = "No page has shown " + strings.Join(unseen, " or ") + ". Open the page that has the answer."
	}
	g.doubted = reason != ""
	return reason
}
