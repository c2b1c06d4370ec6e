package testprovider

import (
	"maps"
	"net/http"
	"strings"
)

// responses speaks OpenAI's Responses API, and stores nothing.
func (s *Server) responses(w http.ResponseWriter, request object) error {
	p, err := readResponses(request)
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
	streamResponse(w, request, r, s.ledger.bill(p, use, r))
	return nil
}

func readResponses(request object) (prompt, error) {
	const read = openAIReader
	p := append(read.tools(request), read.message("system", request.list("instructions"))...)
	for _, item := range request.list("input") {
		switch item.text("type") {
		case "reasoning":
			if item.text("encrypted_content") == "" {
				return nil, refusef("Item with id '%s' not found. Items are not persisted when `store` is set to false.", item.text("id"))
			}
			p = append(p, read.block(thinkingBlock, "assistant", "", item.text("encrypted_content"), nil))
		case "function_call":
			p = append(p, read.block(callBlock, "assistant", item.text("call_id"), item.text("name")+item.text("arguments"), nil))
		case "function_call_output":
			p = append(p, read.result(item.text("call_id"), item, "output"))
		default:
			p = append(p, read.message(strings.Replace(item.text("role"), "developer", "system", 1), item.list("content"))...)
		}
	}
	if id, found := p.unpaired(); found {
		return nil, refusef("No tool output found for function call %s.", id)
	}
	return p, nil
}

func streamResponse(w http.ResponseWriter, request object, r reply, billed Ledger) {
	sequence := 0
	event := func(kind string, fields object) {
		fields["type"], fields["sequence_number"] = "response."+kind, sequence
		sequence++
		send(w, fields)
	}
	response := object{"id": "resp_" + r.id, "object": "response", "model": request["model"], "status": "in_progress", "output": []object{}}
	event("created", object{"response": response})

	reasoning := object{"type": "reasoning", "id": "rs_" + r.id, "summary": []object{}, "encrypted_content": r.id}
	event("output_item.added", object{"output_index": 0, "item": reasoning})
	event("output_item.done", object{"output_index": 0, "item": reasoning})

	item, deltas := object{"type": "function_call", "id": "fc_" + r.id, "call_id": "call_" + r.id, "name": r.tool, "arguments": ""}, "function_call_arguments.delta"
	whole := object{"arguments": r.content}
	if r.tool == "" {
		item, deltas = object{"type": "message", "id": "msg_" + r.id, "role": "assistant", "content": []object{}}, "output_text.delta"
		whole = object{"content": []object{{"type": "output_text", "text": r.content, "annotations": []object{}}}}
	}
	item["status"], whole["status"] = "in_progress", "completed"
	event("output_item.added", object{"output_index": 1, "item": item})
	for _, piece := range r.pieces() {
		event(deltas, object{"output_index": 1, "item_id": item["id"], "delta": piece})
	}
	maps.Copy(item, whole)
	event("output_item.done", object{"output_index": 1, "item": item})

	response["status"], response["output"] = "completed", []object{reasoning, item}
	response["usage"] = object{
		"input_tokens": billed.Input, "input_tokens_details": object{"cached_tokens": billed.Read, "cache_write_tokens": billed.Written},
		"output_tokens": billed.Output, "output_tokens_details": object{"reasoning_tokens": billed.Thinking},
		"total_tokens": billed.Input + billed.Output,
	}
	event("completed", object{"response": response})
}
