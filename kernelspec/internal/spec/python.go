package spec

import (
	"context"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

const (
	chosenPythonVariable = "TABDAT_PYTHON"
	// recordedPythonVariable is set by kernel.json. It has a name of its own, since Jupyter
	// would let the file override the user's TABDAT_PYTHON.
	recordedPythonVariable = "TABDAT_RECORDED_PYTHON"

	pythonTimeout = 20 * time.Second
)

// FindPolars looks for a Python that has Polars: the user's choice, then that of the
// environment at prefix, Jupyter's own, and those on PATH. It gives "" when there is none.
func FindPolars(prefix string) string {
	candidates := []string{os.Getenv(chosenPythonVariable)}
	if prefix != "" {
		candidates = append(candidates, filepath.Join(prefix, "bin", "python"))
	}
	if jupyter, err := exec.LookPath("jupyter"); err == nil {
		candidates = append(candidates, filepath.Join(filepath.Dir(jupyter), "python"))
	}
	// sys.path[0] is the working folder, where a folder named polars is not the package.
	return askFirst(append(candidates, "python3", "python"),
		"import sys; sys.path = [p for p in sys.path if p]; import importlib.util as u; u.find_spec('polars').origin; print(sys.executable)")
}

// askFirst gives what the first Python that can run the program prints.
func askFirst(pythons []string, program string) string {
	for _, python := range pythons {
		ctx, cancel := context.WithTimeout(context.Background(), pythonTimeout)
		answer, err := exec.CommandContext(ctx, python, "-c", program).Output()
		cancel()
		if err == nil {
			return strings.TrimSuffix(string(answer), "\n")
		}
	}
	return ""
}

// Python gives the interpreter for the Polars worker: TABDAT_PYTHON, else the one recorded at
// install if it still exists, else "", which leaves the choice to PATH.
func Python() string {
	if chosen := os.Getenv(chosenPythonVariable); chosen != "" {
		return chosen
	}
	recorded := os.Getenv(recordedPythonVariable)
	if recorded == "" {
		recorded = installedPython()
	}
	if _, err := os.Stat(recorded); err != nil {
		return ""
	}
	return recorded
}

// installedPython reads the record itself, for a script that Jupyter did not start.
func installedPython() string {
	for _, dir := range dataDirs() {
		var installed kernelJSON
		data, err := os.ReadFile(filepath.Join(KernelDir(dir), "kernel.json"))
		if err == nil && json.Unmarshal(data, &installed) == nil {
			return strings.ReplaceAll(installed.Env[recordedPythonVariable], "$$", "$")
		}
	}
	return ""
}
