package aside

import "testing"

func TestPanicReachesTheCaller(t *testing.T) {
	started := make(chan struct{})
	wait := Do(func() { close(started); panic("broken") })
	<-started
	defer func() {
		if cause := recover(); cause != "broken" {
			t.Errorf("got %v", cause)
		}
	}()
	wait()
}
