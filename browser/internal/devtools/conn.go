// Package devtools routes DevTools commands and events between one connection and its sessions.
//
// chromedp's own tab layer cannot prepare a popup or a cross-site frame before its scripts run.
// That needs commands sent in order without awaiting their replies, which Send offers.
package devtools

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/chromedp/cdproto"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/cdp/jsonv2"
	"github.com/chromedp/cdproto/target"
	"github.com/chromedp/chromedp"
)

var (
	// ErrClosed means that the connection to the browser has ended.
	ErrClosed = errors.New("the browser closed or crashed")
	// ErrDetached means that the session's tab or frame has gone.
	ErrDetached = errors.New("the tab or frame is gone")
)

// Event is one notification from the browser.
type Event struct {
	Method string
	params jsonv2.Value
}

// On calls handle if e is of the given kind.
func On[E any](e Event, kind cdp.Event[E], handle func(*E)) {
	if e.Method != kind.Method {
		return
	}
	var params E
	if jsonv2.Unmarshal(e.params, &params, chromedp.DefaultUnmarshalOptions) == nil {
		handle(&params)
	}
}

// Conn is a connection to a browser.
type Conn struct {
	transport chromedp.Transport
	wake      chan struct{}
	closed    chan struct{}
	workers   sync.WaitGroup

	mu       sync.Mutex
	lastID   int64
	outbox   []*cdproto.Message
	sessions map[target.SessionID]*Session
}

// Session talks to one target. Its handler runs on the connection's reader, so it may Send but never wait.
type Session struct {
	conn    *Conn
	id      target.SessionID
	handle  func(Event)
	pending map[int64]*reply
}

type reply struct {
	done   chan struct{}
	result jsonv2.Value
	err    error
}

func (r *reply) finish(result jsonv2.Value, err error) {
	r.result, r.err = result, err
	close(r.done)
}

// Open takes over transport and returns the browser's own session, whose events go to handle.
func Open(transport chromedp.Transport, handle func(Event)) (*Conn, *Session) {
	c := &Conn{
		transport: transport,
		wake:      make(chan struct{}, 1),
		closed:    make(chan struct{}),
		sessions:  map[target.SessionID]*Session{},
	}
	root := c.Attach("", handle)
	c.workers.Go(c.read)
	c.workers.Go(c.write)
	return c, root
}

// Attach registers a session that the browser has announced.
func (c *Conn) Attach(id target.SessionID, handle func(Event)) *Session {
	s := &Session{conn: c, id: id, handle: handle, pending: map[int64]*reply{}}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.sessions != nil {
		c.sessions[id] = s
	}
	return s
}

// Detach forgets a session and fails its unanswered commands.
func (c *Conn) Detach(id target.SessionID) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if s := c.sessions[id]; s != nil {
		s.fail(ErrDetached)
		delete(c.sessions, id)
	}
}

// Closed is closed when the connection has ended.
func (c *Conn) Closed() <-chan struct{} { return c.closed }

// Close ends the connection.
func (c *Conn) Close() {
	_ = c.transport.Close()
	c.workers.Wait()
}

// ID returns the browser's name for the session.
func (s *Session) ID() target.SessionID { return s.id }

func (s *Session) fail(err error) {
	for _, r := range s.pending {
		r.finish(nil, err)
	}
	clear(s.pending)
}

func (c *Conn) read() {
	for {
		var message cdproto.Message
		if c.transport.Read(context.Background(), &message) != nil {
			break
		}
		c.deliver(&message)
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, s := range c.sessions {
		s.fail(ErrClosed)
	}
	c.sessions = nil
	close(c.closed)
}

func (c *Conn) deliver(message *cdproto.Message) {
	c.mu.Lock()
	s := c.sessions[message.SessionID]
	if s != nil && s.pending[message.ID] != nil {
		var err error
		if message.Error != nil {
			err = message.Error
		}
		s.pending[message.ID].finish(message.Result, err)
		delete(s.pending, message.ID)
	}
	c.mu.Unlock()
	if s != nil && message.Method != "" {
		s.handle(Event{Method: string(message.Method), params: message.Params})
	}
}

// write runs apart from read, so that a handler's Send cannot block on a full pipe.
func (c *Conn) write() {
	for {
		select {
		case <-c.closed:
			return
		case <-c.wake:
		}
		c.mu.Lock()
		batch := c.outbox
		c.outbox = nil
		c.mu.Unlock()
		for _, message := range batch {
			if c.transport.Write(context.Background(), message) != nil {
				_ = c.transport.Close()
				return
			}
		}
	}
}

// Pending is a command that has been sent.
type Pending[R any] struct {
	method string
	reply  *reply
}

// Send queues a command. Commands reach the browser in the order of their Send calls.
func Send[P, R any](s *Session, command cdp.Command[P, R], params P) Pending[R] {
	r := &reply{done: make(chan struct{})}
	encoded, err := jsonv2.Marshal(params, chromedp.DefaultMarshalOptions)
	c := s.conn
	c.mu.Lock()
	defer c.mu.Unlock()
	switch {
	case err != nil:
		r.finish(nil, err)
	case c.sessions == nil:
		r.finish(nil, ErrClosed)
	case c.sessions[s.id] != s:
		r.finish(nil, ErrDetached)
	default:
		c.lastID++
		s.pending[c.lastID] = r
		c.outbox = append(c.outbox, &cdproto.Message{ID: c.lastID, SessionID: s.id, Method: cdproto.MethodType(command.Method), Params: encoded})
		select {
		case c.wake <- struct{}{}:
		default:
		}
	}
	return Pending[R]{command.Method, r}
}

// Done is closed when Result is ready.
func (p Pending[R]) Done() <-chan struct{} { return p.reply.done }

// Result waits for the reply. Select on Done first to bound the wait.
func (p Pending[R]) Result() (R, error) {
	<-p.reply.done
	var result R
	err := p.reply.err
	if err == nil {
		err = jsonv2.Unmarshal(p.reply.result, &result, chromedp.DefaultUnmarshalOptions)
	}
	if err != nil && !errors.Is(err, ErrClosed) {
		err = fmt.Errorf("%s: %w", p.method, err)
	}
	return result, err
}
