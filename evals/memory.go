package evals

import (
	"context"
	"errors"
	"path/filepath"

	"webagent/agent"
	"webagent/internal/safety/hosts"
)

// openMemory gives a variant a site memory of its own, in the results' folder. It grows from episode to episode.
func (r *runner) openMemory(ctx context.Context, s *episodePage, v Variant) (_ *agent.Memory, done func() error, _ error) {
	if r.OpenLessons == nil {
		return nil, nil, errors.New("a variant with a memory needs Options.OpenLessons")
	}
	lessons, closeLessons, err := r.OpenLessons(ctx, filepath.Join(r.folder, "memory", v.Name+".db"))
	if err != nil {
		return nil, nil, err
	}
	var failure error
	memory := &agent.Memory{Store: lessons, Failed: func(err error) { failure = err }}
	if site := s.task.Site; site.URL == "" {
		memory.Aliases = map[string]string{hosts.Exact(s.site.base.String()): site.alias()}
	}
	return memory, func() error {
		memory.Wait()
		closeLessons()
		return failure
	}, nil
}
