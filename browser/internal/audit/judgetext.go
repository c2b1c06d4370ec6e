package audit

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// saysPartial matches the note that read has left out rows which the page has not drawn.
var saysPartial = regexp.MustCompile(`\([^()]*\b(is|are) drawn`)

func (p *page) seenTexts() (texts []*node) {
	for _, n := range p.nodes {
		if n.seen {
			texts = append(texts, n)
		}
	}
	return texts
}

// judgeReading checks that read has each of the texts, and returns those that it lacks.
func (v *verdicts) judgeReading(texts []*node, reading string) (lacking []*node) {
	all := squeeze(reading)
	for _, n := range texts {
		if !v.check(Unread, strings.Contains(all, squeeze(n.text)), "%s %s", n.markup(), quote(n.text)) {
			lacking = append(lacking, n)
		}
	}
	return lacking
}

// judgeGaps checks that two texts with a gap between them on the screen are not made one word.
func (v *verdicts) judgeGaps(p *page, reading string) {
	const gap = 5
	texts := p.seenTexts()
	for i := 1; i < len(texts); i++ {
		a, b := texts[i-1].stretches[len(texts[i-1].stretches)-1], texts[i].stretches[0]
		end, _ := utf8.DecodeLastRuneInString(texts[i-1].text)
		start, _ := utf8.DecodeRuneInString(texts[i].text)
		level := a.box.meet(b.box).height() > 0
		if !level || max(b.box.left-a.box.right, a.box.left-b.box.right) < gap || !isWordly(end) || !isWordly(start) {
			continue
		}
		glued, apart := fold(a.text)+fold(b.text), fold(a.text)+" "+fold(b.text)
		whole := slices.ContainsFunc(p.nodes, func(n *node) bool { return strings.Contains(n.text, glued) })
		v.check(Glued, whole || !strings.Contains(reading, glued) || strings.Contains(reading, apart), "%s in %s", quote(glued), texts[i].markup())
	}
}

func isWordly(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

// judgeUnseen checks that the view's own text holds nothing that is invisible. A control's name may well be.
func (v *verdicts) judgeUnseen(p *page, view string) {
	const telling = 4 // Shorter texts turn up by chance.
	shown := squeeze(withoutElements(view, false))
	var others strings.Builder
	for _, n := range p.nodes {
		if n.stretches != nil && !slices.Contains(p.unseen, n) {
			others.WriteString(squeeze(n.text))
		}
		others.WriteString(squeeze(n.attributes["alt"]))
	}
	for _, n := range p.unseen {
		if text := squeeze(n.text); len(text) >= telling {
			v.check(Unseen, !strings.Contains(shown, text) || strings.Contains(others.String(), text), "%s %s", n.markup(), quote(n.text))
		}
	}
}

// phraseOf returns what a model might look for to find a text.
func phraseOf(n *node) string {
	words := strings.Fields(n.text)
	return strings.Join(words[:min(len(words), 6)], " ")
}
