package polars

import (
	"bytes"
	"cmp"
	"context"
	"embed"
	"encoding/binary"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/engine"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
)

//go:embed worker/*.py
var workerSource embed.FS

const installHint = `install it with pip install "polars>=1.44,<2" or conda install -c conda-forge "polars>=1.44,<2", ` +
	"or set TABDAT_PYTHON to a Python that has it; engine=duckdb needs no Python"

// request is one line of JSON on the worker's standard input.
type request struct {
	Action string `json:"action"`
	program
	// Path is bytes, since a file's name need not be UTF-8.
	Path []byte `json:"path,omitempty"`
}

// A reply is a kind, a length of eight bytes and that many bytes. Those after rowsReply end a request.
const (
	acceptedReply = 'A'
	rowsReply     = 'R'
	doneReply     = 'D'
	declinedReply = 'U'
	fileReply     = 'F'
	errorReply    = 'E'
	noPolarsReply = 'P'
)

// worker is one Python process. It exits when its standard input closes, as it does however the kernel ends.
type worker struct {
	command  *exec.Cmd
	requests io.Writer
	// replies is a pipe of its own, where nothing that Python prints can get in the way.
	replies *os.File
	printed bytes.Buffer
	payload []byte
	// accepted is set once the worker has read the latest request, and busy until it has answered in full.
	accepted, busy bool
}

func startWorker(python, folder string, threads int) (*worker, error) {
	// Run as a script, Python looks for modules beside it and not in the user's working folder.
	scripts := filepath.Join(folder, "worker")
	if _, err := os.Stat(scripts); errors.Is(err, fs.ErrNotExist) {
		if err := os.CopyFS(folder, workerSource); err != nil {
			return nil, lang.Errorf(lang.FileError, "cannot write the Polars worker: %w", errors.Join(err, os.RemoveAll(folder)))
		}
	}
	replies, workersEnd, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer func() { _ = workersEnd.Close() }()
	w := &worker{command: exec.Command(cmp.Or(python, os.Getenv("TABDAT_PYTHON"), "python3"), filepath.Join(scripts, "main.py")), replies: replies}
	w.command.Env = append(os.Environ(), settings(folder, threads)...)
	w.command.ExtraFiles, w.command.Stderr, w.command.WaitDelay = []*os.File{workersEnd}, &w.printed, time.Second
	// In a group of its own, the worker is spared the Ctrl-C that is meant for the kernel.
	w.command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if w.requests, err = w.command.StdinPipe(); err == nil {
		err = w.command.Start()
	}
	if err != nil {
		_ = replies.Close()
		return nil, lang.Errorf(lang.ExecutionError, "engine=polars needs a Python with Polars: %w", err).Hintf(installHint)
	}
	return w, nil
}

func settings(folder string, threads int) []string {
	usual, _ := strconv.Atoi(os.Getenv("POLARS_MAX_THREADS"))
	threads = cmp.Or(threads, max(usual, 0), runtime.GOMAXPROCS(0))
	return []string{
		"POLARS_MAX_THREADS=" + strconv.Itoa(threads),
		"POLARS_TEMP_DIR=" + filepath.Join(folder, "temp"), "POLARS_OOC_SPILL_DIR=" + filepath.Join(folder, "spill"),
		// Read a few row groups at a time. By default Polars maps the whole file, so that its memory
		// grows with the file, and a file that is cut short under it ends the process.
		"POLARS_FORCE_ASYNC=1", "POLARS_ROW_GROUP_PREFETCH_SIZE=" + strconv.Itoa(threads+2),
		// Each of the allocator's arenas keeps memory that it has freed, and it would make four for each core.
		"_RJEM_MALLOC_CONF=narenas:" + strconv.Itoa(1+threads/4),
	}
}

// kill takes the whole group, since the chosen Python may be a script that starts the real one.
func (w *worker) kill() { _ = syscall.Kill(-w.command.Process.Pid, syscall.SIGKILL) }

func (w *worker) end() {
	if w.command.ProcessState == nil {
		w.kill()
		_ = w.command.Wait()
		_ = w.replies.Close()
	}
}

func (w *worker) ask(ctx context.Context, r request, each func([]byte) error) (err error) {
	w.accepted, w.busy = false, true
	spare := context.AfterFunc(ctx, w.kill)
	defer func() {
		if !spare() {
			w.busy, err = true, ctx.Err()
		}
	}()
	// A worker that is gone shows in the replies, which may yet say why.
	_ = json.NewEncoder(w.requests).Encode(r)
	for wanted := true; ; {
		kind, err := w.receive()
		switch {
		case err != nil:
			return w.obituary()
		case kind == acceptedReply:
			w.accepted = true
		case kind != rowsReply:
			w.busy = kind == noPolarsReply
			return w.outcome(kind)
		case wanted:
			if err := each(w.payload); errors.Is(err, plan.ErrEnough) {
				wanted, _ = false, json.NewEncoder(w.requests).Encode(request{Action: "stop"})
			} else if err != nil {
				return err
			}
		}
	}
}

func (w *worker) receive() (kind byte, err error) {
	var header [9]byte
	if _, err := io.ReadFull(w.replies, header[:]); err != nil {
		return 0, err
	}
	size := int(binary.LittleEndian.Uint64(header[1:]))
	w.payload = slices.Grow(w.payload[:0], size)[:size]
	_, err = io.ReadFull(w.replies, w.payload)
	return header[0], err
}

func (w *worker) outcome(kind byte) error {
	switch kind {
	case doneReply:
		return nil
	case declinedReply:
		return engine.ErrUnsupported
	case fileReply:
		return lang.Errorf(lang.FileError, "%s", w.payload)
	case noPolarsReply:
		return lang.Errorf(lang.ExecutionError, "engine=polars needs Polars, but %s", w.payload).Hintf(installHint)
	}
	return lang.Errorf(lang.ExecutionError, "Polars could not run the query: %s", w.payload).Hintf("use the file with engine=duckdb")
}

// obituary says how a worker ended that should have answered.
func (w *worker) obituary() error {
	w.end()
	cause := w.command.ProcessState.String()
	if printed := strings.TrimSpace(w.printed.String()); printed != "" {
		cause += "; " + printed[strings.LastIndexByte(printed, '\n')+1:]
	}
	if !w.accepted {
		return lang.Errorf(lang.ExecutionError, "the Polars worker did not start in %s (%s)", w.command.Path, cause).Hintf(installHint)
	}
	return lang.Errorf(lang.ExecutionError, "the Polars worker ended during the query (%s)", cause).
		Hintf("the data are as they were, and the next command starts it again; if it ran out of memory, use engine=duckdb, which spills to disk")
}
