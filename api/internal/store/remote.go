package store

import (
	"context"
	"sync"
	"time"

	"webagent/browser"
	"webagent/loop"
)

// The kinds of Action, and of Event, that a take-over leaves.
const (
	TookOver   = "took_over"
	HandedBack = "handed_back"
)

const (
	// RemoteLimit is how long a worker may take over a RemoteCall.
	RemoteLimit = 10 * time.Second
	// handBackAnswer is what the model gets for a question that a person has dealt with in the browser.
	handBackAnswer = "I have used the browser myself. Look at the page, and go on from there."
)

// RemoteInput is one thing that a person does in a browser.
type RemoteInput = browser.RemoteInput

// RemoteCall is what a person at the viewer wants of a run's worker. With no Question it asks for a picture.
type RemoteCall struct {
	// Seen is the Edition of the picture that the caller has.
	Seen string
	// Question is the one that the run has to be waiting on.
	Question string
	TakeOver bool
	Inputs   []RemoteInput
	ReplyTo  string
}

// RemoteReply answers a RemoteCall. It has no Sight if the caller has that already.
type RemoteReply struct {
	Sight   *browser.Sight `json:"sight,omitempty"`
	Edition string         `json:"edition"`
	Refusal string         `json:"refusal,omitempty"`
}

func remoteOf(run string) string { return "remote:" + run }

// ServeRemote answers the calls for a run, several at a time, until ctx ends. It costs nothing while there are none.
func (s *Store) ServeRemote(ctx context.Context, run string, answer func(context.Context, RemoteCall) RemoteReply) (wait func()) {
	calls, stop := s.signals.relay.listen(remoteOf(run))
	var serving sync.WaitGroup
	slots := make(chan struct{}, relayBacklog)
	serve := func(message string) {
		defer func() { <-slots }()
		var call RemoteCall
		if s.openTold(remoteOf(run), message, &call) == nil {
			brief, cancel := context.WithTimeout(ctx, RemoteLimit)
			reply := answer(brief, call)
			cancel()
			_ = s.tell(ctx, call.ReplyTo, reply) // The caller gives up by itself.
		}
	}
	serving.Go(func() {
		defer stop()
		for {
			select {
			case message := <-calls:
				slots <- struct{}{}
				serving.Go(func() { serve(message) })
			case <-ctx.Done():
				return
			}
		}
	})
	return serving.Wait
}

func (s *Store) callWorker(ctx context.Context, run string, call RemoteCall) (reply RemoteReply, err error) {
	call.ReplyTo = newID("reply")
	replies, stop := s.signals.relay.listen(call.ReplyTo)
	defer stop()
	if err := s.tell(ctx, remoteOf(run), call); err != nil {
		return reply, err
	}
	select {
	case message := <-replies:
		err = s.openTold(call.ReplyTo, message, &reply)
	case <-time.After(RemoteLimit + 2*time.Second):
		err = Conflict("the run's browser does not answer")
	case <-ctx.Done():
		err = ctx.Err()
	}
	if reply.Refusal != "" {
		err = Conflict(reply.Refusal)
	}
	return reply, err
}

// Look returns a picture of a task's browser as it is now. Nothing of it is stored.
func (s *Store) Look(ctx context.Context, id, seen string) (RemoteReply, error) {
	r, err := s.read(ctx, id)
	switch {
	case err != nil:
		return RemoteReply{}, err
	case r.IsFlow:
		return RemoteReply{}, Conflict("a flow has no live picture")
	case !r.isActive():
		return RemoteReply{}, Conflict("the run has no browser open")
	}
	return s.callWorker(ctx, id, RemoteCall{Seen: seen})
}

func (r *record) checkWaitsOn(question string) error {
	if r.Cancelling || r.Run.Pending == nil || r.Run.Pending.ID != question {
		return Conflict("the run no longer waits on that question")
	}
	return nil
}

func (r *record) checkTakenOver(question string) error {
	if err := r.checkWaitsOn(question); err != nil || r.TakenOver == question {
		return err
	}
	return Conflict("the browser has not been taken over")
}

// TakeOver gives a person the browser of a run, for as long as that waits on a question.
func (s *Store) TakeOver(ctx context.Context, id, question string) error {
	r, err := s.read(ctx, id)
	if err == nil {
		err = r.checkWaitsOn(question)
	}
	if err != nil {
		return err
	}
	// The worker comes first, since HandBack relies on its having voided an approval.
	if _, err := s.callWorker(ctx, id, RemoteCall{Question: question, TakeOver: true}); err != nil {
		return err
	}
	_, err = s.change(ctx, id, func(tx *transaction, r *record) error {
		if err := r.checkWaitsOn(question); err != nil || r.TakenOver == question {
			return err
		}
		r.TakenOver = question
		if err := s.audit(ctx, tx, r.Run.Team, TookOver, id, ""); err != nil {
			return err
		}
		return s.emit(ctx, tx, r, Event{Event: loop.Event{Kind: TookOver, Step: r.Run.Steps}})
	})
	return err
}

// Work passes a person's mouse and keys on to a browser that has been taken over. Nothing of them is stored.
func (s *Store) Work(ctx context.Context, id, question string, inputs []RemoteInput) error {
	r, err := s.read(ctx, id)
	if err == nil {
		err = r.checkTakenOver(question)
	}
	if err == nil {
		_, err = s.callWorker(ctx, id, RemoteCall{Question: question, Inputs: inputs})
	}
	return err
}

// HandBack lets a run go on after a take-over. An action that waited for approval is not carried out.
func (s *Store) HandBack(ctx context.Context, id, question string) error {
	_, err := s.change(ctx, id, func(tx *transaction, r *record) error {
		if err := r.checkTakenOver(question); err != nil {
			return err
		}
		if err := s.audit(ctx, tx, r.Run.Team, HandedBack, id, ""); err != nil {
			return err
		}
		r.Run.Pending = nil // This is not to be recorded as an approval.
		// A no would end the run, and the take-over has made a yes void.
		return s.send(ctx, tx, r, Message{Answer: &loop.Answer{ID: question, Text: handBackAnswer, Approve: true}})
	})
	return err
}
