package values

import (
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/goodsign/monday"
)

type date struct{ year, month, day int }

const (
	number    = `(\d{1,2})`
	year      = `(\d{4})`
	monthName = `([\pL\pM]{3,})\.?`
	ordinal   = `(?:st|nd|rd|th|er|\.)?`
)

// dateForms says in which order each pattern has the year, the month and the day. 3/4/2030 is read both ways.
var dateForms = []struct {
	pattern *regexp.Regexp
	order   string
}{
	{regexp.MustCompile(`\b` + year + `[-/.年년] ?` + number + `[-/.月월] ?` + number + `(?:[日일]|t00:00(?::00)?z?|\B|\b)`), "ymd"},
	{regexp.MustCompile(`\b` + number + `[-/.] ?` + number + `[-/.] ?(\d{4}|\d{2})\b`), "dmy"},
	{regexp.MustCompile(`\b` + number + `[-/]` + number + `[-/](\d{4}|\d{2})\b`), "mdy"},
	{regexp.MustCompile(`\b` + number + ordinal + `[ -](?:de |of )?` + monthName + `,?[ -](?:de )?` + year), "dmy"},
	{regexp.MustCompile(monthName + ` ` + number + ordinal + `,? ` + year), "mdy"},
}

// months has each month's names in some forty languages, as they are written within a date.
var months = sync.OnceValue(func() map[string][]int {
	known := map[string][]int{"sept": {9}}
	for _, locale := range monday.ListLocales() {
		for month := 1; month <= 12; month++ {
			for _, layout := range []string{"January", "2 January", "Jan", "2 Jan"} {
				name := fold(strings.Trim(monday.Format(time.Date(2000, time.Month(month), 2, 0, 0, 0, 0, time.UTC), layout, locale), "2 ."))
				known[name] = append(known[name], month)
			}
		}
	}
	return known
})

// datesIn returns every way to read the dates in a folded text. With whole, the text has to be nothing else.
func datesIn(text string, whole bool) (dates []date) {
	for _, form := range dateForms {
		for _, match := range form.pattern.FindAllStringSubmatch(text, -1) {
			if whole && match[0] != text {
				continue
			}
			part := func(name string) string { return match[1+strings.Index(form.order, name)] }
			y, _ := strconv.Atoi(part("y"))
			d, _ := strconv.Atoi(part("d"))
			if y < 100 {
				y += 2000
			}
			if m, err := strconv.Atoi(part("m")); err == nil {
				dates = append(dates, date{y, m, d})
				continue
			}
			for _, m := range months()[part("m")] {
				dates = append(dates, date{y, m, d})
			}
		}
	}
	return dates
}
