package kernel_test

import (
	"context"
	"encoding/json"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/go-zeromq/zmq4"

	"github.com/tabdat/tabdat-jupyter/kernel"
)

// A real client is Jupyter, which writes the connection file and then starts the program.
func Example() {
	folder, err := os.MkdirTemp("", "")
	check(err)
	defer func() { _ = os.RemoveAll(folder) }()
	connectionFile := filepath.Join(folder, "connection.json")
	check(os.WriteFile(connectionFile, fmt.Appendf(nil, `{"transport": "ipc", "ip": %q, "key": "",
		"shell_port": 1, "iopub_port": 2, "stdin_port": 3, "control_port": 4, "hb_port": 5}`, filepath.Join(folder, "socket")), 0o600))

	ended := make(chan error)
	go func() { ended <- kernel.Serve(connectionFile, kernel.Options{Version: "1.0"}) }()

	client := zmq4.NewDealer(context.Background())
	defer func() { _ = client.Close() }()
	check(client.Dial("ipc://" + filepath.Join(folder, "socket-1")))
	fmt.Println(ask(client, "execute_request", `{"code": "let n = 6", "user_expressions": {"answer": "$n * 7"}}`)["user_expressions"])
	ask(client, "shutdown_request", `{}`)
	fmt.Println(<-ended)
	// Output:
	// map[answer:map[data:map[text/markdown:42 text/plain:42] metadata:map[] status:ok]]
	// <nil>
}

// ask sends an unsigned message of Jupyter's protocol, and gives the content of the reply.
func ask(client zmq4.Socket, kind, content string) (answer map[string]any) {
	header := fmt.Sprintf(`{"msg_id": %[1]q, "msg_type": %[1]q}`, kind)
	check(client.SendMulti(zmq4.NewMsgFromString([]string{"<IDS|MSG>", "", header, "{}", "{}", content})))
	reply, err := client.Recv()
	check(err)
	check(json.Unmarshal(reply.Frames[len(reply.Frames)-1], &answer))
	return answer
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
