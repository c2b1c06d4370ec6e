package testprovider

// A binding is what came before a thinking block when Claude wrote it.
// See platform.claude.com/docs/en/build-with-claude/preserved-thinking/prefix-checks.
type binding struct {
	prefix digest // Without thinking blocks, since the earliest ones may be left out.
	after  string // The signature of the thinking block before it.
}

func bindingAfter(p prompt) (bound binding) {
	said := prompt{{}}
	for _, b := range p {
		if b.kind == thinkingBlock {
			bound.after = b.text
		} else {
			said = append(said, b)
		}
	}
	bound.prefix = said.digests()[len(said)-1]
	return bound
}

// checkThought judges a thinking block that has come back behind p.
func (s *Server) checkThought(thought object, p prompt) error {
	then, signed := s.thoughts[thought.text("signature")]
	now := bindingAfter(p)
	switch {
	case thought["thinking"] == nil:
		return refusal("thinking.thinking: Field required")
	case thought["cache_control"] != nil:
		return refusal("thinking.cache_control: Extra inputs are not permitted")
	case !signed || thought["thinking"] != "":
		return refusal("Invalid `signature` in `thinking` block")
	case now.prefix != then.prefix || now.after != "" && now.after != then.after:
		return refusal("Invalid `signature` in `thinking` block. The block is bound to a different conversation. " +
			"Remove the block, or set `thinking.block_binding.prefix_mismatch_behavior` to \"drop_block\".")
	}
	return nil
}
