// Command apps starts one of the apps that scripts/apps installs, and prints its pages. With no name, it lists the apps.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"webagent/internal/testkit/apps"
)

func main() {
	if err := run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run(names []string) error {
	if len(names) == 0 {
		list()
		return nil
	}
	if len(names) > 1 {
		return errors.New("usage: go run ./benchmarks/apps [NAME]")
	}
	for _, app := range apps.All() {
		if app.Name == names[0] {
			return serve(app)
		}
	}
	return fmt.Errorf("no app is called %q: leave the name out to list them", names[0])
}

func list() {
	for _, app := range apps.All() {
		switch {
		case app.SetAside:
			fmt.Println(app.Name, "(set aside)")
		case app.Quick:
			fmt.Println(app.Name, "(quick)")
		default:
			fmt.Println(app.Name)
		}
	}
}

func serve(app apps.App) error {
	ctx, cancel := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer cancel()
	site, err := app.Start(ctx)
	if err != nil {
		return err
	}
	defer site.Stop()
	for _, page := range site.Pages {
		fmt.Println(page)
	}
	<-ctx.Done()
	return nil
}
