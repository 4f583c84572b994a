package jupyter

import (
	"strings"
	"testing"
)

func TestExecuteCountsAndPublishes(t *testing.T) {
	r := start(t)
	for _, step := range []struct {
		content object
		want    string
		count   int
		kinds   string
	}{
		{object{"code": "count 1"}, "ok", 1, "[execute_input display_data]"},
		{object{"code": "fail"}, "error", 2, "[execute_input error]"},
		{object{"code": "count 1", "silent": true}, "ok", 2, "[]"},
		{object{"code": "count 1", "store_history": false}, "ok", 2, "[execute_input display_data]"},
		{object{"code": "panic"}, "error", 3, "[execute_input error]"},
		{object{"code": 7}, "error", 4, "[execute_input error]"},
		{object{"code": "id"}, "ok", 5, "[execute_input display_data update_display_data]"},
	} {
		id := r.shell.send("execute_request", step.content)
		reply := r.shell.reply(id)
		same(t, []any{reply["status"], reply["execution_count"], kinds(r.iopub.outputs(id))}, []any{step.want, step.count, step.kinds})
	}
}

func TestUpdateCarriesItsDisplayAndTheCellID(t *testing.T) {
	r := start(t)
	update := r.iopub.outputs(r.shell.send("execute_request", object{"code": "id"}))[2]
	same(t, update.content, object{"data": object{"text/plain": "c7"}, "metadata": object{}, "transient": object{"display_id": "bar"}})
}

func TestPanicIsAnInternalError(t *testing.T) {
	r := start(t)
	for _, kind := range []string{"execute_request", "inspect_request"} {
		same(t, r.shell.ask(kind, object{"code": "panic"})["ename"], "InternalError")
	}
}

func TestUserExpressionsFailOneByOne(t *testing.T) {
	reply := start(t).shell.ask("execute_request", object{"user_expressions": object{"good": "x", "bad": ""}})
	values := reply["user_expressions"].(object)
	same(t, values["good"], object{"status": "ok", "data": object{"text/plain": "X"}, "metadata": object{}})
	same(t, values["bad"].(object)["ename"], "Mistake")
}

func TestFailureAbortsOnlyTheCellsBehindIt(t *testing.T) {
	for stop, want := range map[bool]string{true: "[error aborted ok aborted]", false: "[error ok ok ok]"} {
		r := start(t)
		blocker := r.begin(r.shell)
		ids := []string{
			r.shell.send("execute_request", object{"code": "fail", "stop_on_error": stop}),
			r.shell.send("execute_request", object{"code": "count 1"}),
			r.shell.send("kernel_info_request", object{}),
			r.shell.send("execute_request", object{"code": "count 1"}),
		}
		same(t, r.control.ask("interrupt_request", object{})["status"], "ok")
		same(t, r.shell.reply(blocker)["ename"], "Interrupted")
		var statuses []any
		for _, id := range ids {
			reply := r.shell.reply(id)
			if statuses = append(statuses, reply["status"]); reply["status"] == "aborted" {
				same(t, reply["execution_count"], nil)
			}
		}
		same(t, statuses, want)
		same(t, r.shell.ask("execute_request", object{"code": "count 1"})["status"], "ok")
	}
}

func TestCellSentJustAfterTheErrorButBeforeItsReplyIsAborted(t *testing.T) {
	r := start(t)
	failing := r.shell.send("execute_request", object{"code": "fail"})
	for r.iopub.next().kind != "execute_input" {
	}
	late := r.shell.send("execute_request", object{"code": "count 1"})
	r.shell.reply(failing)
	same(t, r.shell.reply(late)["status"], "aborted")
}

func TestPositionsCountCodePoints(t *testing.T) {
	r := start(t)
	for cursor, want := range map[int]string{5: "[[é😀!] 3 5]", 99: "[[z!] 6 7]", -1: "[[!] 0 0]"} {
		reply := r.shell.ask("complete_request", object{"code": "😀😀 é😀 z", "cursor_pos": cursor})
		same(t, []any{reply["matches"], reply["cursor_start"], reply["cursor_end"]}, want)
	}
}

