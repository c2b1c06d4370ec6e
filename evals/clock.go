package evals

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"webagent/browser"
	"webagent/internal/text/tokens"
)

// calendar is when and where an episode takes place. Keys that are left out stay out of the digest, so older results resume.
type calendar struct {
	Clock    string `key:"clock" doc:"The time at which each episode begins, such as 2026-03-07T10:00:00." json:",omitempty"`
	TimeZone string `key:"time_zone" doc:"The page's time zone, such as Europe/Oslo. Default: UTC with a clock, else the machine's." json:",omitempty"`
}

var clockLayouts = []string{"2006-01-02T15:04:05Z07:00", "2006-01-02T15:04Z07:00", "2006-01-02T15:04:05", "2006-01-02T15:04", time.DateOnly}

// zone does not leave a fixed clock's day to the machine.
func (c calendar) zone() string {
	if c.Clock == "" {
		return strings.TrimSpace(c.TimeZone)
	}
	return cmp.Or(strings.TrimSpace(c.TimeZone), "UTC")
}

// moment is the zero time if there is no clock.
func (c calendar) moment() time.Time {
	zone, err := time.LoadLocation(c.zone())
	if err != nil {
		return time.Time{}
	}
	written := strings.Replace(strings.ToUpper(strings.TrimSpace(c.Clock)), " ", "T", 1)
	for _, layout := range clockLayouts {
		if moment, err := time.ParseInLocation(layout, written, zone); err == nil {
			return moment.In(zone)
		}
	}
	return time.Time{}
}

func (c calendar) check() error {
	if err := (browser.PageOptions{TimeZone: c.zone()}).Validate(); err != nil {
		return err
	}
	if c.Clock != "" && c.moment().IsZero() {
		return fmt.Errorf("clock takes the form 2026-03-07 or 2026-03-07T10:00:00, not %q", tokens.Shorten(c.Clock, 20))
	}
	return nil
}
