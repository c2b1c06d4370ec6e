package flow

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"webagent/browser"
	"webagent/internal/text/phrases"
	"webagent/internal/text/yamlfile"
)

// phrase is text to look for.
type phrase struct {
	Spot     yamlfile.Spot
	Words    string `key:",short"`
	Contains string `key:"contains" doc:"Words that may be part of a name or of a compound, and may run over several blocks."`
	Like     string `key:"like" doc:"In row: a cell, apart from counts, relative times and generated ids."`
	Pattern  string `key:"pattern" doc:"A regular expression, instead of whole words."`
}

func (p phrase) Validate() error {
	switch {
	case fold(p.text()) == "" && p.Pattern == "":
		return errors.New("an empty text would match anything: give some words, or {pattern: …}")
	case count(p.Contains != "", p.Like != "", p.Pattern != "") > 1:
		return errors.New("give only one of contains, like and pattern")
	case looksLikePattern.MatchString(p.Words):
		return fmt.Errorf("%s would be looked for letter by letter: write {pattern: '%s'}", p.Words, p.Words[1:len(p.Words)-1])
	}
	return checkPattern(p.Pattern)
}

func (p phrase) text() string { return p.Words + p.Contains + p.Like + p.Pattern }

var looksLikePattern = regexp.MustCompile(`^/.*(\\[dswb]|\.[*+]|\||\^).*/$`)

func checkPattern(pattern string) error {
	if _, err := regexp.Compile(reference.ReplaceAllString(pattern, "x")); err != nil {
		return fmt.Errorf("the pattern is not a regular expression (%s)", strings.TrimPrefix(err.Error(), "error parsing regexp: "))
	}
	return nil
}

func (p phrase) String() string {
	if p.Pattern != "" {
		return "/" + p.Pattern + "/"
	}
	return strconv.Quote(p.text())
}

// extent says how much of a text some plain words have to be.
type extent int

const (
	anyPart    extent = iota // Version 1: any whole words.
	wholeWords               // Within one block, and with a compound as one word.
	wholeText                // All of a name or a cell.
	anySpacing               // The same, wherever its spaces are.
)

func (p *phrase) forBrowser(e extent) *browser.Phrase {
	if p == nil {
		return nil
	}
	if p.Like != "" {
		return &browser.Phrase{Text: p.Like, Strict: true, Whole: true, Steady: true}
	}
	return &browser.Phrase{Text: p.text(), Pattern: p.Pattern != "", Strict: p.Words != "" && e >= wholeWords, Whole: p.Words != "" && e == wholeText}
}

func fold(text string) string { return phrases.Fold(text) }

func withoutSpaces(text string) string { return strings.Join(strings.Fields(fold(text)), "") }

func (p phrase) in(text string) bool { return p.within(text, anyPart) }

// within takes a text with a line for each block, and a tab between cells.
func (p phrase) within(blocks string, e extent) bool {
	if p.Pattern != "" {
		_, found := phrases.FirstMatch(p.Pattern, strings.ReplaceAll(blocks, "\t", " "))
		return found
	}
	if p.Words != "" && e >= wholeText {
		parts := slices.Concat(strings.Split(blocks, "\n"), strings.FieldsFunc(blocks, func(r rune) bool { return r == '\n' || r == '\t' }))
		if e == anySpacing {
			words := phrases.Words{Text: withoutSpaces(p.Words)}
			return slices.ContainsFunc(parts, func(part string) bool { return words.Is(withoutSpaces(part)) })
		}
		return slices.ContainsFunc(parts, phrases.Words{Text: p.Words}.Is)
	}
	return phrases.Words{Text: p.text(), Strict: p.Like != "" || (p.Words != "" && e == wholeWords)}.In(blocks)
}
