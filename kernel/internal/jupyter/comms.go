package jupyter

import (
	"context"
	"encoding/json"
	"slices"
)

// maxComms bounds those that are open. A page that is reloaded never closes its own, so the oldest make way.
const maxComms = 1000

// comms are those that clients have opened, oldest first.
type comms []comm

type comm struct {
	id, target string
	handle     CommHandler
}

type commContent struct {
	ID     string          `json:"comm_id"`
	Target string          `json:"target_name"`
	Data   json.RawMessage `json:"data"`
}

func (c *comms) list(wanted commContent) object {
	open := object{}
	for _, one := range *c {
		if wanted.Target == "" || wanted.Target == one.target {
			open[one.id] = object{"target_name": one.target}
		}
	}
	return object{"status": "ok", "comms": open}
}

// serveComm takes a comm's message. One for a comm that is not open is answered by closing it, as the protocol asks of an unknown target.
func (s *Server) serveComm(ctx context.Context, r request, content commContent) {
	isThat := func(one comm) bool { return one.id == content.ID }
	if r.kind != "comm_msg" {
		s.comms = slices.DeleteFunc(s.comms, isThat)
	}
	if r.kind == "comm_open" {
		if handle := s.interpreter.Comm(content.Target); handle != nil {
			s.comms = append(s.comms[max(0, len(s.comms)-maxComms+1):], comm{content.ID, content.Target, handle})
		}
	}
	switch at := slices.IndexFunc(s.comms, isThat); {
	case at < 0 && r.kind != "comm_close":
		s.iopub.publish("comm_close", r.header, object{"comm_id": content.ID, "data": object{}})
	case r.kind == "comm_msg":
		if answer := s.comms[at].handle(ctx, content.Data); answer != nil {
			s.iopub.publish("comm_msg", r.header, object{"comm_id": content.ID, "data": answer})
		}
	}
}
