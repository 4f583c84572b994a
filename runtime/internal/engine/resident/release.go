package resident

import (
	"runtime/debug"
	"sync"
	"time"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/engine/duckdb"
)

// idleRelease gives free memory back to the system once no command has run for a while. Between
// the commands of a script it is kept, since fresh memory costs several times more than used.
type idleRelease struct {
	mutex sync.Mutex
	timer *time.Timer
}

const idleAfter = 3 * time.Second

// start begins the wait again. At its end tidy, which must always be the same work, drops what is no longer needed.
func (r *idleRelease) start(tidy func()) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if r.timer == nil {
		r.timer = time.AfterFunc(idleAfter, func() {
			tidy()
			debug.FreeOSMemory()
			duckdb.ReleaseMemory()
		})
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

// makeWay frees garbage at once if there is much, since DuckDB is about to use that memory and Go's collector does not know it.
func makeWay(garbage int) {
	if garbage > mostClutter {
		debug.FreeOSMemory()
	}
}
