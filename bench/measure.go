package main

import (
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"time"

	"gitvow/internal/agent"
)

// medians runs the measurements in turn, so that a busy moment hits all alike, and returns each one's median in milliseconds.
func (b *bench) medians(measurements ...func() time.Duration) []float64 {
	samples := make([][]time.Duration, len(measurements))
	for run := range b.runs + 1 {
		for i, measure := range measurements {
			if took := measure(); run > 0 {
				samples[i] = append(samples[i], took)
			}
		}
	}
	medians := make([]float64, len(samples))
	for i, times := range samples {
		slices.Sort(times)
		medians[i] = times[len(times)/2].Seconds() * 1000
	}
	return medians
}

// row is one figure with its limits. A goal of 0 is none.
type row struct {
	work, baseline, unit string
	value, must, goal    float64
}

func (r row) print() {
	amount := func(value float64) string {
		return strings.TrimSpace(strings.TrimSuffix(fmt.Sprintf("%.1f", value), ".0") + " " + r.unit)
	}
	result, goal := "**misses**", ""
	if r.value <= r.must {
		result = "holds"
	}
	if r.goal > 0 {
		if goal = amount(r.goal); r.value <= r.goal {
			result = "goal"
		}
	}
	fmt.Printf("| %s | %s | %s | %s | %s | %s |\n", r.work, amount(r.value), r.baseline, amount(r.must), goal, result)
}

// peakMode makes this program a small go-between. Linux counts a parent's memory into its child's
// peak, and the benchmark itself is large.
const peakMode = "-peak-of"

func reportPeak(args []string) {
	cmd := exec.Command(args[0], args[1:]...)
	cmd.Stdin, cmd.Stderr = os.Stdin, os.Stderr
	check(cmd.Run())
	fmt.Print(peakBytes(cmd.ProcessState))
}

// peak returns the most memory, in MB, that a hook or any one of its children held.
func (r *repository) peak(cue agent.Cue) float64 {
	self, err := os.Executable()
	check(err)
	out, _ := r.run(string(cue.Payload), self, peakMode, r.gitvow, "hook", cue.Event)
	bytes, err := strconv.ParseFloat(out, 64)
	check(err)
	return bytes / 1e6
}
