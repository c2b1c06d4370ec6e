package evals

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"webagent/browser"
	"webagent/model"
)

// scene is a page that is ready for one episode.
type scene struct {
	task  *Task
	seed  int64
	stage *stage
	page  *browser.Page
	// text is what the agent is asked.
	text      string
	judge     model.Model
	downloads string
}

func (r *runner) setScene(ctx context.Context, task *Task, seed int64, st *stage, options browser.PageOptions) (_ *scene, err error) {
	s := &scene{task: task, seed: seed, stage: st, text: withSeed(task.Text, seed)}
	defer func() {
		if err != nil {
			s.close()
		}
	}()
	if err := st.reset(ctx, seed); err != nil {
		return nil, err
	}
	chrome, err := r.Browser(ctx)
	if err != nil {
		return nil, err
	}
	if s.downloads, err = os.MkdirTemp("", "webagent-eval-"); err != nil {
		return nil, err
	}
	// A site that is served here is all that an episode needs, whatever its pages or the model may try.
	if options.Downloads, options.Journal = s.downloads, len(task.Expect) > 0; task.Site.URL == "" && options.Allow == nil {
		options.Allow = []string{st.base.Host}
	}
	if s.page, err = chrome.NewPage(ctx, options); err != nil {
		return nil, err
	}
	return s, s.begin(ctx)
}

func (s *scene) begin(ctx context.Context) error {
	start, err := s.stage.address(withSeed(s.task.Path, s.seed))
	if err != nil {
		return s.task.At.Errorf("%v", err)
	}
	if _, err := s.page.Navigate(ctx, start); err != nil {
		return fmt.Errorf("the start page did not open: %w", err)
	}
	if err := s.follow(ctx, s.task.Setup); err != nil {
		return fmt.Errorf("the setup failed: %w", err)
	}
	for deadline := time.Now().Add(10 * time.Second); s.stage.episode != nil && s.text == ""; {
		if s.text = s.stage.episode.State().Task; s.text != "" {
			break
		} else if time.Now().After(deadline) {
			return errors.New("the page did not begin an episode")
		}
		if _, err := s.page.Wait(ctx, 50*time.Millisecond, ""); err != nil {
			return err
		}
	}
	return nil
}

// isOver reports whether the page has ended the episode by itself.
func (s *scene) isOver() bool { return s.stage.episode != nil && s.stage.episode.State().Done }

func (s *scene) close() {
	if s.page != nil {
		s.page.Close()
	}
	_ = os.RemoveAll(s.downloads)
}
