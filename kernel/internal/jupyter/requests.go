package jupyter

import (
	"context"
	"encoding/json"
	"fmt"
	"log"
	"runtime/debug"
	"strings"
	"unicode/utf8"
)

// answer brackets a request with busy and idle, and sends what handle gives, unless that is nil.
func (s *Server) answer(r request, handle func() (object, *Error)) {
	s.iopub.publish("status", r.header, object{"execution_state": "busy"})
	reply, failure := guarded(handle)
	if failure != nil {
		reply = failure.reply()
	}
	if name, ok := strings.CutSuffix(r.kind, "_request"); ok && reply != nil {
		r.socket.successor(r.sender).send(s.codec.encode(r.route, name+"_reply", r.header, reply))
	}
	s.iopub.publish("status", r.header, object{"execution_state": "idle"})
}

// guarded turns a panic in work into an InternalError.
func guarded[T any](work func() (T, *Error)) (value T, failure *Error) {
	defer func() {
		if cause := recover(); cause != nil {
			log.Printf("panic: %v\n%s", cause, debug.Stack())
			failure = NewError("InternalError", fmt.Sprintf("the kernel has a bug: %v", cause))
		}
	}()
	return work()
}

func (e *Error) reply() object {
	return object{"status": "error", "ename": e.Name, "evalue": e.Message, "traceback": append([]string{}, e.Traceback...)}
}

// decode fills content from the message.
func (m message) decode(content any) *Error {
	if m.content == nil {
		return NewError("LimitExceeded", fmt.Sprintf("a message may hold at most %d MiB", maxMessageBytes>>20))
	}
	if err := json.Unmarshal(m.content, content); err != nil {
		return NewError("ProtocolError", fmt.Sprintf("malformed %s: %v", m.kind, err))
	}
	return nil
}

// with decodes a message's content for handle.
func with[T any](m message, handle func(T) object) (object, *Error) {
	var content T
	if failure := m.decode(&content); failure != nil {
		return nil, failure
	}
	return handle(content), nil
}

// controlReply answers the requests that may come while a cell runs.
func (s *Server) controlReply(r request) (object, *Error) {
	switch r.kind {
	case "kernel_info_request":
		info := s.interpreter.Info()
		return object{
			"status": "ok", "protocol_version": protocolVersion, "banner": info.Banner,
			"implementation": info.Implementation, "implementation_version": info.Version,
			"language_info": info.Language, "help_links": []object{},
			"debugger": false, "supported_features": []string{},
		}, nil
	case "interrupt_request":
		s.Interrupt()
		return object{"status": "ok"}, nil
	case "shutdown_request":
		return with(r.message, func(content struct{ Restart bool }) object {
			s.stop()
			return object{"status": "ok", "restart": content.Restart}
		})
	}
	return nil, nil
}

func (s *Server) shellReply(ctx context.Context, r request) (object, *Error) {
	switch r.kind {
	case "execute_request":
		return s.execute(ctx, r), nil
	case "complete_request":
		return with(r.message, s.complete)
	case "inspect_request":
		return with(r.message, func(q codeQuery) object {
			data := s.interpreter.Inspect(ctx, q.Code, q.offset(), q.Detail > 0)
			return object{"status": "ok", "found": data != nil, "data": orEmpty(data), "metadata": object{}}
		})
	case "is_complete_request":
		return with(r.message, func(q codeQuery) object {
			status := s.interpreter.IsComplete(q.Code)
			if status == Incomplete {
				return object{"status": status, "indent": ""}
			}
			return object{"status": status}
		})
	case "history_request":
		return with(r.message, s.history.reply)
	case "comm_info_request":
		return with(r.message, s.comms.list)
	case "comm_open", "comm_msg", "comm_close":
		return with(r.message, func(content commContent) object {
			s.serveComm(ctx, r, content)
			return nil
		})
	}
	return s.controlReply(r)
}

// codeQuery is the content of the requests that ask about code without running it.
type codeQuery struct {
	Code   string `json:"code"`
	Cursor int    `json:"cursor_pos"`
	Detail int    `json:"detail_level"`
}

// offset turns the cursor, which counts code points, into a byte offset within the code.
func (q codeQuery) offset() int {
	passed := 0
	for offset := range q.Code {
		if passed >= q.Cursor {
			return offset
		}
		passed++
	}
	return len(q.Code)
}

func (s *Server) complete(q codeQuery) object {
	type typedMatch struct {
		Text  string `json:"text"`
		Type  string `json:"type"`
		Start int    `json:"start"`
		End   int    `json:"end"`
	}
	found := s.interpreter.Complete(q.Code, q.offset())
	start, end := utf8.RuneCountInString(q.Code[:found.Start]), utf8.RuneCountInString(q.Code[:found.End])
	texts, typed := make([]string, len(found.Matches)), make([]typedMatch, len(found.Matches))
	for i, match := range found.Matches {
		texts[i], typed[i] = match.Text, typedMatch{match.Text, match.Kind, start, end}
	}
	return object{
		"status": "ok", "matches": texts, "cursor_start": start, "cursor_end": end,
		"metadata": object{"_jupyter_types_experimental": typed},
	}
}
