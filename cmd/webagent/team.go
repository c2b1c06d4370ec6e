package main

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"webagent/api"
)

const rulesHelp = `The rules bind all the team's runs, whichever of its tokens they come with. A rule that is
given replaces the team's, and the others stay. To lift one, give it as "", false or 0.`

// registerRules returns what applies the flags that were given.
func registerRules(set *pflag.FlagSet) func(*api.Rules) {
	var given api.Rules
	set.StringArrayVar(&given.Allow, "allow", nil, "let its runs reach only each such `host` and its subdomains (repeatable)")
	set.StringArrayVar(&given.Approve, "approve", nil, "an action with these `words` waits for a person's yes (repeatable)")
	set.BoolVar(&given.ApproveWrites, "approve-writes", false, "every write waits for a person's yes")
	set.IntVar(&given.MaxRunning, "max-running", 0, "how many of its `runs` may be under way at once")
	set.IntVar(&given.MaxQueued, "max-queued", 0, "how many of its `runs` may be queued")
	set.Float64Var(&given.MaxDailyCost, "max-daily-cost", 0, "what its runs may `cost` in a day, by UTC and the service's --prices")
	orNone := func(list []string) []string {
		if slices.Equal(list, []string{""}) {
			return nil
		}
		return list
	}
	return func(r *api.Rules) {
		for name, apply := range map[string]func(){
			"allow": func() { r.Allow = orNone(given.Allow) }, "approve": func() { r.Approve = orNone(given.Approve) },
			"approve-writes": func() { r.ApproveWrites = given.ApproveWrites }, "max-running": func() { r.MaxRunning = given.MaxRunning },
			"max-queued": func() { r.MaxQueued = given.MaxQueued }, "max-daily-cost": func() { r.MaxDailyCost = given.MaxDailyCost },
		} {
			if set.Changed(name) {
				apply()
			}
		}
	}
}

// describeRules writes them as flags.
func describeRules(r api.Rules) string {
	var flags []string
	add := func(given bool, format string, args ...any) {
		if given {
			flags = append(flags, fmt.Sprintf(format, args...))
		}
	}
	add(r.Allow != nil, "--allow %s", strings.Join(r.Allow, ","))
	for _, words := range r.Approve {
		add(true, "--approve %q", words)
	}
	add(r.ApproveWrites, "--approve-writes")
	add(r.MaxRunning > 0, "--max-running %d", r.MaxRunning)
	add(r.MaxQueued > 0, "--max-queued %d", r.MaxQueued)
	add(r.MaxDailyCost > 0, "--max-daily-cost %g", r.MaxDailyCost)
	return cmp.Or(strings.Join(flags, " "), "none")
}

func teamCommand() *cobra.Command {
	var db databaseFlag
	set := &cobra.Command{
		Use: "set NAME", Short: "Change a team's rules and limits", Long: "Change a team's rules and limits.\n\n" + rulesHelp,
		Example: "  webagent team set billing --max-running 2 --max-daily-cost 20", Args: oneArgument("team's name"),
	}
	set.Flags().SortFlags = false
	change := registerRules(set.Flags())
	set.RunE = db.asAdmin(func(ctx context.Context, admin *api.Admin, args []string) error {
		team, err := admin.ChangeRules(ctx, args[0], change)
		if err == nil {
			fmt.Printf("The rules of %s are: %s\n", team.Name, describeRules(team.Rules))
		}
		return err
	})
	list := listCommand(&db, &cobra.Command{Use: "list", Short: "List the teams with their rules"}, "TEAM\tRULES",
		func(ctx context.Context, admin *api.Admin) ([]api.Team, error) { return admin.Teams(ctx) },
		func(t api.Team) string { return t.Name + "\t" + describeRules(t.Rules) })
	var days uint16
	usage := listCommand(&db, &cobra.Command{Use: "usage", Short: "List tokens and cost by team and day"}, "DAY\tTEAM\tRUNS\tINPUT\tCACHED\tOUTPUT\tCOST",
		func(ctx context.Context, admin *api.Admin) ([]api.DailyUsage, error) {
			return admin.Usage(ctx, time.Now().AddDate(0, 0, 1-int(days)), time.Now())
		}, func(d api.DailyUsage) string {
			cost := map[bool]string{true: fmt.Sprintf("%.4f", d.Usage.Cost)}[d.Usage.Cost > 0]
			return fmt.Sprintf("%s\t%s\t%d\t%d\t%d\t%d\t%s", d.Day, cmp.Or(d.Team, "WEBAGENT_TOKEN"), d.Runs, d.Usage.InputTokens, d.Usage.CachedTokens, d.Usage.OutputTokens, cost)
		})
	usage.Flags().Uint16Var(&days, "days", 31, "how many `days` to list, up to today")
	return db.group(&cobra.Command{Use: "team", Short: "List teams and their usage, and change their rules"}, list, set, usage)
}
