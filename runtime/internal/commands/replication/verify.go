package replication

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"

	"github.com/tabdat/tabdat-jupyter/internal/version"
	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/command"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/engine"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/script"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/wording"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

// NotReproduced is the type of the failure that says that a package was checked, and that something differs.
const NotReproduced = "NotReproduced"

const platform = runtime.GOOS + "/" + runtime.GOARCH

// Verifier runs packages again, each in a confined session of its own.
type Verifier struct {
	Catalog *command.Catalog
	Python  string
	// Inputs are the files and folders in which to find the inputs that a package lacks.
	Inputs []string
	limits engine.Limits
}

// Verify gives a table of what was checked. It has a Failure unless all is the same.
func (v Verifier) Verify(ctx context.Context, archive string) result.Outcome {
	outcome := result.Outcome{Command: "verify"}
	m, findings, err := v.check(ctx, archive)
	if ctx.Err() != nil {
		err = lang.Errorf(lang.Interrupted, "interrupted")
	}
	if err != nil {
		mistake, isOurs := errors.AsType[*lang.Error](err)
		if !isOurs {
			mistake = refusal("%w", err)
		}
		outcome.Failure = &result.Failure{Type: string(mistake.Kind), Message: printable(mistake.Message), Hint: mistake.Hint}
		return outcome
	}
	outcome.Blocks = reportOf(findings)
	note := func(format string, args ...any) {
		outcome.Blocks = append(outcome.Blocks, result.Note{Text: printable(fmt.Sprintf(format, args...))})
	}
	if m.TabDat != version.Number || m.Platform != platform {
		note("The package was made by TabDat %s on %s, and this is %s on %s.", m.TabDat, m.Platform, version.Number, platform)
	}
	if differing := slices.DeleteFunc(slices.Clone(findings), func(f finding) bool { return f.differences == nil }); len(differing) > 0 {
		subjects := namesOf(differing, func(f finding) string { return f.subject })
		outcome.Failure = &result.Failure{Type: NotReproduced, Message: "not as the package records: " + printable(wording.Listed(subjects))}
	} else if slices.ContainsFunc(findings, func(f finding) bool { return f.rounded }) {
		note("Every result is the same, but for rounding: the relative tolerance is %g for data and %g for models.", dataTolerance, modelTolerance)
	} else {
		note("Every result is the same.")
	}
	return outcome
}

func (v Verifier) check(ctx context.Context, archive string) (m manifest, findings []finding, err error) {
	session, err := script.NewSession(v.Catalog, command.Host{}, v.Python)
	if err != nil {
		return m, nil, err
	}
	defer func() { err = errors.Join(err, session.Close()) }()
	folder, err := session.Confine(ctx)
	if err != nil {
		return m, nil, err
	}
	root, err := os.OpenRoot(folder)
	if err != nil {
		return m, nil, err
	}
	defer func() { _ = root.Close() }()
	unpacked, err := unpack(ctx, archive, root)
	if err == nil {
		m, err = readManifest(root.FS())
	}
	var key secret
	if err == nil && m.Withheld {
		key, err = supply(ctx, m.Inputs, v.Inputs, root)
	}
	if err == nil {
		err = session.Look(ctx, func(ctx context.Context, c *command.Call) error { return c.Engines.Limit(ctx, v.limits) })
	}
	if err != nil {
		return m, nil, err
	}
	// The script must not be able to rewrite the values that it is held to.
	recorded := filepath.Join(filepath.Dir(folder), valuesName)
	if !slices.ContainsFunc(m.Files, func(f file) bool { return f.Path == valuesName && slices.Contains(unpacked, f) }) {
		recorded = ""
	} else if err := os.Rename(filepath.Join(folder, valuesName), recorded); err != nil {
		return m, nil, err
	}
	findings = checkFiles(m, unpacked)
	if failure := runScript(ctx, session, folder); failure != "" {
		return m, append(findings, finding{subject: "results", differences: []string{failure}}), nil
	}
	err = session.Look(ctx, func(ctx context.Context, c *command.Call) error {
		findings = append(findings, compare(ctx, c, m.results, key, recorded)...)
		return ctx.Err()
	})
	return m, findings, err
}

// runScript says why a package's script did not run to its end, or gives "".
func runScript(ctx context.Context, session *script.Session, folder string) (failure string) {
	text, err := lang.ReadScript(filepath.Join(folder, scriptName))
	if err != nil {
		return scriptName + " cannot be read as a script"
	}
	session.Run(ctx, script.Cell{Text: text, File: scriptName}, script.Listener{Outcome: func(outcome result.Outcome) {
		if f := outcome.Failure; f != nil {
			failure = fmt.Sprintf("%s stops at line %d, %s: %s", scriptName, f.Line, outcome.Command, f.Message)
		}
	}})
	return failure
}

func compare(ctx context.Context, c *command.Call, was results, key secret, recordedValues string) []finding {
	values := ""
	if recordedValues != "" {
		values = c.Files.Workspace.NewPath(".csv")
	}
	now, err := record(ctx, c, key, values)
	data := finding{subject: "data"}
	if err != nil {
		data.differ("%v", err)
	} else {
		data = compareData(was.Data, now.Data, key, recordedValues, values)
	}
	return append([]finding{data}, compareModels(was.Models, now.Models, key)...)
}
