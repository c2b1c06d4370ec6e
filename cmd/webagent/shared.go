package main

import (
	"context"
	"sync"

	"webagent/browser"
	"webagent/model"
)

// sharedResources are the browser and the models of many runs. Each is started when it is first needed.
type sharedResources struct {
	model  *modelFlags
	launch browser.Options

	browserMu sync.Mutex
	chrome    *browser.Browser

	modelMu        sync.Mutex
	main, fallback model.Model
	rescue         model.Model
	closing        closers
}

// browser replaces one that has died.
func (s *sharedResources) browser(ctx context.Context) (_ *browser.Browser, err error) {
	s.browserMu.Lock()
	defer s.browserMu.Unlock()
	if s.chrome != nil {
		select {
		case <-s.chrome.Closed():
			s.chrome.Close()
		default:
			return s.chrome, nil
		}
	}
	s.chrome, err = browser.Launch(ctx, s.launch)
	return s.chrome, err
}

// models tries again after a start that failed or was cancelled.
func (s *sharedResources) models(ctx context.Context) (main, fallback model.Model, err error) {
	s.modelMu.Lock()
	defer s.modelMu.Unlock()
	if s.main != nil {
		return s.main, s.fallback, nil
	}
	main, fallback, err = s.model.openBoth(ctx, &s.closing)
	if err != nil {
		s.closing.close() // The main model may have started, and only its fallback failed.
		return nil, nil, err
	}
	s.main, s.fallback = main, fallback
	return main, fallback, nil
}

func (s *sharedResources) rescuer(ctx context.Context) (_ model.Model, err error) {
	s.modelMu.Lock()
	defer s.modelMu.Unlock()
	if s.rescue == nil {
		s.rescue, err = s.model.openRescue(ctx, &s.closing)
	}
	return s.rescue, err
}

func (s *sharedResources) close() {
	s.closing.close()
	if s.chrome != nil {
		s.chrome.Close()
	}
}
