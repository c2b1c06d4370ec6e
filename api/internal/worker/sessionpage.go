package worker

import (
	"context"
	"fmt"
	"reflect"
	"time"

	"webagent/api/internal/store"
	"webagent/browser"
	"webagent/loop"
)

const (
	restoredNotice = "The browser has been restarted. Its cookies and local storage were kept. Other tabs, unsent forms and all earlier refs are gone."
	lostNotice     = "A task was cut off after this point. Its steps are not shown, and some may have taken effect."
)

// sessionPage is a page with its Chrome, files and conversation. That of a session stays open between its runs.
type sessionPage struct {
	page    *browser.Page
	chrome  *chrome
	folder  folder
	options browser.PageOptions

	session      string
	turn         int64
	conversation *loop.Conversation
	state        *browser.State
	url          string
	leftAt       time.Time
}

func (s *sessionPage) close() {
	if s.page != nil {
		s.page.Close()
	}
	if s.chrome != nil {
		s.chrome.release()
	}
	s.folder.remove()
}

// takePage returns the session's open page if that is as the last run left it and has the right settings, or else a new one.
func (a *attempt) takePage(ctx context.Context) (_ *sessionPage, err error) {
	options := a.Request.Page(a.AllowPrivate, a.ContextWindow)
	approve := options.Approve
	options.Approve = nil
	s := a.idlePages.take(a.Run.SessionID)
	if s != nil && (s.turn != a.Turn-1 || !s.chrome.mayKeepPages() || !reflect.DeepEqual(s.options, options)) {
		s.close()
		s = nil
	}
	if s == nil {
		s = &sessionPage{folder: newFolder(), options: options, session: a.Run.SessionID}
		err = a.openPage(ctx, s)
	}
	var files []string
	if err == nil {
		files, err = a.fetchUploads(ctx, s.folder)
	}
	if err == nil {
		err = s.page.Reassign(files, approve)
	}
	if err != nil {
		s.close()
		return nil, err
	}
	s.turn = a.Turn
	return s, nil
}

func (a *attempt) openPage(ctx context.Context, s *sessionPage) (err error) {
	var saved *store.Saved
	var savedTurn int64
	if a.Turn > 1 {
		if err := persist(ctx, func(ctx context.Context) (err error) {
			saved, savedTurn, err = a.Store.Saved(ctx, s.session)
			return err
		}); err != nil {
			return fmt.Errorf("the session could not be read: %w", err)
		}
	}
	options := s.options
	options.Downloads = s.folder.downloads()
	if saved != nil {
		options.UsedRefs = saved.UsedRefs
	}
	if s.chrome, s.page, err = a.chromes.open(ctx, options); err != nil || a.Turn <= 1 {
		return err
	}
	s.conversation = &loop.Conversation{}
	if saved != nil {
		s.conversation, s.state, s.url = saved.Conversation, saved.State, saved.URL
	}
	if savedTurn != a.Turn-1 {
		s.conversation.Tell(lostNotice)
	}
	s.conversation.Tell(restoredNotice)
	a.journal.note(store.Restored, 0, restoredNotice)
	return a.restorePage(ctx, s)
}

func (a *attempt) restorePage(ctx context.Context, s *sessionPage) error {
	if s.state != nil {
		if err := s.page.LoadState(ctx, *s.state); err != nil {
			return fmt.Errorf("the session's login state did not load: %w", err)
		}
	}
	if s.url != "" && a.Request.Task.URL == "" {
		if _, err := s.page.Navigate(ctx, s.url); err != nil {
			a.warn("the page where the session had ended did not open again")
		}
	}
	return nil
}

func (a *attempt) leavePage(s *sessionPage) {
	if s.session == "" {
		s.close()
		return
	}
	a.idlePages.put(s)
}
