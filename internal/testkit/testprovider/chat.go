package testprovider

import (
	"fmt"
	"net/http"
	"strings"
)

// chat speaks Chat Completions, with each provider's additions.
func (s *Server) chat(w http.ResponseWriter, request object) error {
	p, err := s.readChat(request)
	if err != nil {
		return err
	}
	var use cacheUse
	// Anthropic's compatible layer ignores breakpoints, and caches nothing.
	if s.provider != Anthropic {
		if use, err = s.cache.use(s.provider, request, p); err != nil {
			return err
		}
	}
	r, err := s.script.next(p)
	if err != nil {
		return err
	}
	s.streamChat(w, request, r, s.ledger.bill(p, use, r))
	return nil
}

func (s *Server) readChat(request object) (prompt, error) {
	if s.provider == Gemini {
		for _, field := range []string{"seed", "prompt_cache_key", "prompt_cache_options"} {
			if request[field] != nil {
				return nil, refusef("Invalid JSON payload received. Unknown name %q: Cannot find field.", field)
			}
		}
	}
	read := openAIReader
	if s.provider == OpenRouter {
		read = anthropicReader
	}
	p, unsigned := read.tools(request), false
	for _, message := range request.list("messages") {
		role := strings.Replace(message.text("role"), "developer", "system", 1)
		if role == "tool" {
			p = append(p, read.result(message.text("tool_call_id"), message, "content"))
			continue
		}
		calls := message.list("tool_calls")
		thought := message["reasoning_details"]
		if len(calls) > 0 && s.provider == Gemini {
			thought = calls[0].child("extra_content").child("google")["thought_signature"]
		}
		if thought != nil {
			p = append(p, read.block(thinkingBlock, role, "", encode(thought), nil))
		}
		// Gemini checks only the calls since the last user message.
		unsigned = role != "user" && (unsigned || len(calls) > 0 && thought == nil)
		p = append(p, read.message(role, message.list("content"))...)
		for _, call := range calls {
			function := call.child("function")
			p = append(p, read.block(callBlock, role, call.text("id"), function.text("name")+function.text("arguments"), nil))
		}
	}
	if unsigned && s.provider == Gemini {
		return nil, refusal("Function call is missing a thought_signature in functionCall parts.")
	}
	if id, found := p.unpaired(); found {
		return nil, refusef("An assistant message with 'tool_calls' must be followed by tool messages responding to each 'tool_call_id': %s", id)
	}
	return p, nil
}

func (s *Server) streamChat(w http.ResponseWriter, request object, r reply, billed Ledger) {
	chunk := func(choices []object, usage any) {
		send(w, object{"id": "chatcmpl-" + r.id, "object": "chat.completion.chunk", "model": request["model"], "choices": choices, "usage": usage})
	}
	delta := func(delta object, finish any) {
		chunk([]object{{"index": 0, "delta": delta, "finish_reason": finish}}, nil)
	}
	delta(object{"role": "assistant"}, nil)
	if s.provider == OpenRouter {
		delta(object{"reasoning_details": []object{{"type": "reasoning.text", "index": 0, "format": "anthropic-claude-v1", "text": "", "signature": r.id}}}, nil)
	}
	call := object{"index": 0, "id": "call_" + r.id, "type": "function", "function": object{"name": r.tool, "arguments": ""}}
	switch {
	case r.tool == "":
		delta(object{"content": r.content}, "stop")
	case s.provider == Gemini:
		call["function"] = object{"name": r.tool, "arguments": r.content}
		call["extra_content"] = object{"google": object{"thought_signature": r.id}}
		delta(object{"tool_calls": []object{call}}, "stop")
	default:
		delta(object{"tool_calls": []object{call}}, nil)
		for _, piece := range r.pieces() {
			delta(object{"tool_calls": []object{{"index": 0, "function": object{"arguments": piece}}}}, nil)
		}
		delta(object{}, "tool_calls")
	}
	if request.child("stream_options")["include_usage"] == true || s.provider == OpenRouter {
		chunk([]object{}, s.chatUsage(billed))
	}
	fmt.Fprint(w, "data: [DONE]\n\n")
}

func (s *Server) chatUsage(billed Ledger) object {
	usage := object{"prompt_tokens": billed.Input, "completion_tokens": billed.Output, "total_tokens": billed.Input + billed.Output}
	switch s.provider {
	case Anthropic:
	case Gemini:
		usage["prompt_tokens_details"] = object{"cached_tokens": billed.Read}
		usage["completion_tokens"] = billed.Output - billed.Thinking
	default:
		usage["prompt_tokens_details"] = object{"cached_tokens": billed.Read, "cache_write_tokens": billed.Written}
		usage["completion_tokens_details"] = object{"reasoning_tokens": billed.Thinking}
	}
	return usage
}
