package script

import (
	"sync"
	"time"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/engine"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

// Progress is reported once a cell has shown nothing for patience, and then at each interval.
const (
	patience = time.Second
	interval = 250 * time.Millisecond
)

// audience hands a cell's outcomes to its Listener, and reports progress between them.
type audience struct {
	listener Listener
	// query gives how far the present query has come.
	query func() engine.Progress

	mutex sync.Mutex
	timer *time.Timer
	// shown is when the cell began, or last showed something.
	shown time.Time
	// command is the one that is running, and loop the outermost loop around it, if any.
	command, loop activity
}

// activity is a command or a loop, which has done so many of its turns, of a number that is 0 if not known.
type activity struct {
	name        string
	began       time.Time
	done, turns int
}

func listen(listener Listener, query func() engine.Progress) *audience {
	a := &audience{listener: listener, query: query, shown: time.Now()}
	if listener.Progress != nil {
		a.mutex.Lock()
		defer a.mutex.Unlock()
		a.timer = time.AfterFunc(patience, a.tick)
	}
	return a
}

// leave ends the reports.
func (a *audience) leave() {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	if a.timer != nil {
		a.timer.Stop()
		a.timer = nil
	}
}

func (a *audience) tell(outcome result.Outcome) {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	if a.listener.Outcome != nil {
		a.listener.Outcome(outcome)
	}
	if len(outcome.Blocks) > 0 {
		a.shown = time.Now()
	}
}

func (a *audience) begin(command string) {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	a.command = activity{name: command, began: time.Now()}
}

func (a *audience) follow(loop activity) {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	a.loop = loop
}

func (a *audience) tick() {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	if a.timer == nil {
		return
	}
	a.timer.Reset(interval)
	switch silence := time.Since(a.shown); {
	case silence < patience || a.command.name == "":
	case a.loop.name != "" && a.loop.turns == 0:
		a.listener.Progress(Progress{Command: a.loop.name, Elapsed: time.Since(a.loop.began), Percent: -1})
	case a.loop.name != "":
		a.listener.Progress(Progress{Command: a.loop.name, Elapsed: time.Since(a.loop.began), Percent: 100 * (float64(a.loop.done) + a.shareOfTurn()) / float64(a.loop.turns)})
	default:
		query := a.query()
		a.listener.Progress(Progress{a.command.name, silence, query.Percent, query.Tasks, query.TasksDone})
	}
}

// shareOfTurn lets a slow command stand for its turn of the loop, which would else seem stuck.
func (a *audience) shareOfTurn() float64 {
	if time.Since(a.command.began) < patience {
		return 0
	}
	return max(0, a.query().Percent) / 100
}
