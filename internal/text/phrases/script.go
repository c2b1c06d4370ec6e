package phrases

import (
	"fmt"
	"regexp"
	"regexp/syntax"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"webagent/internal/safety/untrusted"
)

// Matcher is a rule in the form that browser/js/observe/wording.js takes: the two arguments of JavaScript's RegExp.
type Matcher struct {
	// Text is empty for a pattern.
	Text   string `json:"text"`
	Source string `json:"source"`
	Flags  string `json:"flags"`
	// Strict says that it is for a text with a tab at each gap, line by line. Whole says that part of a name or a cell is not enough.
	Strict bool `json:"strict,omitempty"`
	Whole  bool `json:"whole,omitempty"`
	// Steady says that a cell's counts and times are no part of it.
	Steady bool `json:"steady,omitempty"`
}

// scriptName matches the one thing that the two languages spell differently.
var scriptName = regexp.MustCompile(`\\p\{([A-Z][a-z]{2,})\}`)

// Matcher returns the words' rule for JavaScript.
func (w Words) Matcher() Matcher {
	var source strings.Builder
	folded := Fold(w.Text)
	for _, e := range w.edges(starts, compoundStarts, folded) {
		source.WriteString("(?<!" + inScript(e.forbidden) + ")")
	}
	for _, r := range norm.NFC.String(strings.Join(strings.Fields(w.Text), " ")) {
		switch {
		case r == ' ':
			source.WriteString(`\s`)
		case lookAlikes[keyboardSign(r)] != "":
			source.WriteString("[" + escape(keyboardSign(r)) + lookAlikes[keyboardSign(r)] + "]")
		case untrusted.Printable(string(r)) == "":
			source.WriteString(escape(r) + "?") // The page's text may or may not have lost it.
		default:
			source.WriteString(escape(r))
		}
	}
	for _, e := range w.edges(ends, compoundEnds, folded) {
		source.WriteString("(?!" + inScript(e.forbidden) + ")")
	}
	return Matcher{Text: w.Text, Source: source.String(), Flags: "iv", Strict: w.Strict}
}

// ScriptEdge is one rule on where words end, for JavaScript that learns its words only as it runs.
type ScriptEdge struct {
	// Applies is tried on the words. If it matches, Forbidden may not stand beside them.
	Applies     string `json:"applies"`
	Forbidden   string `json:"forbidden"`
	AtStart     bool   `json:"atStart"`
	OfCompounds bool   `json:"ofCompounds"`
}

// ScriptEdges returns all the rules that Matcher chooses from.
func ScriptEdges() (all []ScriptEdge) {
	add := func(edges []edge, atStart, ofCompounds bool) {
		for _, e := range edges {
			all = append(all, ScriptEdge{inScript(e.applies.String()), inScript(e.forbidden), atStart, ofCompounds})
		}
	}
	add(starts, true, false)
	add(compoundStarts, true, true)
	add(ends, false, false)
	add(compoundEnds, false, true)
	return all
}

func inScript(source string) string { return scriptName.ReplaceAllString(source, `\p{sc=$1}`) }

// PatternMatcher translates a pattern in Go's syntax, RE2, so that it means the same in JavaScript.
func PatternMatcher(pattern string) (Matcher, error) {
	tree, err := syntax.Parse(pattern, syntax.Perl)
	if err != nil {
		return Matcher{}, err
	}
	return Matcher{Source: translate(tree), Flags: "u"}, nil
}

var fixedSources = map[syntax.Op]string{
	syntax.OpNoMatch: "[]", syntax.OpEmptyMatch: "", syntax.OpAnyChar: "[^]", syntax.OpAnyCharNotNL: `[^\n]`,
	syntax.OpBeginLine: "^", syntax.OpBeginText: "^", syntax.OpEndLine: "$", syntax.OpEndText: "$",
	syntax.OpWordBoundary: `\b`, syntax.OpNoWordBoundary: `\B`,
}

func translate(node *syntax.Regexp) string {
	var parts []string
	for _, sub := range node.Sub {
		parts = append(parts, translate(sub))
	}
	switch node.Op {
	case syntax.OpLiteral:
		return literal(node.Rune, node.Flags&syntax.FoldCase != 0)
	case syntax.OpCharClass:
		for i := 0; i < len(node.Rune); i += 2 {
			parts = append(parts, escape(node.Rune[i])+"-"+escape(node.Rune[i+1]))
		}
		return "[" + strings.Join(parts, "") + "]"
	case syntax.OpConcat:
		return strings.Join(parts, "")
	case syntax.OpCapture:
		return "(" + parts[0] + ")"
	case syntax.OpAlternate:
		return "(?:" + strings.Join(parts, "|") + ")"
	case syntax.OpStar, syntax.OpPlus, syntax.OpQuest, syntax.OpRepeat:
		return "(?:" + parts[0] + ")" + quantifier(node)
	}
	return fixedSources[node.Op]
}

func literal(runes []rune, anyCase bool) string {
	var source strings.Builder
	for _, r := range runes {
		source.WriteString("[" + escape(r))
		for other := unicode.SimpleFold(r); anyCase && other != r; other = unicode.SimpleFold(other) {
			source.WriteString(escape(other))
		}
		source.WriteString("]")
	}
	return source.String()
}

func quantifier(node *syntax.Regexp) string {
	text := map[syntax.Op]string{syntax.OpStar: "*", syntax.OpPlus: "+", syntax.OpQuest: "?"}[node.Op]
	if node.Op == syntax.OpRepeat && node.Max < 0 {
		text = fmt.Sprintf("{%d,}", node.Min)
	} else if node.Op == syntax.OpRepeat {
		text = fmt.Sprintf("{%d,%d}", node.Min, node.Max)
	}
	if node.Flags&syntax.NonGreedy != 0 {
		text += "?"
	}
	return text
}

func escape(r rune) string { return fmt.Sprintf(`\u{%x}`, r) }
