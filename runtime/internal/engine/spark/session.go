package spark

import (
	"context"
	"crypto/tls"
	"errors"
	"io"
	"maps"
	"math"
	"sync"
	"time"

	"github.com/google/uuid"
	"google.golang.org/grpc"
	"google.golang.org/grpc/connectivity"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/keepalive"
	"google.golang.org/grpc/metadata"
)

const service = "/spark.connect.SparkConnectService/"

const (
	// patience bounds the calls that start no job, and after which we go on regardless.
	patience = 5 * time.Second
	// longestGreeting allows for a server that has only just started, or is busy.
	longestGreeting = time.Minute
	// pingInterval is the shortest that gRPC's servers put up with.
	pingInterval = 5 * time.Minute
)

// settings are those on which the meaning of our plans depends. They hold for our session alone.
var settings = map[string]string{
	"spark.sql.caseSensitive":    "true",
	"spark.sql.session.timeZone": "UTC",
	// What has no answer is then missing, and the random stream's products wrap around.
	"spark.sql.ansi.enabled":                         "false",
	"spark.sql.decimalOperations.allowPrecisionLoss": "false",
	"spark.sql.variable.substitute":                  "false",
	"spark.sql.files.ignoreCorruptFiles":             "false",
	"spark.sql.files.ignoreMissingFiles":             "false",
	"spark.sql.legacy.parquet.nanosAsLong":           "true",
	"spark.sql.parquet.datetimeRebaseModeInRead":     "CORRECTED",
	"spark.sql.parquet.datetimeRebaseModeInWrite":    "CORRECTED",
	"spark.sql.parquet.int96RebaseModeInRead":        "CORRECTED",
	"spark.sql.parquet.outputTimestampType":          "TIMESTAMP_MICROS",
	// Statistics leave NaN out, so they cannot answer max(x).
	"spark.sql.parquet.aggregatePushdown": "false",
	// Numbering rows would otherwise keep a copy of them that nothing frees.
	"pandas_on_Spark.compute.default_index_cache": `"NONE"`,
	// Spark would leave wide summaries uncompiled, and would compile methods that are too long for Java to optimize.
	"spark.sql.codegen.hugeMethodLimit": "8000",
	"spark.sql.codegen.maxFields":       "400",
	// A small result is then cached in few parts.
	"spark.sql.optimizer.canChangeCachedPlanOutputPartitioning": "true",
	// Each step of a plan takes one or two.
	"spark.sql.analyzer.maxIterations": "10000",
	// These two grow faster than a plan does.
	"spark.sql.constraintPropagation.enabled": "false",
	"spark.sql.maxPlanStringLength":           "20000",
}

// session is one of Spark's, with the connection to it.
type session struct {
	address    address
	connection *grpc.ClientConn
	id         string
	// serverID is the server's own name for it, by which a server that was started again knows that it is not the same.
	serverID string

	views map[*view]definition
	mutex sync.Mutex
}

func openSession(ctx context.Context, at address) (*session, error) {
	transport := insecure.NewCredentials()
	if at.secure {
		transport = credentials.NewTLS(&tls.Config{MinVersion: tls.VersionTLS12})
	}
	connection, err := grpc.NewClient("passthrough:///"+at.server, grpc.WithTransportCredentials(transport),
		grpc.WithKeepaliveParams(keepalive.ClientParameters{Time: pingInterval}), grpc.WithDefaultCallOptions(grpc.MaxCallRecvMsgSize(math.MaxInt32)))
	if err != nil {
		return nil, err
	}
	s := &session{address: at, connection: connection, id: uuid.NewString(), views: map[*view]definition{}}
	greeting, cancel := context.WithTimeout(ctx, longestGreeting)
	defer cancel()
	if s.serverID, err = s.configure(greeting, settings); err != nil {
		_ = connection.Close()
		return nil, err
	}
	return s, nil
}

