package browser

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"webagent/internal/safety/untrusted"
	"webagent/internal/text/tokens"
)

// readBack says so if a field holds something else than was typed, or shows it in another form.
func (p *Page) readBack(ctx context.Context, a *action, wanted string) error {
	held, err := call[*struct {
		Value  string
		Hidden bool
		// Position is the number at which a slider stands, whose Value may be in words.
		Position string
		// Drawn says that Value is only the lines that a code editor has in sight.
		Drawn bool
		// After has what the next fields of its group hold.
		After []string
	}](ctx, p, a.target.world, "readBack")
	if err != nil || held == nil {
		return err
	}
	wanted, a.plain = p.Mask(wanted), true
	shown := untrusted.Quote(tokens.Shorten(held.Value, listedSize*2))
	switch boxes := boxesHolding(wanted, held.Value, held.After); {
	case slices.Equal(strings.Fields(held.Value), strings.Fields(wanted)):
	case held.Hidden:
		a.differ("But the field now holds something else.")
	case held.Value == "":
		a.differ("But the field is empty now.")
	case held.Drawn && strings.Contains(withoutSpaces(wanted), withoutSpaces(held.Value)):
		a.notes = append(a.notes, "The editor draws only the lines in sight, and those match.")
	case boxes > 1:
		a.notes = append(a.notes, fmt.Sprintf("The page spread it over %d fields.", boxes))
	case !held.Drawn && onlyFormatted(wanted, held.Value), held.Position != "" && onlyFormatted(wanted, held.Position), held.Position == strings.TrimSpace(wanted):
		a.notes = append(a.notes, "The field shows it as "+shown+".")
	default:
		a.differ("But the field now holds " + shown + ".")
	}
	return nil
}

func withoutSpaces(text string) string { return strings.Join(strings.Fields(text), "") }

// boxesHolding returns over how many fields the wanted text is spread, or 0.
func boxesHolding(wanted, first string, after []string) int {
	bare := strings.NewReplacer(" ", "", "-", "", "/", "").Replace
	for i, next := range after {
		first += next
		if next != "" && strings.EqualFold(bare(first), bare(wanted)) {
			return i + 2
		}
	}
	return 0
}

var (
	// amount matches a number with a currency or a unit around it.
	amount = regexp.MustCompile(`^(-?)[\p{Sc}A-Z ]{0,4}(-?)(\d[\d.,' ]*?)(?: ?[\p{Sc}%]| [A-Za-z]{1,3})?$`)
	// A number is written with a point before its fraction, or with a comma. Thousands come in threes, or in India, in twos.
	withPoint = regexp.MustCompile(`^(\d+|\d{1,3}(?:[,' ]\d{2,3})*[,' ]\d{3})(?:\.(\d*))?$`)
	withComma = regexp.MustCompile(`^(\d+|\d{1,3}(?:[.' ]\d{3})+)(?:,(\d*))?$`)
)

// readings returns the numbers that a text may stand for: "1.200" is 1.2 or 1200.
func readings(text string) (numbers []float64) {
	parts := amount.FindStringSubmatch(text)
	if parts == nil {
		return nil
	}
	for _, notation := range []*regexp.Regexp{withPoint, withComma} {
		if match := notation.FindStringSubmatch(parts[3]); match != nil {
			if number, err := strconv.ParseFloat(parts[1]+parts[2]+squeeze(match[1])+"."+match[2], 64); err == nil {
				numbers = append(numbers, number)
			}
		}
	}
	return numbers
}

// sameUnit allows a unit to be added, unless it is one that multiplies. One that was typed has to stay, or go.
func sameUnit(wanted, held string) bool {
	typed, shown := strings.Trim(wanted, "0123456789.,' -"), strings.Trim(held, "0123456789.,' -")
	return strings.EqualFold(typed, shown) || shown == "" || (typed == "" && !slices.Contains([]string{"k", "K", "M", "B", "bn"}, shown))
}

// onlyFormatted reports whether held is the same value as wanted, in another form: 120.00 for 120, or (555) 010-4567 for 5550104567.
func onlyFormatted(wanted, held string) bool {
	const exactDigits = 15 // What a float64 tells apart.
	const shortestGrouped = 5
	wanted, held = strings.Join(strings.Fields(wanted), " "), strings.Join(strings.Fields(held), " ")
	if given, shown := readings(wanted), readings(held); given != nil && shown != nil && len(squeeze(wanted)) <= exactDigits {
		// Zeros in front belong to a code, and one that has lost them is another code.
		code := len(wanted) > 1 && wanted[0] == '0' && unicode.IsDigit(rune(wanted[1]))
		return slices.Contains(shown, given[0]) && (!code || strings.Contains(squeeze(held), squeeze(wanted))) && sameUnit(wanted, held)
	}
	// In a short text a mark has a meaning, as in 1/2 and 10-20.
	groups := len(squeeze(wanted)) >= shortestGrouped
	// Marks may be added. Only those that group a number may be taken away, and a minus sign is none of them.
	rest := strings.ToLower(held)
	for i, r := range strings.ToLower(wanted) {
		if strings.ContainsRune(" -/()", r) && (i > 0 || r != '-') && groups {
			continue
		}
		skipped, after, found := strings.Cut(rest, string(r))
		if !found || squeeze(skipped) != "" {
			return false
		}
		rest = after
	}
	return squeeze(rest) == "" && squeeze(wanted) != ""
}
