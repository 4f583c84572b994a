package jupyter

import (
	"context"
	"encoding/json"
	"time"

	"github.com/tabdat/tabdat-jupyter/internal/secrets"
)

const (
	// "Run all" sends its cells in a burst, and a cell can fail before the next has arrived.
	// So a failure's reply is held until no request has come for burstGap, or burstLimit has passed.
	burstGap   = 100 * time.Millisecond
	burstLimit = 2 * time.Second
)

type executeContent struct {
	Code            string            `json:"code"`
	Silent          bool              `json:"silent"`
	StoreHistory    bool              `json:"store_history"`
	StopOnError     bool              `json:"stop_on_error"`
	AllowStdin      bool              `json:"allow_stdin"`
	UserExpressions map[string]string `json:"user_expressions"`
}

func (s *Server) execute(ctx context.Context, r request) object {
	if r.aborted {
		return object{"status": "aborted"}
	}
	content := executeContent{StoreHistory: true, StopOnError: true}
	failure := r.decode(&content)
	out := cellOutput{iopub: s.iopub, cancelled: ctx.Done(), parent: r.header, silent: content.Silent}
	if content.StoreHistory && !content.Silent {
		s.count++
		s.history.add(s.count, content.Code)
	}
	out.publish("execute_input", object{"code": secrets.Hide(content.Code), "execution_count": s.count})
	if failure == nil {
		_, failure = guarded(func() (any, *Error) {
			id := r.cellID()
			cell := Cell{Code: content.Code, ID: id, Console: content.AllowStdin && id == "", Overheard: len(s.iopub.subscribers()) > 1}
			return nil, s.interpreter.Execute(ctx, cell, out)
		})
	}
	if failure == nil {
		values := s.evaluate(ctx, content.UserExpressions)
		return object{"status": "ok", "execution_count": s.count, "user_expressions": values, "payload": []object{}}
	}

	reply := failure.reply()
	out.publish("error", object{"ename": reply["ename"], "evalue": reply["evalue"], "traceback": reply["traceback"]})
	if content.StopOnError && !content.Silent {
		s.abortWaiting()
	}
	reply["execution_count"] = s.count
	return reply
}

// cellID gives the cellId of the request's metadata, or "" when there is none.
func (m message) cellID() string {
	var metadata struct {
		CellID string `json:"cellId"`
	}
	if json.Unmarshal(m.metadata, &metadata) != nil {
		return ""
	}
	return metadata.CellID
}

func (s *Server) evaluate(ctx context.Context, expressions map[string]string) object {
	values := object{}
	for name, expression := range expressions {
		data, failure := guarded(func() (Bundle, *Error) { return s.interpreter.Evaluate(ctx, expression) })
		if failure != nil {
			values[name] = failure.reply()
		} else {
			values[name] = object{"status": "ok", "data": orEmpty(data), "metadata": object{}}
		}
	}
	return values
}

// abortWaiting marks the requests that were sent before their client could know of a failure.
// It runs before the reply is sent, so a cell sent in answer to the reply is never aborted.
func (s *Server) abortWaiting() {
	limit := time.After(burstLimit)
	for {
		select {
		case r := <-s.shell:
			r.aborted = true
			s.aborted = append(s.aborted, r)
		case <-time.After(burstGap):
			if len(s.shell) == 0 {
				return
			}
		case <-limit:
			return
		case <-s.stopping.Done():
			return
		}
	}
}
