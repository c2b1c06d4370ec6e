package store

import "context"

// Caller is who asks. Each method finds only what belongs to the caller in its context. A context without one is the service's own.
type Caller struct {
	// Team is "" for the operator, who has WEBAGENT_TOKEN and sees all.
	Team string
	// Name stands for the caller in the record of actions.
	Name string
}

type callerKey struct{}

// As returns a context in which the store serves a caller.
func As(ctx context.Context, c Caller) context.Context { return context.WithValue(ctx, callerKey{}, c) }

// CallerOf returns what As was given.
func CallerOf(ctx context.Context) Caller {
	c, _ := ctx.Value(callerKey{}).(Caller)
	return c
}

// ofCaller is the condition on a table with the column team.
func ofCaller(ctx context.Context, args *arguments) string {
	if team := CallerOf(ctx).Team; team != "" {
		return "team = " + args.add(team)
	}
	return "TRUE"
}

// byID is the condition for one of the caller's rows, with its arguments.
func byID(ctx context.Context, id string) (string, []any) {
	args := arguments{plain(id)}
	condition := " id = $1 AND " + ofCaller(ctx, &args)
	return condition, args
}
