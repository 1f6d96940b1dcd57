// Package aside runs work beside its caller.
package aside

import "sync"

// Start begins work, and returns a function that waits for its result. A panic comes out of that
// function too: on a goroutine of its own it would exit 2, which an agent takes for a refusal.
func Start[T any](work func() T) (wait func() T) {
	wait = sync.OnceValue(work)
	go func() {
		defer func() { _ = recover() }()
		wait()
	}()
	return wait
}

// Do is Start for work without a result.
func Do(work func()) (wait func()) {
	done := Start(func() struct{} { work(); return struct{}{} })
	return func() { done() }
}
