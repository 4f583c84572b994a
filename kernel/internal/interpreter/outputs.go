package interpreter

import (
	"strings"
	"sync"
	"time"

	"github.com/google/uuid"

	"github.com/tabdat/tabdat-jupyter/kernel/internal/jupyter"
	"github.com/tabdat/tabdat-jupyter/runtime"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

// jupyter_server drops a cell's output beyond 3,000 messages in three seconds. So notes wait
// briefly to share a message, and after a first burst each message is followed by a pause.
const (
	noteDelay  = 100 * time.Millisecond
	burstSize  = 1000
	burstPause = 2 * time.Millisecond
)

// outputs publishes one cell's results in order. A progress bar becomes whatever is shown next.
type outputs struct {
	out jupyter.Output
	// appendOnly is for a console, which ignores updates: a result put in a bar's place would be lost.
	appendOnly bool
	// overheard is true when such a console may be listening beside the sender. It must not be left with the bar either.
	overheard bool

	mu        sync.Mutex
	notes     []result.Note
	noteTimer *time.Timer
	// barID names the last output while that is a progress bar.
	barID string
	sent  int
}

func (o *outputs) add(blocks []result.Block) error {
	o.mu.Lock()
	defer o.mu.Unlock()
	for _, block := range blocks {
		switch block := block.(type) {
		case result.Note:
			if o.notes = append(o.notes, block); len(o.notes) == 1 {
				o.noteTimer = time.AfterFunc(noteDelay, o.flushLater)
			}
		case *result.Chart:
			display, err := chartDisplay(block)
			if err != nil {
				return err
			}
			o.flush()
			o.show(display)
		case *result.Table:
			o.flush()
			o.show(tableDisplay(block))
		default:
			o.flush()
			o.show(textDisplay(block))
		}
	}
	return nil
}

func (o *outputs) progress(progress runtime.Progress) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.flush()
	bar, send := progressDisplay(progress), o.out.Update
	if o.barID == "" {
		if o.barID = uuid.NewString(); o.overheard {
			o.out.Show(blankDisplay(o.barID))
		} else {
			send = o.out.Show
		}
	}
	bar.ID = o.barID
	send(bar)
}

// finish sends all that is waiting. Nothing is sent after it.
func (o *outputs) finish() {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.flush(); o.barID != "" {
		o.replaceBar(blankDisplay(o.barID))
	}
}

func (o *outputs) flushLater() {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.flush()
}

// flush shows the waiting notes, with neighbours of one tone as one passage.
func (o *outputs) flush() {
	if o.notes == nil {
		return
	}
	o.noteTimer.Stop()
	var passages []result.Block
	var lines []string
	for i, note := range o.notes {
		lines = append(lines, note.Text)
		if i+1 == len(o.notes) || o.notes[i+1].Tone != note.Tone || note.Tone == result.Warning {
			passages, lines = append(passages, result.Note{Text: strings.Join(lines, "\n"), Tone: note.Tone}), nil
		}
	}
	o.notes = nil
	o.show(textDisplay(passages...))
}

func (o *outputs) show(display jupyter.Display) {
	if o.barID != "" && (o.appendOnly || o.overheard) {
		// The blank can be removed only together with all that is above it.
		if o.replaceBar(blankDisplay(o.barID)); o.sent == 0 && !o.appendOnly {
			o.out.Clear()
		}
	}
	if o.barID != "" {
		o.replaceBar(display)
	} else {
		o.out.Show(display)
	}
	if o.sent++; o.sent > burstSize {
		time.Sleep(burstPause)
	}
}

func (o *outputs) replaceBar(display jupyter.Display) {
	display.ID, o.barID = o.barID, ""
	o.out.Update(display)
}
