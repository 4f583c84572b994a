package resident

import (
	"runtime/debug"
	"sync"
	"time"
)

// idleRelease gives free memory back to the system once no command has run for a while. Between
// the commands of a script it is kept, since fresh memory costs several times more than used.
type idleRelease struct {
	mutex sync.Mutex
	timer *time.Timer
}

const idleAfter = 3 * time.Second

func (r *idleRelease) start() {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if r.timer == nil {
		r.timer = time.AfterFunc(idleAfter, debug.FreeOSMemory)
	}
	r.timer.Reset(idleAfter)
}

func (r *idleRelease) stop() {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if r.timer != nil {
		r.timer.Stop()
	}
}
