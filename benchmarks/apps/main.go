// Command apps starts one of the apps that scripts/apps installs, and prints its pages. With no name, it lists the apps.
// With -episode it is the server of an eval suite, and takes its port and the folder for its data from webagent eval.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"webagent/internal/testkit/apps"
)

func main() {
	episode := flag.Bool("episode", false, "serve on $PORT, with the data in $WEBAGENT_SCRATCH")
	flag.Parse()
	var place apps.Place
	if *episode {
		place = apps.Place{Port: os.Getenv("PORT"), Data: os.Getenv("WEBAGENT_SCRATCH")}
	}
	if err := run(flag.Args(), place); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run(names []string, place apps.Place) error {
	if len(names) == 0 {
		list()
		return nil
	}
	if len(names) > 1 {
		return errors.New("usage: go run ./benchmarks/apps [-episode] [NAME]")
	}
	for _, app := range apps.All() {
		if app.Name == names[0] {
			return serve(app, place)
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

func serve(app apps.App, place apps.Place) error {
	ctx, cancel := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer cancel()
	site, err := app.StartAt(ctx, place)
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
