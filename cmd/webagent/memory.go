package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"webagent/agent"
	"webagent/api"
	"webagent/cmd/webagent/internal/terminal"

	"github.com/spf13/cobra"

	"webagent/internal/safety/hosts"
)

func memoryCommand() *cobra.Command {
	var db databaseFlag
	var asJSON, all bool
	withSite := func(do func(context.Context, *api.Lessons, string) error) func(*cobra.Command, []string) error {
		return interruptible(func(ctx context.Context, _ *cobra.Command, args []string) error {
			site := hosts.Exact(strings.Join(args, ""))
			if site == "" && len(args) > 0 {
				return fmt.Errorf("%q is not a site: give a host, such as example.com", args[0])
			}
			opened, err := api.OpenLessons(ctx, db.database())
			if err != nil {
				return broken(err)
			}
			defer opened.Close()
			if err := do(ctx, opened, site); err != nil {
				return broken(err)
			}
			return nil
		})
	}
	list := &cobra.Command{
		Use: "list [SITE]", Short: "List the lessons about one site, or all", Args: cobra.MaximumNArgs(1),
		RunE: withSite(func(ctx context.Context, db *api.Lessons, site string) error {
			lessons, err := db.Lessons(ctx, site)
			if err == nil && asJSON {
				err = writeJSON(os.Stdout, lessons)
			} else if err == nil {
				printLessons(lessons)
			}
			return err
		}),
	}
	list.Flags().BoolVar(&asJSON, "json", false, "print them as JSON")
	forget := &cobra.Command{
		Use: "clear SITE", Short: "Delete the lessons about one site, or all",
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) > 1 || (len(args) == 0) != all {
				return errors.New("give either one site, as in webagent memory clear example.com, or --all")
			}
			return nil
		},
		RunE: withSite(func(ctx context.Context, db *api.Lessons, site string) error {
			count, err := db.Forget(ctx, site)
			if err == nil {
				fmt.Println("Lessons deleted:", count)
			}
			return err
		}),
	}
	forget.Flags().BoolVar(&all, "all", false, "delete those of all sites")
	cmd := &cobra.Command{
		Use: "memory", Short: "List or clear what runs with --memory have learnt about sites", Args: cobra.NoArgs,
		Example: "  webagent memory list\n  webagent memory clear example.com",
		RunE:    func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	db.register(cmd.PersistentFlags())
	cmd.AddCommand(list, forget)
	return cmd
}

func printLessons(lessons []agent.Lesson) {
	screen := terminal.NewScreen(os.Stdout, false)
	if len(lessons) == 0 {
		screen.Print(terminal.Faint, "No lessons. A run with --memory writes one when an action leads nowhere. A site's name includes its port.")
	}
	slices.SortStableFunc(lessons, func(a, b agent.Lesson) int { return strings.Compare(a.Site, b.Site) })
	for i, l := range lessons {
		if i == 0 || l.Site != lessons[i-1].Site {
			screen.Print(terminal.Good, "%s", l.Site)
		}
		screen.Print(terminal.Normal, "  %s  %s  %s", l.LearntAt.Local().Format("2006-01-02"), l.Path, l.Text)
	}
}

// openMemory uses the same database as serve does by default, so that both learn together.
func (f *databaseFlag) openMemory(ctx context.Context, closing *closers) (*agent.Memory, error) {
	db, err := api.OpenLessons(ctx, f.database())
	if err != nil {
		return nil, fmt.Errorf("--memory: %w", err)
	}
	memory := &agent.Memory{Store: db, Failed: func(err error) { fmt.Fprintln(os.Stderr, "webagent: the lessons were not saved:", err) }}
	closing.add(db.Close)
	closing.add(memory.Wait)
	return memory, nil
}