func TestSmallRequests(t *testing.T) {
	r := start(t)
	same(t, r.control.ask("kernel_info_request", object{})["protocol_version"], "5.5")
	same(t, r.shell.ask("is_complete_request", object{"code": "x"}), object{"status": "incomplete", "indent": ""})
	same(t, r.shell.ask("inspect_request", object{"code": "x"}), object{"status": "ok", "found": false, "data": object{}, "metadata": object{}})
	same(t, r.shell.ask("comm_info_request", object{}), object{"status": "ok", "comms": object{}})
	closed := r.iopub.outputs(r.shell.send("comm_open", object{"comm_id": "c1"}))[0]
	same(t, []any{closed.kind, closed.content["comm_id"]}, "[comm_close c1]")
}

func TestACommAnswersWhileItIsOpen(t *testing.T) {
	r := start(t)
	published := func(kind string, content object) (all []any) {
		for _, msg := range r.iopub.outputs(r.shell.send(kind, content)) {
			all = append(all, msg.kind, msg.content["data"])
		}
		return all
	}
	question := object{"comm_id": "c", "data": object{"n": 1}}
	same(t, published("comm_open", object{"comm_id": "c", "target_name": "echo"}), "[]")
	same(t, published("comm_msg", question), "[comm_msg map[n:1]]")
	same(t, r.shell.ask("comm_info_request", object{})["comms"], "map[c:map[target_name:echo]]")
	same(t, r.shell.ask("comm_info_request", object{"target_name": "other"})["comms"], "map[]")
	same(t, published("comm_close", object{"comm_id": "c"}), "[]")
	same(t, published("comm_msg", question), "[comm_close map[]]")
}

func TestHistory(t *testing.T) {
	r := start(t)
	for _, code := range []string{"a.b", "axb", "c", "a.b"} {
		r.shell.ask("execute_request", object{"code": code})
	}
	for want, query := range map[string]object{
		"[[1 3 c] [1 4 a.b]]":   {"hist_access_type": "tail", "n": 2},
		"[[1 4 [a.b <nil>]]]":   {"hist_access_type": "tail", "n": 1, "output": true},
		"[[1 2 axb]]":           {"hist_access_type": "range", "start": 2, "stop": 3},
		"[]":                    {"hist_access_type": "range", "session": -1},
		"[[1 1 a.b] [1 4 a.b]]": {"hist_access_type": "search", "pattern": "a.*"},
		"[[1 2 axb] [1 4 a.b]]": {"hist_access_type": "search", "pattern": "a?b", "unique": true},
	} {
		same(t, r.shell.ask("history_request", query)["history"], want)
	}
}

func TestHistoryKeepsNoPassword(t *testing.T) {
	var h history
	h.add(1, "count\nuse \"postgres://me:hunter2@host/db\", table(t)")
	same(t, h.cells[0].code, "count\nuse \"postgres://me:***@host/db\", table(t)")
}

func TestHistoryIsBounded(t *testing.T) {
	var h history
	for i := range 2 * maxHistoryCells {
		h.add(i, "x")
	}
	same(t, len(h.cells), maxHistoryCells)
	h.add(0, strings.Repeat("x", maxHistoryBytes-1))
	same(t, len(h.cells), 2)
}

func TestShutdownStopsTheCellAndDeliversTheLastMessages(t *testing.T) {
	r := start(t)
	cell := r.begin(r.shell)
	id := r.control.send("shutdown_request", object{"restart": true})
	<-r.ended
	same(t, r.control.reply(id), object{"status": "ok", "restart": true})
	same(t, r.shell.reply(cell)["ename"], "Interrupted")
	same(t, len(r.iopub.outputs(id)), 0)
}
