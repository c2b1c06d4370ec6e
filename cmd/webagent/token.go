package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/user"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"

	"webagent/api"
)

type adminJob func(ctx context.Context, admin *api.Admin, args []string) error

func (f *databaseFlag) asAdmin(do adminJob) func(*cobra.Command, []string) error {
	return interruptible(func(ctx context.Context, _ *cobra.Command, args []string) error {
		actor := "command line"
		if who, err := user.Current(); err == nil {
			actor += " (" + who.Username + ")"
		}
		admin, err := api.OpenAdmin(ctx, f.database(), actor)
		if err == nil {
			defer admin.Close()
			err = do(ctx, admin, args)
		}
		if err == nil || api.IsMistake(err) {
			return err
		}
		return broken(err)
	})
}

// group makes a command whose subcommands share the flag --db.
func (f *databaseFlag) group(cmd *cobra.Command, subcommands ...*cobra.Command) *cobra.Command {
	cmd.Args, cmd.RunE = cobra.NoArgs, func(cmd *cobra.Command, _ []string) error { return cmd.Help() }
	f.register(cmd.PersistentFlags())
	cmd.AddCommand(subcommands...)
	return cmd
}

// listCommand prints rows as a table under a heading with tabs in it, or as JSON.
func listCommand[T any](db *databaseFlag, cmd *cobra.Command, heading string, read func(context.Context, *api.Admin) ([]T, error), line func(T) string) *cobra.Command {
	asJSON := cmd.Flags().Bool("json", false, "print them as JSON")
	cmd.Args, cmd.RunE = cobra.NoArgs, db.asAdmin(func(ctx context.Context, admin *api.Admin, _ []string) error {
		rows, err := read(ctx, admin)
		if err != nil {
			return err
		} else if *asJSON {
			return writeJSON(os.Stdout, rows)
		}
		table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
		fmt.Fprintln(table, heading)
		for _, row := range rows {
			fmt.Fprintln(table, line(row))
		}
		return table.Flush()
	})
	return cmd
}

func tokenCommand() *cobra.Command {
	var db databaseFlag
	var team, name string
	create := &cobra.Command{
		Use: "create --team NAME", Short: "Print a new token for a team, which is made if it is new",
		Long: "Print a new token for a team, which is made if it is new. The token is shown only this once.\n\n" + rulesHelp,
		Args: func(cmd *cobra.Command, args []string) error {
			if team == "" {
				return errors.New("name the team, as in webagent token create --team billing")
			}
			return cobra.NoArgs(cmd, args)
		},
	}
	create.Flags().SortFlags = false
	create.Flags().StringVar(&team, "team", "", "the team's `name`")
	create.Flags().StringVar(&name, "name", "", "`who` has the token, for the record of approvals and cancels")
	change := registerRules(create.Flags())
	create.RunE = db.asAdmin(func(ctx context.Context, admin *api.Admin, _ []string) error {
		var rules api.Rules
		secret, token, err := admin.CreateToken(ctx, team, name, func(r *api.Rules) { change(r); rules = *r })
		if err == nil {
			fmt.Fprintf(os.Stderr, "Token %s of the team %s, whose rules are: %s\n", token.ID, token.Team, describeRules(rules))
			_, err = fmt.Println(secret)
		}
		return err
	})
	list := listCommand(&db, &cobra.Command{Use: "list", Short: "List the tokens, without their secrets"}, "ID\tTEAM\tNAME\tCREATED\tREVOKED",
		func(ctx context.Context, admin *api.Admin) ([]api.Token, error) {
			tokens, err := admin.Tokens(ctx)
			return slices.DeleteFunc(tokens, func(t api.Token) bool { return team != "" && !strings.EqualFold(t.Team, team) }), err
		}, func(t api.Token) string {
			revoked := map[bool]string{false: t.RevokedAt.Format(time.DateOnly)}[t.RevokedAt.IsZero()]
			return strings.Join([]string{t.ID, t.Team, t.Name, t.CreatedAt.Format(time.DateOnly), revoked}, "\t")
		})
	list.Flags().StringVar(&team, "team", "", "list only those of the team with this `name`")
	revoke := &cobra.Command{
		Use: "revoke ID", Short: "End a token, given its id or the token itself", Example: "  webagent token revoke tok_…", Args: oneArgument("token's id"),
		RunE: db.asAdmin(func(ctx context.Context, admin *api.Admin, args []string) error {
			token, err := admin.Revoke(ctx, strings.TrimSpace(args[0]))
			if err == nil {
				fmt.Printf("Revoked %s of the team %s.\n", token.ID, token.Team)
			}
			return err
		}),
	}
	return db.group(&cobra.Command{
		Use: "token", Short: "Create, list and revoke the tokens with which teams share a service",
		Example: "  webagent token create --team billing --name Kim --allow example.com --approve Pay",
	}, create, list, revoke)
}

func keyCommand() *cobra.Command {
	var db databaseFlag
	return db.group(&cobra.Command{Use: "key", Short: "Change the key that encrypts a database's secrets"}, &cobra.Command{
		Use: "rotate", Short: "Encrypt the database's secrets with the key in WEBAGENT_NEW_KEY",
		Long:    "Encrypt the database's secrets with the key in WEBAGENT_NEW_KEY. Stop every server and worker first.\nQueued runs, sessions and idempotency keys are kept.",
		Example: "  export WEBAGENT_NEW_KEY=$(openssl rand -base64 32)\n  webagent key rotate\n  export WEBAGENT_KEY=$WEBAGENT_NEW_KEY",
		Args: func(cmd *cobra.Command, args []string) error {
			if os.Getenv("WEBAGENT_NEW_KEY") == "" {
				return errors.New("set WEBAGENT_NEW_KEY to the new key, such as one from openssl rand -base64 32, and keep a copy of it")
			}
			return cobra.NoArgs(cmd, args)
		},
		RunE: db.asAdmin(func(ctx context.Context, admin *api.Admin, _ []string) error {
			count, err := admin.RotateKey(ctx, os.Getenv("WEBAGENT_NEW_KEY"))
			if err == nil {
				fmt.Printf("Values encrypted anew: %d. From now on, set WEBAGENT_KEY to the new key.\n", count)
			}
			return err
		}),
	})
}
