package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

// measureGrowth sets webagent beside the floor on two tables. They take turns, so that a slow spell of the machine hits both.
func measureGrowth(site string) error {
	fmt.Println("| | First view | Its floor | Step | Its floor | Own share of a step |\n|---|---|---|---|---|---|")
	for _, rows := range []int{5000, 50000} {
		if err := measureBesideFloor(site, table(rows)); err != nil {
			return err
		}
	}
	return nil
}

func measureBesideFloor(site string, p page) error {
	const loads = 3
	var steppers [2]*stepper
	var opening [2][]time.Duration
	for i, start := range []func() (agent, error){startWebagent, startFloor} {
		a, err := start()
		if err != nil {
			return err
		}
		defer a.close()
		steppers[i] = &stepper{agent: a, targets: p.targets}
		for range loads {
			blankErr := a.open("about:blank")
			time.Sleep(time.Second)
			began := time.Now()
			if err := errors.Join(blankErr, a.open(site+p.path)); err != nil {
				return err
			}
			opening[i] = append(opening[i], time.Since(began))
		}
	}
	ours, bare := steppers[0], steppers[1]
	var shares []time.Duration
	for i := range warmUp + *stepCount*5 {
		if err := errors.Join(ours.next(), bare.next()); err != nil {
			return err
		}
		shares = append(shares, ours.times[i]-bare.times[i])
	}
	row := "| " + p.title + " |"
	for _, times := range [][]time.Duration{opening[0], opening[1], ours.times[warmUp:], bare.times[warmUp:], shares[warmUp:]} {
		row += fmt.Sprintf(" %d ms |", median(times).Milliseconds())
	}
	fmt.Println(row)
	return nil
}

// measureStart times `webagent observe` and a bare Chromium in turns, each from a new profile until it has ended.
func measureStart(site string) error {
	w, err := newWorkshop()
	if err != nil {
		return err
	}
	defer os.RemoveAll(w.folder)
	address := site + pages[0].path
	var times [2][]time.Duration
	for round := range warmUp + *stepCount*2 {
		profile := "--user-data-dir=" + filepath.Join(w.folder, fmt.Sprint(round))
		for i, cmd := range []*exec.Cmd{
			exec.Command(*binary, "observe", "--chrome", *chrome, address),
			exec.Command(*chrome, append(peerFlags(), "--headless", "--disable-gpu", "--no-first-run", profile, "--dump-dom", address)...),
		} {
			time.Sleep(thinking)
			began := time.Now()
			output, err := cmd.Output()
			if err != nil || !strings.Contains(string(output), "Add one") {
				return fmt.Errorf("%s did not print the page: %w", cmd, err)
			}
			times[i] = append(times[i], time.Since(began))
		}
	}
	ours, bare := median(times[0][warmUp:]), median(times[1][warmUp:])
	fmt.Printf("webagent observe: %d ms, or %.2f times the %d ms of a bare Chromium\n", ours.Milliseconds(), float64(ours)/float64(bare), bare.Milliseconds())
	return nil
}
