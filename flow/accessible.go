package flow

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"webagent/browser"
)

// maxMarked limits the matches of a target that is masked or ignored.
const maxMarked = 500

// refsOf returns every match of each target. One that has none is no fault: it may be a banner that has gone.
func (k *checker) refsOf(ctx context.Context, targets []target) (refs []string, _ error) {
	f := k.toRead()
	f.limit = maxMarked
	for _, t := range targets {
		matches, total, err := f.all(ctx, t, "")
		if err != nil {
			return nil, err
		} else if total > maxMarked {
			return nil, fail("%s has %d matches, and the limit is %d: name what holds them", t, total, maxMarked)
		}
		for _, m := range matches {
			refs = append(refs, m.Ref)
		}
	}
	return refs, nil
}

// refOf takes nil for no element.
func (k *checker) refOf(ctx context.Context, t *target) (string, error) {
	if t == nil {
		return "", nil
	}
	m, err := k.container(ctx, *t)
	return m.Ref, err
}

var wcagTags = map[string][]string{"a": {"wcag2a", "wcag21a"}, "aa": {"wcag2aa", "wcag21aa", "wcag22aa"}, "aaa": {"wcag2aaa"}}

func (k *checker) onAccessibility(ctx context.Context, c *accessibleCheck) (err error) {
	if c == nil {
		return nil
	}
	var audit browser.Audit
	level := cmp.Or(c.Level, "aa")
	for each := level; each != ""; each = each[1:] {
		audit.Tags = append(audit.Tags, wcagTags[each]...)
	}
	for _, rule := range c.Except {
		audit.Except = append(audit.Except, canonical(rule))
	}
	if audit.In, err = k.refOf(ctx, c.In); err == nil {
		audit.Ignore, err = k.refsOf(ctx, c.Ignore)
	}
	if err != nil {
		return err
	}
	findings, unread, err := k.page.AuditAccessibility(ctx, audit)
	if err != nil {
		return fromBrowser(err)
	}
	k.remarks = nil
	if unread > 0 {
		k.warn(fmt.Sprintf("%d of the page's frames could not be checked for accessibility", unread))
	}
	for _, each := range findings {
		if !each.Certain {
			k.remarks = append(k.remarks, fmt.Sprintf("A person has to judge %s, on %d of the elements: %s.", each.Rule, each.Count, each.Help))
		}
	}
	broken := slices.DeleteFunc(findings, func(f browser.Finding) bool { return !f.Certain })
	if len(broken) == 0 {
		return nil
	}
	f := notYet("the page does not meet WCAG level %s: axe-core finds %d of its rules broken", strings.ToUpper(level), len(broken))
	for _, each := range broken {
		var lines []string
		for _, e := range each.Elements {
			lines = append(lines, strings.TrimSuffix(e.Selector+": "+fold(e.Fault), ": "))
		}
		if more := each.Count - len(lines); more > 0 {
			lines = append(lines, fmt.Sprintf("and %d more", more))
		}
		f = f.with(fmt.Sprintf("%s (%s, %s)", each.Help, each.Rule, each.Impact), lines)
	}
	f.Details = append(f.Details, "To put up with a known fault, name its rule in except, or its element in ignore.")
	return f
}
