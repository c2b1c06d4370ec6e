package browser

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strings"
	"time"

	"webagent/internal/safety/untrusted"
	"webagent/internal/text/table"
	"webagent/internal/text/tokens"
)

// The limits on one Extract.
var (
	maxPageTurns = 1000
	maxRows      = 1_000_000
	maxRowBytes  = 100 << 20
	extractLimit = 5 * time.Minute
	// How long rows may take to come after all that a click or a scroll was seen to start has ended.
	clickPatience, scrollPatience = 3 * time.Second, 700 * time.Millisecond
)

// KeepsDownloads reports whether files can be saved, which Extract needs.
func (p *Page) KeepsDownloads() bool { return p.inbox != "" }

// extraction is one Extract under way.
type extraction struct {
	page   *Page
	action *action
	frame  *frame
	// shape is how the observer knows the table and its pager again in another document.
	shape    json.RawMessage
	deadline time.Time

	rowSet
	turns  int
	doubts rowPage
}

// Extract saves every row of a table, grid or list as a CSV file among the downloads. ref is any element in it, or "" for
// the page's main one. next, if it is given, is the control that brings more rows. Whatever ends it, the rows so far are saved.
func (p *Page) Extract(ctx context.Context, ref, next string) (Outcome, error) {
	return p.act(ctx, func(a *action) error {
		if !p.KeepsDownloads() {
			return refuse(Invalid, "Downloads are not kept in this run, so there is nowhere to save the rows.").advise("Use read.")
		}
		x := &extraction{page: p, action: a, rowSet: rowSet{paged: next != ""}, deadline: p.workTime().Add(extractLimit)}
		if err := x.begin(ctx, ref, next); err != nil {
			return err
		}
		stop, err := x.run(ctx)
		if failure, ok := errors.AsType[*ActionError](err); ok {
			stop, err = "It stopped early: "+failure.Message, nil
		} else if err != nil {
			stop = "It stopped early: " + err.Error() + "."
		}
		x.dropPlaceholder()
		if len(x.rows) == 0 {
			return cmp.Or[error](err, refuse(Invalid, "There are no rows to save. %s", stop))
		}
		return cmp.Or(x.save(stop), err)
	})
}

func (x *extraction) begin(ctx context.Context, ref, next string) error {
	p := x.page
	var w *world
	for _, each := range []*string{&ref, &next} {
		if *each == "" {
			continue
		}
		r, err := p.resolve(*each)
		if err != nil {
			return err
		}
		if w != nil && w != r.world {
			return refuse(Invalid, "The table and the control that brings more rows are in different frames.")
		}
		w, *each, x.action.target = r.world, r.Ref, r
	}
	if w == nil {
		weights, err := everywhere[float64](ctx, p, wholePageTime, func(w *world) scriptCall { return p.send(w, "mainWeight") })
		if err != nil {
			return err
		}
		for _, each := range p.last.frames {
			if _, answered := weights[each]; answered && (w == nil || weights[each] > weights[w]) {
				w = each
			}
		}
	}
	if w == nil {
		return errGone
	}
	begun, err := receive[struct{ Unmasked json.RawMessage }](ctx, p, p.send(w, "beginCollecting", ref, next), wholePageTime)
	x.frame, x.shape = w.frame, begun.Unmasked
	return err
}

// run returns the sentence that says why it stopped.
func (x *extraction) run(ctx context.Context) (stop string, err error) {
	for patience := time.Duration(0); ; {
		brought, err := x.awaitRows(ctx, patience)
		switch limit := x.limitReached(); {
		case err != nil:
			return "", err
		case limit != "":
			return "It stopped at the limit of " + limit + ", so there may be more.", nil
		case brought != newRows:
			return x.explain(brought), nil
		}
		if stop, err = x.bringMore(ctx); stop != "" || err != nil {
			return stop, err
		}
		patience = scrollPatience
		if x.paged {
			patience = clickPatience
		}
	}
}

func (x *extraction) limitReached() string {
	switch {
	case len(x.rows) >= maxRows:
		return counted(maxRows, "row")
	case x.bytes >= maxRowBytes:
		return fmt.Sprintf("%d MB", maxRowBytes>>20)
	case x.page.workTime().After(x.deadline):
		return counted(int(extractLimit.Minutes()), "minute")
	}
	return ""
}

const noPagerGiven = "It got to the end of this page's rows. No next was given, so no further page was opened."

func (x *extraction) explain(brought news) string {
	p, control := x.page, x.action.target.String()
	status := locked(p, func() int64 { return x.frame.tab.status })
	problems := locked(p, func() string { return strings.Join(p.activity.problems, "; ") })
	switch {
	case len(x.rows) == 0:
		return "The table is empty."
	case status >= 400 && x.paged:
		return fmt.Sprintf("It stopped early: the next page has the HTTP status %d.", status)
	case problems != "":
		return "It stopped early, because no more rows came: " + untrusted.Escape(problems) + "."
	case locked(p, func() bool { return p.activity.stalled }):
		return "It stopped early: the next rows were still loading."
	case !x.paged:
		return noPagerGiven
	case brought == earlierPage:
		return "It stopped because " + control + " led back to rows that it had already."
	case brought == otherColumns:
		return "It stopped because " + control + " led to a table with other columns."
	}
	return "It stopped because " + control + " brought no new rows."
}

