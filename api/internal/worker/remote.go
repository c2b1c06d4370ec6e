package worker

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/cespare/xxhash/v2"

	"webagent/api/internal/store"
	"webagent/browser"
	"webagent/loop"
)

const (
	// pictureLife is how long one picture serves all who watch.
	pictureLife = 200 * time.Millisecond
	// pictureLimit is how long a picture waits for a page that is busy.
	pictureLimit = 3 * time.Second

	takeOverNotice = "A person has used the browser since your last step, so the page may have changed. What they typed is hidden from you."
)

// remote serves the people who watch a task's browser, and lets them work it while the task waits.
type remote struct {
	browser browser.Remote

	// mu is held while input is carried out, so that the run cannot go on in the middle of it.
	mu       sync.Mutex
	question *loop.Pending
	held     bool
	// untold says that the model has yet to hear of a take-over.
	untold bool

	// looking guards the latest picture.
	looking sync.Mutex
	sight   browser.Sight
	taken   time.Time
}

// serveRemote returns what ends it, which has to come before the page is left.
func (a *attempt) serveRemote(run context.Context, page *browser.Page) (stop func()) {
	a.remote.browser = page.Remote()
	ctx, cancel := context.WithCancel(run)
	wait := a.Store.ServeRemote(ctx, a.Run.ID, a.remote.answer)
	return func() {
		cancel()
		wait()
		a.remote.await(nil)
	}
}

// follow runs before the turn goes on from an event.
func (r *remote) follow(e loop.Event) {
	// A wait that runs out of time ends its call without a Resumed.
	callEnded := e.Kind == loop.ToolChanged && (e.Tool.State == loop.ToolCompleted || e.Tool.State == loop.ToolFailed)
	if e.Kind == loop.QuestionPut {
		r.await(e.Pending)
	} else if e.Kind == loop.Resumed || callEnded {
		r.await(nil)
	}
}

// await notes which question the run waits on, if any. That ends a take-over.
func (r *remote) await(question *loop.Pending) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.held {
		ctx, cancel := context.WithTimeout(context.Background(), lastLookLimit)
		defer cancel()
		r.browser.HandBack(ctx)
	}
	r.question, r.held = question, false
}

// news returns what the model has to be told, once.
func (r *remote) news() string {
	r.mu.Lock()
	defer r.mu.Unlock()
	if !r.untold {
		return ""
	}
	r.untold = false
	return takeOverNotice
}

func (r *remote) answer(ctx context.Context, call store.RemoteCall) (reply store.RemoteReply) {
	var err error
	if call.Question == "" {
		reply, err = r.look(ctx, call.Seen)
	} else {
		err = r.work(ctx, call)
	}
	if ctx.Err() != nil && err != nil {
		reply.Refusal = "the page is loading or busy"
	} else if err != nil {
		reply.Refusal = err.Error()
	}
	return reply
}

func (r *remote) look(ctx context.Context, seen string) (store.RemoteReply, error) {
	ctx, cancel := context.WithTimeout(ctx, pictureLimit)
	defer cancel()
	r.looking.Lock()
	defer r.looking.Unlock()
	if time.Since(r.taken) > pictureLife {
		sight, err := r.browser.Look(ctx)
		if err != nil {
			return store.RemoteReply{}, err
		}
		r.sight, r.taken = sight, time.Now()
	}
	sight := r.sight
	reply := store.RemoteReply{Edition: fmt.Sprintf("%x-%x", xxhash.Sum64(sight.Image), xxhash.Sum64String(sight.URL+sight.Dialog+sight.Message))}
	if reply.Edition != seen {
		reply.Sight = &sight
	}
	return reply, nil
}

func (r *remote) work(ctx context.Context, call store.RemoteCall) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.question == nil || r.question.ID != call.Question {
		return errors.New("the run no longer waits on that question")
	}
	if call.TakeOver && !r.held {
		if err := r.browser.TakeOver(ctx, r.question.YesOrNo); err != nil {
			return err
		}
		r.held, r.untold = true, true
	}
	for _, input := range call.Inputs {
		if err := r.browser.Send(ctx, input); err != nil {
			return err
		}
	}
	return nil
}
