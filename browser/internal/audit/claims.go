package audit

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

const quoted = `"((?:[^"\\]|\\.)*)"`

var (
	elementPattern = regexp.MustCompile(`\[(e\d+)\] (\S+) ` + quoted + `((?: (?:[a-z]+=` + quoted + `|(?:empty|password|upload|checked|unchecked|mixed|expanded|collapsed|selected|pressed|current|disabled|readonly|required|invalid|draggable|dropzone|highlighted|editor)\b))*)(?: \(and \d+ more like it: ([^)]*)\))?`)
	statePattern   = regexp.MustCompile(` ([a-z]+)(?:=` + quoted + `)?`)
	refRunPattern  = regexp.MustCompile(`e(\d+)(?: to e(\d+))?`)
	unquoting      = strings.NewReplacer(`\\`, `\`, `\"`, `"`, `\n`, "\n", "&lt;", "<")
)

// claim is what a view says of one element.
type claim struct {
	ref, role, name string
	states          map[string]string
	line            string
}

func (c *claim) has(state string) bool {
	_, has := c.states[state]
	return has
}

func claimsIn(view string) (claims []*claim) {
	for _, match := range elementPattern.FindAllStringSubmatch(view, -1) {
		c := &claim{ref: match[1], role: match[2], name: unquoting.Replace(match[3]), states: map[string]string{}, line: match[0]}
		for _, state := range statePattern.FindAllStringSubmatch(match[4], -1) {
			c.states[state[1]] = unquoting.Replace(state[2])
		}
		claims = append(claims, c)
		for _, run := range refRunPattern.FindAllStringSubmatch(match[6], -1) {
			from, _ := strconv.Atoi(run[1])
			to, _ := strconv.Atoi(run[2])
			for number := from; number <= max(from, to); number++ {
				alike := *c
				alike.ref = fmt.Sprint("e", number)
				claims = append(claims, &alike)
			}
		}
	}
	return claims
}

// withoutElements leaves the page's own text, with each element replaced by its name and value, or by nothing.
func withoutElements(view string, keepNames bool) string {
	_, body, _ := strings.Cut(view, "\n")
	return elementPattern.ReplaceAllStringFunc(body, func(element string) string {
		// A row's name only repeats its first cells, which follow it.
		if c := claimsIn(element)[0]; keepNames && (c.role != "row" || !strings.Contains(body, element+" ")) {
			return strings.ReplaceAll(c.name+" "+c.states["value"]+" "+c.states["text"], "|", " ")
		}
		return " "
	})
}

func fold(text string) string { return strings.Join(strings.Fields(text), " ") }

// squeeze keeps letters and digits, in lower case. Icon fonts, punctuation and a style's capitals then make no difference.
func squeeze(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, norm.NFC.String(strings.ReplaceAll(text, "&lt;", "<")))
}

func quote(text string) string {
	if runes := []rune(fold(text)); len(runes) > 90 {
		return strconv.Quote(string(runes[:90]) + "…")
	}
	return strconv.Quote(fold(text))
}