func (s *session) configure(ctx context.Context, values map[string]string) (serverID string, err error) {
	var pairs []object
	for key, value := range values {
		pairs = append(pairs, object{"key": key, "value": value})
	}
	answer, err := s.call(ctx, "Config", object{"operation": object{"set": object{"pairs": pairs}}})
	return answer.value("server_side_session_id").String(), err
}

func (s *session) settingsOf(ctx context.Context, keys ...string) (map[string]string, error) {
	answer, err := s.call(ctx, "Config", object{"operation": object{"get": object{"keys": keys}}})
	values := map[string]string{}
	for _, pair := range answer.parts("pairs") {
		values[pair.value("key").String()] = pair.value("value").String()
	}
	return values, err
}

// close also ends the session, if the server is still there.
func (s *session) close() {
	ctx, cancel := context.WithTimeout(context.Background(), 2*patience)
	defer cancel()
	// Cached rows belong to the server, and would outlast the session.
	for v := range maps.Clone(s.views) {
		if s.drop(ctx, v) != nil {
			break
		}
	}
	_, _ = s.call(ctx, "ReleaseSession", object{})
	_ = s.connection.Close()
}

func (s *session) outgoing(ctx context.Context) context.Context {
	headers := metadata.New(s.address.headers)
	if s.address.token != "" {
		headers.Set("authorization", "Bearer "+s.address.token)
	}
	return metadata.NewOutgoingContext(ctx, headers)
}

func (s *session) signed(method string, fields object) object {
	fields["session_id"], fields["user_context"], fields["client_type"] = s.id, object{"user_id": s.address.user}, "tabdat"
	if s.serverID != "" && method != "ReleaseSession" {
		fields["client_observed_server_side_session_id"] = s.serverID
	}
	return fields
}

func (s *session) call(ctx context.Context, method string, fields object) (reply, error) {
	answer := newMessage(method + "Response")
	request, err := encode(method+"Request", s.signed(method, fields))
	if err == nil {
		err = s.connection.Invoke(s.outgoing(ctx), service+method, request, answer.Interface())
	}
	return answer, err
}

// execute runs a plan, and hands on each reply. If that ends early, so does the work on the server.
func (s *session) execute(ctx context.Context, plan object, each func(reply) error) error {
	operation := uuid.NewString()
	request, err := encode("ExecutePlanRequest", s.signed("ExecutePlan", object{"operation_id": operation, "plan": plan}))
	if err != nil {
		return err
	}
	streaming, cancel := context.WithCancel(s.outgoing(ctx))
	defer cancel()
	stream, err := s.connection.NewStream(streaming, &grpc.StreamDesc{ServerStreams: true}, service+"ExecutePlan")
	if err != nil {
		return err
	}
	// A failure to send is given again, with its cause, by the first attempt to receive.
	_, _ = stream.SendMsg(request), stream.CloseSend()
	for {
		answer := newMessage("ExecutePlanResponse")
		if err = stream.RecvMsg(answer.Interface()); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil && ctx.Err() == nil {
			return err
		} else if err == nil {
			err = each(answer)
		}
		if err != nil {
			s.interrupt(ctx, operation)
			return err
		}
	}
}

// interrupt is needed because a job goes on when its client hangs up.
func (s *session) interrupt(ctx context.Context, operation string) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), patience)
	defer cancel()
	_, _ = s.call(ctx, "Interrupt", object{"interrupt_type": "INTERRUPT_TYPE_OPERATION_ID", "operation_id": operation})
}

// reconnect gives a connection that has failed one attempt, at once.
func (s *session) reconnect(ctx context.Context) {
	if s.connection.GetState() == connectivity.TransientFailure {
		const longestAttempt = 2 * time.Second
		ctx, cancel := context.WithTimeout(ctx, longestAttempt)
		defer cancel()
		s.connection.ResetConnectBackoff()
		s.connection.WaitForStateChange(ctx, connectivity.TransientFailure)
	}
}

func (s *session) isReady() bool {
	state := s.connection.GetState()
	return state == connectivity.Ready || state == connectivity.Idle
}
