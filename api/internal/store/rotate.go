package store

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
)

// sealedColumns are all that there are, each with what tells its rows apart. The first of those is the owner that a value is bound to.
// Webhooks on their way are sealed inside River's jobs. They stay as they are, and an earlier key opens them.
var sealedColumns = []struct{ table, column, owner, number string }{
	{"sessions", "saved", "id", "seq"}, {"sessions", "secrets", "id", "seq"},
	{"requests", "body", "run_id", "0"}, {"requests", "webhook", "run_id", "0"}, {"messages", "body", "run_id", "id"},
}

// Rotate encrypts all that is secret with another key, in one transaction. The Store must not be used afterwards.
func (s *Store) Rotate(ctx context.Context, key string) (values int, err error) {
	next, err := newBox(key)
	if err != nil {
		return 0, Conflict("the new " + err.Error())
	} else if next.key == s.box.key {
		return 0, Conflict("the new key is the one in use: make another with openssl rand -base64 32")
	}
	err = s.transact(ctx, func(tx *transaction) error {
		if live, err := first(ctx, tx, column[int], "SELECT count(*) FROM workers WHERE lease_until >= "+s.now); err != nil {
			return err
		} else if live > 0 {
			return Conflict(fmt.Sprintf("workers are still using the old key (%d of them): stop every server and worker first", live))
		}
		for _, c := range sealedColumns {
			count, err := s.reseal(ctx, tx, next, c.table, c.column, c.owner, c.number)
			if err != nil {
				return err
			}
			values += count
		}
		for name, value := range map[string]any{keyCheck: true, earlierKeys: append(s.box.earlierKeys(), s.box.key)} {
			sealed, _ := next.seal(name, value)
			if err := setSetting(ctx, tx, name, sealed); err != nil {
				return err
			}
		}
		return s.audit(ctx, tx, "", KeyRotated, "", "")
	})
	return values, err
}

func setSetting(ctx context.Context, tx *transaction, name string, value []byte) error {
	_, err := tx.ExecContext(ctx, "INSERT INTO settings (name, value) VALUES ($1, $2) ON CONFLICT (name) DO UPDATE SET value = excluded.value", name, value)
	return err
}

// reseal holds one value in memory at a time. One that is damaged stays as it is.
func (s *Store) reseal(ctx context.Context, tx *transaction, next *box, table, name, owner, number string) (count int, _ error) {
	type row struct {
		owner  string
		number int64
	}
	all, err := collect(ctx, tx, func(rows *sql.Rows) (r row, err error) {
		err = rows.Scan(&r.owner, &r.number)
		return r, err
	}, fmt.Sprintf("SELECT %s, %s FROM %s WHERE length(%s) > 0", owner, number, table, name))
	where := fmt.Sprintf(" WHERE %s = $1 AND %s = $2", owner, number)
	for _, r := range all {
		sealed, err := first(ctx, tx, column[[]byte], "SELECT "+name+" FROM "+table+where+s.forUpdate, r.owner, r.number)
		var value json.RawMessage
		if errors.Is(err, ErrNotFound) || (err == nil && (s.box.open(r.owner, sealed, &value) != nil || value == nil)) {
			continue
		} else if err == nil {
			sealed, _ = next.seal(r.owner, value)
			_, err = tx.ExecContext(ctx, "UPDATE "+table+" SET "+name+" = $3"+where, r.owner, r.number, sealed)
		}
		if err != nil {
			return 0, err
		}
		count++
	}
	return count, err
}

var errOldKey = errors.New("WEBAGENT_KEY has been rotated: start this process again with the new key")

// checkKey tells a process that has outlived its key from a value that is damaged.
func (s *Store) checkKey(ctx context.Context, from querier) error {
	check, err := setting(ctx, from, keyCheck)
	if err == nil && s.box.open(keyCheck, check, new(bool)) != nil {
		return errOldKey
	}
	return err
}
