package flow

import (
	"context"
	"fmt"
	"slices"
	"strconv"

	"webagent/internal/text/yamlfile"
)

// chooseTab decides which tab a step works in. Version 1 follows any that opens.
func (r *run) chooseTab(ctx context.Context, s step) error {
	d := r.page.Document()
	switch {
	case !slices.Contains(d.Tabs, r.tab):
		r.tab = d.Tab
	case s.strict:
		return fromBrowser(r.page.ReturnToTab(ctx, r.tab))
	case d.Tab != r.tab && s.Tab == nil:
		r.differ(s, fmt.Sprintf("stay on tab %d, and not go on in tab %d", r.tab, d.Tab), fmt.Sprintf("add the step tab: %d before this one", d.Tab),
			yamlfile.Edit{At: s.Spot, Kind: yamlfile.Precede, Key: "tab", Text: strconv.Itoa(d.Tab)})
		r.tab = d.Tab
	}
	return nil
}
