package store

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"database/sql"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"time"

	"webagent/api/internal/request"
)

// Team is a group of callers that share their runs, and the rules for those.
type Team struct {
	Name string `json:"name" doc:"Empty for WEBAGENT_TOKEN."`
	request.Rules
}

// Token describes one. The token itself is never stored.
type Token struct {
	ID        string    `json:"id"`
	Team      string    `json:"team"`
	Name      string    `json:"name,omitempty"`
	CreatedAt time.Time `json:"created_at"`
	RevokedAt time.Time `json:"revoked_at,omitzero"`
}

var (
	teamName  = regexp.MustCompile(`^[\pL\pN][\pL\pN_.-]{0,62}$`)
	tokenName = regexp.MustCompile(`^[^\pC]{0,100}$`)
)

// TeamName returns a name as it is stored.
func TeamName(typed string) (string, error) {
	name := strings.ToLower(strings.TrimSpace(typed))
	if !teamName.MatchString(name) {
		return "", Conflict("a team's name has up to 63 letters, digits, dots, dashes and underscores, as in billing or qa-mobile")
	}
	return name, nil
}

func scanTeam(rows *sql.Rows) (t Team, err error) {
	var rules []byte
	if err = rows.Scan(&t.Name, &rules); err == nil {
		err = json.Unmarshal(rules, &t.Rules)
	}
	return t, err
}

// Teams lists those that the caller may see, by name.
func (s *Store) Teams(ctx context.Context) ([]Team, error) {
	return collect(ctx, s.reader, scanTeam, "SELECT name, rules FROM teams WHERE name <> '' AND (name = $1 OR $1 = '') ORDER BY name", CallerOf(ctx).Team)
}

// lockTeam comes after any lock on a session or a run.
func (s *Store) lockTeam(ctx context.Context, tx *transaction, name string) (Team, error) {
	return first(ctx, tx, scanTeam, "SELECT name, rules FROM teams WHERE name = $1"+s.forUpdate, name)
}

// ChangeTeam changes the rules of one that exists.
func (s *Store) ChangeTeam(ctx context.Context, name string, change func(*request.Rules)) (t Team, err error) {
	err = s.transact(ctx, func(tx *transaction) (err error) {
		t, err = s.changeTeam(ctx, tx, name, change)
		return err
	})
	return t, err
}

func (s *Store) changeTeam(ctx context.Context, tx *transaction, name string, change func(*request.Rules)) (Team, error) {
	t, err := s.lockTeam(ctx, tx, name)
	if errors.Is(err, ErrNotFound) {
		return t, Conflict(fmt.Sprintf("there is no team %s: its first token makes one", name))
	} else if err != nil {
		return t, err
	}
	before, _ := json.Marshal(t.Rules)
	change(&t.Rules)
	if err := t.Validate(); err != nil {
		return t, Conflict(err.Error())
	}
	rules, _ := json.Marshal(t.Rules)
	if string(rules) == string(before) {
		return t, nil
	}
	if _, err := tx.ExecContext(ctx, "UPDATE teams SET rules = $2 WHERE name = $1", name, string(rules)); err != nil {
		return t, err
	}
	return t, s.audit(ctx, tx, name, RulesChanged, name, string(rules))
}

// hashOf needs neither a key nor slowness, since a token is 130 random bits.
func hashOf(token string) string {
	sum := sha256.Sum256([]byte(token))
	return hex.EncodeToString(sum[:])
}

const tokenColumns = "id, team, name, created_at, revoked_at"

func scanToken(rows *sql.Rows) (t Token, err error) {
	var created int64
	var revoked sql.NullInt64
	err = rows.Scan(&t.ID, &t.Team, &t.Name, &created, &revoked)
	t.CreatedAt = timeOf(created)
	if revoked.Valid {
		t.RevokedAt = timeOf(revoked.Int64)
	}
	return t, err
}

// NewToken makes a token, and its team if that is new. It changes the team's rules in the same breath, so that the token is never unbound.
func (s *Store) NewToken(ctx context.Context, team, name string, change func(*request.Rules)) (secret string, t Token, err error) {
	if !tokenName.MatchString(name) || validText([]byte(name)) != name {
		return "", t, Conflict("a token's name is one line of up to 100 characters")
	}
	secret = "wat_" + strings.ToLower(rand.Text())
	err = s.transact(ctx, func(tx *transaction) error {
		_, err := tx.ExecContext(ctx, "INSERT INTO teams (name, rules) VALUES ($1, '{}') ON CONFLICT (name) DO NOTHING", team)
		if err == nil {
			_, err = s.changeTeam(ctx, tx, team, change)
		}
		if err == nil {
			t, err = first(ctx, tx, scanToken, "INSERT INTO tokens (id, hash, team, name, created_at) VALUES ($1, $2, $3, $4, "+s.now+") RETURNING "+tokenColumns, newID("tok"), hashOf(secret), team, name)
		}
		if err != nil {
			return err
		}
		return s.audit(ctx, tx, team, TokenCreated, t.ID, name)
	})
	return secret, t, err
}

// Tokens lists them, oldest first.
func (s *Store) Tokens(ctx context.Context) ([]Token, error) {
	var args arguments
	query := "SELECT " + tokenColumns + " FROM tokens WHERE " + ofCaller(ctx, &args) + " ORDER BY seq"
	return collect(ctx, s.reader, scanToken, query, args...)
}

// Revoke takes a token's id, or the token itself. Its team's runs go on.
func (s *Store) Revoke(ctx context.Context, which string) (t Token, err error) {
	err = s.transact(ctx, func(tx *transaction) (err error) {
		t, err = first(ctx, tx, scanToken, "SELECT "+tokenColumns+" FROM tokens WHERE id = $1 OR hash = $2"+s.forUpdate, plain(which), hashOf(which))
		if errors.Is(err, ErrNotFound) {
			return Conflict("no token has this id: webagent token list shows them")
		} else if err != nil || !t.RevokedAt.IsZero() {
			return err
		}
		t.RevokedAt = now()
		if _, err := tx.ExecContext(ctx, "UPDATE tokens SET revoked_at = $2 WHERE id = $1", t.ID, t.RevokedAt.UnixMilli()); err != nil {
			return err
		}
		return s.audit(ctx, tx, t.Team, TokenRevoked, t.ID, t.Name)
	})
	return t, err
}

// Bearer returns who has a token, or ErrNotFound.
func (s *Store) Bearer(ctx context.Context, token string) (Caller, error) {
	t, err := first(ctx, s.reader, scanToken, "SELECT "+tokenColumns+" FROM tokens WHERE hash = $1 AND revoked_at IS NULL", hashOf(token))
	return Caller{Team: t.Team, Name: strings.TrimSpace(t.ID + " " + t.Name)}, err
}

// HasTeams reports whether a token has ever been made.
func (s *Store) HasTeams(ctx context.Context) (bool, error) {
	return first(ctx, s.reader, column[bool], "SELECT EXISTS (SELECT 1 FROM tokens)")
}
