package main

import (
	"context"
	"fmt"
	"runtime"
	"strings"

	"github.com/icagpu/icagpu/cpu"
	"github.com/icagpu/icagpu/gpu"
)

func defineDevices(flags) action {
	return func(context.Context, []string) error {
		var list strings.Builder
		devices, err := gpu.Devices()
		for _, d := range devices {
			fmt.Fprintf(&list, "%-9s %v: %d multiprocessors, %.1f GiB\n", "cuda", d, d.Multiprocessors, float64(d.MemoryBytes)/(1<<30))
		}
		for _, name := range cpu.Available() {
			fmt.Fprintf(&list, "%-9s CPU, %d threads\n", name, runtime.GOMAXPROCS(0))
		}
		list.WriteString("\n--backend auto takes the first of these.\n")
		if err != nil {
			fmt.Fprintf(&list, "No GPU is available: %v.\n", err)
		}
		return show(list.String())
	}
}
