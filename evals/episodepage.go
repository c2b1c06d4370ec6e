package evals

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"webagent/agent"

	"webagent/browser"
	"webagent/model"
)

// episodePage is a page that is ready for one episode.
type episodePage struct {
	task *suiteTask
	seed int64
	site *runningSite
	page *browser.Page
	// text is what the agent is asked.
	text      string
	judge     model.Model
	downloads string
}

func (r *runner) openEpisodePage(ctx context.Context, task *suiteTask, seed int64, running *runningSite, options agent.Options) (_ *episodePage, err error) {
	s := &episodePage{task: task, seed: seed, site: running, text: withSeed(task.Text, seed)}
	defer func() {
		if err != nil {
			s.close()
		}
	}()
	if err := running.reset(ctx, seed, task.moment()); err != nil {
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
	if task.Site.URL == "" && options.Allow == nil {
		options.Allow = []string{running.base.Host}
	}
	s.page, err = options.OpenPage(ctx, chrome, func(page *browser.PageOptions) {
		page.Downloads, page.Journal = s.downloads, page.Journal || len(task.Expect) > 0
		page.Files = task.filePaths()
		page.Clock, page.TimeZone = task.moment(), cmp.Or(task.zone(), page.TimeZone)
	})
	if err != nil {
		return nil, err
	}
	return s, s.begin(ctx)
}

func (s *episodePage) begin(ctx context.Context) error {
	start, err := s.site.address(withSeed(s.task.Path, s.seed))
	if err != nil {
		return s.task.At.Errorf("%v", err)
	}
	if _, err := s.page.Navigate(ctx, start); err != nil {
		return fmt.Errorf("the start page did not open: %w", err)
	}
	if err := s.follow(ctx, s.task.Setup); err != nil {
		return fmt.Errorf("the setup failed: %w", err)
	}
	for deadline := time.Now().Add(10 * time.Second); s.site.episode != nil && s.text == ""; {
		s.text = s.site.episode.State().Task
		if s.text != "" {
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
func (s *episodePage) isOver() bool { return s.site.episode != nil && s.site.episode.State().Done }

func (s *episodePage) close() {
	if s.page != nil {
		s.page.Close()
	}
	s.site.stopServer()
	_ = os.RemoveAll(s.downloads)
}
