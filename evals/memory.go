package evals

import (
	"cmp"
	"context"
	"log/slog"
	"path/filepath"
	"strings"

	"webagent/agent/internal/assist"
	"webagent/api/internal/store"
	"webagent/internal/safety/hosts"
)

// openMemory gives a variant a site memory of its own, in the results' folder. It grows from episode to episode.
func (s *scene) openMemory(ctx context.Context, folder string, v Variant) (_ *assist.Memory, done func() error, _ error) {
	db, err := store.Open(ctx, store.Options{
		Address: filepath.Join(folder, "memory", v.Name+".db"), KeyFile: filepath.Join(folder, "memory", "key"), Log: slog.New(slog.DiscardHandler),
	})
	if err != nil {
		return nil, nil, err
	}
	var failure error
	memory := &assist.Memory{Shelf: db, Failed: func(err error) { failure = err }}
	if site := s.task.Site; site.URL == "" {
		memory.Aliases = map[string]string{hosts.Exact(s.stage.base.String()): strings.ToLower(cmp.Or(site.Builtin, site.Folder, "miniwob"))}
	}
	return memory, func() error {
		memory.Wait()
		db.Close()
		return failure
	}, nil
}
