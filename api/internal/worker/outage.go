package worker

import (
	"context"
	"errors"
	"sync"
	"time"

	"webagent/model"
)

const (
	probeLimit = 10 * time.Second
	// longestOutage is how long a run is put back in the queue for, in case it is the run itself that the server cannot take.
	longestOutage = 24 * time.Hour
)

// outage knows whether the model server is down, from probes that cost nothing and from how runs fare.
// Neither is sure: a server may list its models and answer no request, or the other way round. So now and then a run is let through to find out.
type outage struct {
	// pause is the time between those runs.
	pause time.Duration

	mu sync.Mutex
	// unreachable is what the latest probe found, and probeWorks says that one has ever got through.
	probed, unreachable, probeWorks bool
	// failed is when a run last gave up on the server, and replied is when one last had a reply.
	failed, replied, tried time.Time
	changed                chan struct{}
}

func (o *outage) update(change func()) {
	o.mu.Lock()
	defer o.mu.Unlock()
	change()
	close(o.changed)
	o.changed = make(chan struct{})
}

// isDown runs under mu. A failure with nothing after it is forgotten, or the service would never be sent another run.
func (o *outage) isDown() bool {
	misleadingProbe := !o.probeWorks && o.replied.After(o.failed)
	return (o.unreachable && !misleadingProbe) || (o.failed.After(o.replied) && time.Since(o.failed) < 4*o.pause)
}

func (o *outage) down() bool {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.isDown()
}

func (o *outage) noteReply() { o.update(func() { o.replied = time.Now() }) }

// await returns when a task may start, or false when ctx ends first.
func (o *outage) await(ctx context.Context) bool {
	for ctx.Err() == nil {
		o.mu.Lock()
		down, changed := o.isDown(), o.changed
		// A probe that fails is seldom wrong, and each try opens a run's start page.
		may := o.probed && (!down || time.Since(o.tried) > map[bool]time.Duration{false: o.pause, true: 20 * o.pause}[o.unreachable])
		if may && down {
			o.tried = time.Now()
		}
		o.mu.Unlock()
		if may {
			return true
		}
		select {
		case <-changed:
		case <-time.After(o.pause / 10):
		case <-ctx.Done():
		}
	}
	return false
}

// probeModel asks only a model that can be asked for nothing. The fallback counts too.
func (w *Worker) probeModel(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, probeLimit)
	defer cancel()
	probe := func(m model.Model) error {
		if server, ok := m.(interface{ Ping(context.Context) error }); ok {
			return server.Ping(ctx)
		}
		return nil
	}
	err, o := probe(w.Model), w.outage
	if err != nil && w.Fallback != nil {
		err = probe(w.Fallback)
	}
	if errors.Is(ctx.Err(), context.Canceled) {
		return
	}
	o.update(func() {
		if err != nil && !o.unreachable {
			o.tried = time.Now()
			w.Log.Warn("the model server is down, so tasks stay queued", "error", err)
		} else if err == nil && o.unreachable {
			o.failed = time.Time{}
			w.Log.Info("the model server is back")
		}
		o.probed, o.unreachable, o.probeWorks = true, err != nil, o.probeWorks || err == nil
	})
}

// metOutage reports whether an attempt has ended because the model server is down, and takes note of that.
func (a *attempt) metOutage() bool {
	if a.ending.Result == nil {
		return false
	}
	failure, ok := errors.AsType[*model.Error](a.ending.Result.Err)
	if !ok || !failure.IsOutage() {
		return false
	}
	// If others have had replies since it asked, or since it was last put back, the fault lies with this run.
	o := a.outage
	o.mu.Lock()
	down, alone := o.isDown(), o.replied.After(a.lastAsked) || (a.Postponed > 0 && o.replied.After(o.failed))
	o.mu.Unlock()
	if !a.usesWorkersModel() {
		return down
	}
	if !alone {
		a.outage.update(func() { a.outage.failed, a.outage.tried = time.Now(), time.Now() })
	}
	return !alone || a.Postponed < 2
}

// usesWorkersModel is false for a run whose own choice of model may be what fails, which must not hold up the runs of others.
func (a *attempt) usesWorkersModel() bool {
	o := a.Request.Common()
	return o.Model == "" && o.FallbackModel == "" && o.RescueModel == "" && o.Guided == nil
}

// postponement is longer than the time between tries, so that another run gets the next.
func (a *attempt) postponement() time.Duration {
	return min(2*a.outage.pause<<min(a.Postponed, 10), 20*a.outage.pause)
}

// trouble says why the worker cannot carry out runs, to anyone who asks.
func (w *Worker) trouble() string {
	if w.outage.down() {
		return "the model server is down"
	} else if w.chromeFails.Load() {
		return "Chrome does not start"
	} else if w.resting.Load() > 0 {
		return "the model server has rejected several runs in a row"
	}
	return ""
}

// pullFlows lets flows past the tasks that wait for the model, since most need none.
func (w *Worker) pullFlows(ctx context.Context) error {
	if !w.outage.down() || w.taking.Err() != nil {
		return nil
	}
	return w.Store.PullFlows(ctx, w.id, w.Concurrency)
}
