package store

import (
	"context"
	"encoding/base64"
	"slices"
	"strings"
	"sync"
)

const (
	// relayPieceBytes leaves room for a topic in PostgreSQL's 8,000 bytes to a notification.
	relayPieceBytes = 7800
	relayBacklog    = 32

	relayPrefix                    = "relay "
	firstPiece, nextPiece, noPiece = "first", "next", "end"
)

// relay carries messages between processes without storing them. One that nobody listens for is lost.
type relay struct {
	mu        sync.Mutex
	listeners map[string]*relayListener
}

type relayListener struct {
	messages chan string
	// pieces are those of the message that is arriving. PostgreSQL does not mix the notifications of two transactions.
	pieces []string
}

// listen replaces any other listener of the topic.
func (r *relay) listen(topic string) (messages <-chan string, stop func()) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.listeners == nil {
		r.listeners = map[string]*relayListener{}
	}
	l := &relayListener{messages: make(chan string, relayBacklog)}
	r.listeners[topic] = l
	return l.messages, func() {
		r.mu.Lock()
		defer r.mu.Unlock()
		if r.listeners[topic] == l {
			delete(r.listeners, topic)
		}
	}
}

// take is given the notifications of a message in order.
func (r *relay) take(notifications ...string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, notification := range notifications {
		topic, rest, _ := strings.Cut(strings.TrimPrefix(notification, relayPrefix), " ")
		l := r.listeners[topic]
		if l == nil {
			continue
		}
		switch place, piece, _ := strings.Cut(rest, " "); place {
		case firstPiece:
			l.pieces = []string{piece}
		case nextPiece:
			l.pieces = append(l.pieces, piece)
		case noPiece:
			select {
			case l.messages <- strings.Join(l.pieces, ""):
			default:
			}
			l.pieces = nil
		}
	}
}

// tell encrypts what it sends, since a database may log its statements.
func (s *Store) tell(ctx context.Context, topic string, value any) error {
	sealed, err := s.box.seal(topic, value)
	if err != nil {
		return err
	}
	var notifications []string
	place := firstPiece
	for piece := range slices.Chunk(base64.StdEncoding.AppendEncode(nil, sealed), relayPieceBytes) {
		notifications, place = append(notifications, relayPrefix+topic+" "+place+" "+string(piece)), nextPiece
	}
	notifications = append(notifications, relayPrefix+topic+" "+noPiece)
	if s.broadcast == nil {
		s.signals.relay.take(notifications...)
		return nil
	}
	return s.broadcast(ctx, notifications)
}

func (s *Store) openTold(topic, message string, into any) error {
	sealed, err := base64.StdEncoding.DecodeString(message)
	if err != nil || len(sealed) == 0 {
		return ErrUnreadable
	}
	return s.box.open(topic, sealed, into)
}
