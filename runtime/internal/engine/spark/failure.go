package spark

import (
	"regexp"
	"strings"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/tabdat/tabdat-jupyter/internal/secrets"
	"github.com/tabdat/tabdat-jupyter/lang"
)

// changedSource starts the error that our own plans raise.
const changedSource = "tabdat: changed: "

// says reports whether an error is the server's, and holds any of some texts.
func says(err error, texts ...string) bool {
	failure, isOfServer := status.FromError(err)
	for _, text := range texts {
		if isOfServer && strings.Contains(failure.Message(), text) {
			return true
		}
	}
	return false
}

// isForgotten reports whether the server no longer has our session, as after a restart or an idle hour. It has then run nothing.
func isForgotten(err error) bool {
	return says(err, "INVALID_HANDLE.SESSION_CHANGED", "INVALID_HANDLE.SESSION_CLOSED", "INVALID_HANDLE.SESSION_NOT_FOUND")
}

// lostCheckpoint reports whether executors took with them rows whose plan only we still have.
func lostCheckpoint(err error) bool { return says(err, "CHECKPOINT_RDD_BLOCK_ID_NOT_FOUND") }

func isUnreachable(err error) bool {
	return status.Code(err) == codes.Unavailable || status.Code(err) == codes.DeadlineExceeded
}

var (
	changedFile = regexp.MustCompile(changedSource + `(\S+)`)
	// stackFrames is where Java's own account of an error begins.
	stackFrames = regexp.MustCompile(`(?s)\n\s*(at |Driver stacktrace|JVM stacktrace).*|SQLSTATE: .*`)
)

// explain words an error of the server at an address. wasConnected says that it had answered before.
func explain(err error, at address, wasConnected bool) error {
	failure, isOfServer := status.FromError(err)
	if err == nil || !isOfServer {
		return err
	}
	reason := failure.Message()
	if at.token != "" {
		reason = strings.ReplaceAll(reason, at.token, secrets.Mask)
	}
	changed := changedFile.FindStringSubmatch(reason)
	reason = strings.TrimSpace(stackFrames.ReplaceAllString(reason, ""))
	if reason == "" {
		reason = "it gave no reason, as when it runs out of memory or of stack; its log may say more"
	}
	const longestReason = 600
	reason = strings.ToValidUTF8(reason[:min(len(reason), longestReason)], "")
	switch {
	case isUnreachable(err) && wasConnected:
		return lang.Errorf(lang.ExecutionError, "lost the connection to the Spark server at %s: %s", at.server, reason).
			Hintf("once it is back, run the command again; local data work without it")
	case isUnreachable(err):
		return lang.Errorf(lang.ExecutionError, "no Spark Connect server answers at %s: %s", at.server, reason).Hintf("%s", unreachedHint(at, reason))
	case failure.Code() == codes.Unauthenticated || failure.Code() == codes.PermissionDenied:
		return lang.Errorf(lang.ExecutionError, "the Spark server at %s refused us: %s", at.server, reason).
			Hintf("end its address with /;token=TOKEN, or check that the token is still good")
	case lostCheckpoint(err):
		return errLostRows()
	case changed != nil:
		return lang.Errorf(lang.FileError, "%s has changed since it was opened", changed[1]).Hintf("use the data again")
	case says(err, "PATH_NOT_FOUND", "FILE_NOT_EXIST", "FileNotFoundException"):
		return lang.Errorf(lang.FileError, "the data's source is gone: %s", reason).Hintf("use the data again")
	case says(err, "PARQUET_COLUMN_DATA_TYPE_MISMATCH", "PARQUET_TYPE_ILLEGAL", "PARQUET_TYPE_NOT_SUPPORTED"):
		return lang.Errorf(lang.FileError, "Spark cannot read a column: %s", reason).Hintf("drop that variable, or use the data with engine=duckdb")
	case says(err, "StackOverflowError", "too many levels of nesting"):
		return lang.Errorf(lang.LimitExceeded, "the steps that made these data are more than Spark can plan").Hintf("undo some, save the data, and use that file")
	}
	return lang.Errorf(lang.ExecutionError, "Spark failed: %s", reason)
}

func errLostRows() error {
	return lang.Errorf(lang.ExecutionError, "the cluster lost some of the data while it sent them").Hintf("run the command again, which makes them anew")
}

func unreachedHint(at address, reason string) string {
	switch {
	case strings.Contains(reason, "certificate"):
		return "have this machine trust the server's certificate; on Linux, SSL_CERT_FILE can name its authority"
	case strings.Contains(reason, "handshake"):
		return "the address asks for TLS, as use_ssl=true or a token does, and that server does not speak it"
	case !at.secure && strings.Contains(reason, "preface"):
		return "if that server speaks TLS, end its address with /;use_ssl=true"
	}
	return howToStart
}
