package api

import (
	"context"
	"errors"
	"log/slog"
	"time"

	"webagent/api/internal/request"
	"webagent/api/internal/store"
)

// The parts of a service that teams share.
type (
	// Rules bind all the runs of a team.
	Rules = request.Rules
	// Team is a name with its Rules.
	Team = store.Team
	// Token describes a team's token, without the token itself.
	Token = store.Token
	// DailyUsage is what a team's runs have used on one day.
	DailyUsage = store.DailyUsage
)

// Admin changes a database's teams, tokens and key. A running service sees each change at once.
type Admin struct {
	db     *store.Store
	caller store.Caller
}

// OpenAdmin opens a database. actor stands for the user in the record of actions.
func OpenAdmin(ctx context.Context, database Database, actor string) (*Admin, error) {
	db, err := database.open(ctx, 0, slog.New(slog.DiscardHandler))
	if err != nil {
		return nil, err
	}
	return &Admin{db, store.Caller{Name: actor}}, nil
}

// IsMistake reports whether an error of Admin's lies in what was asked, and not with the database.
func IsMistake(err error) bool {
	_, is := errors.AsType[store.Conflict](err)
	return is
}

// CreateToken makes a token, and its team if that is new. change is applied to the team's rules first. The secret cannot be had again.
func (a *Admin) CreateToken(ctx context.Context, team, name string, change func(*Rules)) (secret string, t Token, err error) {
	if team, err = store.TeamName(team); err != nil {
		return "", t, err
	}
	return a.db.NewToken(store.As(ctx, a.caller), team, name, change)
}

// Tokens lists them all, oldest first.
func (a *Admin) Tokens(ctx context.Context) ([]Token, error) { return a.db.Tokens(ctx) }

// Revoke takes a token's id, or the token itself.
func (a *Admin) Revoke(ctx context.Context, which string) (Token, error) {
	return a.db.Revoke(store.As(ctx, a.caller), which)
}

// Teams lists them by name.
func (a *Admin) Teams(ctx context.Context) ([]Team, error) { return a.db.Teams(ctx) }

// ChangeRules changes those of a team that exists. They hold for each run that starts from then on.
func (a *Admin) ChangeRules(ctx context.Context, team string, change func(*Rules)) (_ Team, err error) {
	if team, err = store.TeamName(team); err != nil {
		return Team{}, err
	}
	return a.db.ChangeTeam(store.As(ctx, a.caller), team, change)
}

// Usage lists the days from one to another, both included, by UTC.
func (a *Admin) Usage(ctx context.Context, from, to time.Time) ([]DailyUsage, error) {
	return a.db.Usage(ctx, from, to)
}

// RotateKey encrypts all that is secret with a new key, and says how many values there were. No worker may be running. Only Close may follow it.
func (a *Admin) RotateKey(ctx context.Context, key string) (int, error) {
	return a.db.Rotate(store.As(ctx, a.caller), key)
}

// Close closes the database.
func (a *Admin) Close() { a.db.Close() }
