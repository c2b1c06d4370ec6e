// Command embed runs the agent inside a program, with a tool of the program's own.
//
//	webagent demo --serve 127.0.0.1:3000 &
//	go run ./examples/embed 127.0.0.1:3000
//
// It reads WEBAGENT_MODEL, OPENAI_BASE_URL and OPENAI_API_KEY.
package main

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"log"
	"os"
	"os/signal"
	"strings"

	"webagent/agent"

	"webagent/loop"
)

// wishes stands for something that only this program knows, such as its database.
var wishes = map[string]string{"reception": "Desk lamp", "kitchen": "Cast iron pan"}

var wishTool = loop.Tool{
	Name:        "wish_of",
	Description: "Look up the product that a department has asked for.",
	Schema:      json.RawMessage(`{"type":"object","properties":{"department":{"type":"string"}},"required":["department"]}`),
	ReadOnly:    true,
	Run: func(_ context.Context, arguments json.RawMessage) (string, error) {
		var given struct{ Department string }
		if err := json.Unmarshal(arguments, &given); err != nil {
			return "", err
		}
		if product, ok := wishes[strings.ToLower(given.Department)]; ok {
			return product, nil
		}
		// A ToolError goes to the model. Any other error would end the run.
		return "", &loop.ToolError{Message: "There is no such department. Try reception or kitchen."}
	},
}

func main() {
	if len(os.Args) != 2 {
		log.Fatal("give the shop's address")
	}
	if err := run(os.Args[1], os.Stdout); err != nil {
		log.Fatal(err)
	}
}

func run(address string, out io.Writer) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	// The model and Chrome come from WEBAGENT_MODEL, OPENAI_BASE_URL, OPENAI_API_KEY and WEBAGENT_CHROME.
	session, err := agent.Start(ctx, agent.Options{MaxSteps: 10}, agent.Environment{
		Tools: []loop.Tool{wishTool},
		Hooks: loop.Hooks{OnEvent: func(e loop.Event) {
			if e.Kind == loop.ToolChanged && e.Tool.Result != "" {
				fmt.Fprintf(out, "%d %s: %q\n", e.Step, e.Tool.Name, e.Tool.Result)
			}
		}},
	})
	if err != nil {
		return err
	}
	defer session.Close()
	result, err := session.Run(ctx, loop.Task{Text: "Look up the wish of reception, and put that product in the basket.", URL: address})
	if err == nil && result.Status != loop.Succeeded {
		err = fmt.Errorf("%s: %s", result.Status, result.Reason)
	}
	fmt.Fprintf(out, "%q\n", result.Answer)
	return err
}
