package testprovider

import (
	"net/http"
	"strings"
)

// messages speaks Anthropic's Messages API, as a model that always thinks and does not show its thoughts.
func (s *Server) messages(w http.ResponseWriter, request object) error {
	p, err := s.readMessages(request)
	if err != nil {
		return err
	}
	use, err := s.cache.use(s.provider, request, p)
	if err != nil {
		return err
	}
	r, err := s.script.next(p)
	if err != nil {
		return err
	}
	s.thoughts[r.id] = bindingAfter(p)
	streamMessage(w, request, r, s.ledger.bill(p, use, r))
	return nil
}

func (s *Server) readMessages(request object) (prompt, error) {
	const read = anthropicReader
	if request["max_tokens"] == nil {
		return nil, refusal("max_tokens: Field required")
	}
	p := append(read.tools(request), read.message("system", request.list("system"))...)
	for m, message := range request.list("messages") {
		role, parts := message.text("role"), message.list("content")
		if len(parts) == 0 {
			return nil, refusef("messages.%d: all messages must have non-empty content except for the optional final assistant message", m)
		}
		for n, part := range parts {
			switch part.text("type") {
			case "thinking":
				if err := s.checkThought(part, p); err != nil {
					return nil, refusef("messages.%d.content.%d: %v", m, n, err)
				}
				p = append(p, read.block(thinkingBlock, role, "", part.text("signature"), nil))
			case "tool_use":
				p = append(p, read.block(callBlock, role, part.text("id"), part.text("name")+encode(part["input"]), part))
			case "tool_result":
				p = append(p, read.result(part.text("tool_use_id"), part, "content"))
			default:
				p = append(p, read.part(role, part))
			}
		}
	}
	for _, b := range p {
		if b.kind == textBlock && strings.TrimSpace(b.text) == "" {
			return nil, refusal("messages: text content blocks must be non-empty")
		}
	}
	if id, found := p.unpaired(); found {
		return nil, refusef("messages: `tool_use` ids were found without `tool_result` blocks immediately after: %s", id)
	}
	if len(p) == 0 || p[len(p)-1].role == "assistant" {
		return nil, refusal("The conversation must end with a user message.")
	}
	return p, nil
}

func streamMessage(w http.ResponseWriter, request object, r reply, billed Ledger) {
	usage := object{"input_tokens": billed.uncached(), "cache_read_input_tokens": billed.Read, "cache_creation_input_tokens": billed.Written, "output_tokens": 1}
	send(w, object{"type": "message_start", "message": object{"id": "msg_" + r.id, "type": "message", "role": "assistant", "model": request["model"], "content": []object{}, "usage": usage}})
	send(w, object{"type": "ping"})
	content := func(index int, start object, kind, field string, pieces ...string) {
		send(w, object{"type": "content_block_start", "index": index, "content_block": start})
		for _, piece := range pieces {
			send(w, object{"type": "content_block_delta", "index": index, "delta": object{"type": kind, field: piece}})
		}
		send(w, object{"type": "content_block_stop", "index": index})
	}
	content(0, object{"type": "thinking", "thinking": "", "signature": ""}, "signature_delta", "signature", r.id)
	stop := "end_turn"
	if r.tool == "" {
		content(1, object{"type": "text", "text": ""}, "text_delta", "text", r.pieces()...)
	} else {
		stop = "tool_use"
		content(1, object{"type": "tool_use", "id": "toolu_" + r.id, "name": r.tool, "input": object{}}, "input_json_delta", "partial_json", r.pieces()...)
	}
	// These counts are totals, so a client that adds them to the first counts twice.
	usage["output_tokens"], usage["output_tokens_details"] = billed.Output, object{"thinking_tokens": billed.Thinking}
	send(w, object{"type": "message_delta", "delta": object{"stop_reason": stop}, "usage": usage})
	send(w, object{"type": "message_stop"})
}