// awaitRows takes in the page, again and again for so long if it has no new rows.
func (x *extraction) awaitRows(ctx context.Context, patience time.Duration) (news, error) {
	const poll = 100 * time.Millisecond
	for began := x.page.workTime(); ; {
		page, err := x.readPage(ctx)
		if err != nil && !errors.Is(err, errGone) {
			return noNewRows, err
		}
		brought := x.add(page)
		if brought == newRows {
			x.turns++
			x.doubts = rowPage{Gaps: x.doubts.Gaps || page.Gaps, Narrow: x.doubts.Narrow || page.Narrow, Declared: page.Declared,
				Unlike: max(x.doubts.Unlike, page.Unlike), Others: max(x.doubts.Others, page.Others)}
		}
		limit := patience
		if locked(x.page, func() bool { return x.page.activity.stalled }) {
			limit = max(patience, navigationLimit)
		}
		if brought != noNewRows || x.page.workTime().Sub(began) >= limit {
			return brought, nil
		}
		if _, err := x.page.atMost(ctx, poll, func() bool { return false }); err != nil {
			return brought, err
		}
		if err := x.page.awaitLoads(ctx); err != nil {
			return brought, err
		}
	}
}

func (x *extraction) readPage(ctx context.Context) (page rowPage, err error) {
	p := x.page
	w, err := p.worldOf(ctx, x.frame)
	for hurry := false; err == nil; hurry = x.page.workTime().After(x.deadline) || len(x.rows)+page.Count >= maxRows {
		if page, err = receive[rowPage](ctx, p, p.send(w, "collectRows", x.shape, hurry), wholePageTime); !page.Unfinished {
			break
		}
	}
	return page, err
}

// bringMore clicks the pager, or without one scrolls to the end. It returns why it could not, if so.
func (x *extraction) bringMore(ctx context.Context) (stop string, err error) {
	p, a := x.page, x.action
	if err := p.begin(ctx, acting, a); err != nil {
		return "", err
	}
	w, err := p.worldOf(ctx, x.frame)
	if err != nil {
		return "", err
	}
	if x.paged {
		stop, err = x.findPager(ctx, w)
	} else if scrolled, failure := call[bool](ctx, p, w, "scrollPastRows", x.shape); failure != nil || !scrolled {
		stop, err = noPagerGiven, failure
	}
	if stop != "" || err != nil {
		return stop, err
	}
	if x.turns > maxPageTurns {
		return "It stopped at the limit of " + counted(maxPageTurns, "page turn") + ", and the rows go on.", nil
	}
	if x.paged {
		if _, err = p.permit(ctx, w, "click", "ref", a.target.Ref); err == nil {
			err = p.click(ctx, a, a.target, ClickOptions{}, "Clicked "+a.target.String())
		}
	}
	if err != nil && !errors.Is(err, errGone) && !p.isNavigating() {
		return "", err
	}
	if err := p.settle(ctx, w); err != nil || p.currentTab() == x.frame.tab {
		return "", err
	}
	return "It stopped because " + a.target.String() + " opened another tab.", nil
}

// findPager makes the pager the action's target. One that is gone or disabled gets a moment to come back.
func (x *extraction) findPager(ctx context.Context, w *world) (stop string, err error) {
	const looks, pause = 4, 100 * time.Millisecond
	for range looks {
		found, err := callForRefs[struct {
			Control  *Element
			Disabled bool
			// Renamed is what the control reads now, if it is still there with other words.
			Renamed string
		}](ctx, x.page, w, "findPager", x.shape)
		if err != nil {
			return "", err
		}
		if found.Control != nil {
			x.action.target = x.page.remember(w, *found.Control)
		}
		if found.Control != nil && !found.Disabled {
			return "", nil
		}
		stop = "That is the last page: " + x.action.target.String() + when(found.Disabled, " is disabled.") + when(!found.Disabled, " is gone.")
		if found.Renamed != "" {
			stop = "It stopped because " + x.action.target.String() + " now reads " + untrusted.Quote(found.Renamed) + "."
		}
		if _, err := x.page.atMost(ctx, pause, func() bool { return false }); err != nil {
			return "", err
		}
	}
	return stop, nil
}

func (x *extraction) save(stop string) error {
	const sampleRows, sampleTokens = 3, 80
	p, a, rows := x.page, x.action, x.table()
	path, err := p.saveDownload(fileNameFor(p.last.Title, "table", ".csv"), func(file io.Writer) error { return table.Write(file, rows) })
	if err != nil {
		return refuse(Invalid, "The %d rows could not be saved: %v.", len(x.rows), err)
	}
	line := func(cells []string) string {
		return untrusted.Quote(tokens.Shorten(strings.Join(cells, " | "), sampleTokens))
	}
	var sample []string
	for _, row := range rows[1:min(len(rows), 1+sampleRows)] {
		sample = append(sample, line(row))
	}
	a.did = fmt.Sprintf("Saved %s%s as %s", counted(len(x.rows), "row"), when(x.turns > 1 && x.paged, " from "+counted(x.turns, "page")), untrusted.Quote(filepath.Base(path)))
	a.plain, a.effective, a.quiet = true, true, true
	a.notes = append(a.notes, stop+
		when(x.doubts.Declared > len(x.rows), fmt.Sprintf(" The grid says that it has %d rows.", x.doubts.Declared))+
		when(x.doubts.Gaps, " A stretch of the list stayed blank, so rows may be missing.")+
		when(x.doubts.Unlike > 0, " The list also has items of another kind, such as headings, and those were left out.")+
		when(x.doubts.Others > 0, " Beside it the page has "+counted(x.doubts.Others, "more list")+" of the same kind, not saved: give a ref in each.")+
		when(x.doubts.Narrow, " Some of its columns were never drawn, and are missing."),
		"Columns: "+line(rows[0])+".", "First rows: "+strings.Join(sample, ", ")+".")
	return nil
}
