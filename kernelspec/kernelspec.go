// Package kernelspec registers the kernel with Jupyter: kernel.json, its logos, and the
// extension that highlights TabDat in JupyterLab and Notebook. It writes and removes only
// the two folders that carry TabDat's name, and the line of jupyter_config.py by which nbconvert colours its code.
package kernelspec

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/tabdat/tabdat-jupyter/kernelspec/internal/labextension"
	"github.com/tabdat/tabdat-jupyter/kernelspec/internal/spec"
	"github.com/tabdat/tabdat-jupyter/runtime"
)

// Name is the kernel's name, as in jupyter console --kernel tabdat.
const Name = spec.Name

// Place is one of the folders in which Jupyter looks for kernels.
type Place struct{ dataDir, configDir, prefix string }

// ForUser gives the place that every Jupyter of this user reads.
func ForUser() (Place, error) {
	dataDir, err := spec.UserDir()
	return Place{dataDir: dataDir, configDir: spec.UserConfigDir()}, err
}

// InPrefix gives the place of the Python environment in that folder.
func InPrefix(folder string) (Place, error) {
	prefix, err := filepath.Abs(folder)
	return Place{spec.PrefixDir(prefix), spec.PrefixConfigDir(prefix), prefix}, err
}

// InActiveEnvironment gives the place of the Python on PATH.
func InActiveEnvironment() (Place, error) {
	prefix, err := spec.SysPrefix()
	if err != nil {
		return Place{}, err
	}
	return InPrefix(prefix)
}

// Folder gives the folder that holds kernel.json, once the kernel is installed.
func (p Place) Folder() string { return spec.KernelDir(p.dataDir) }

// Install registers a program, by its absolute path, in place of any earlier one. Jupyter will run it with
// the arguments kernel -f CONNECTION_FILE. Install records and gives a Python that has Polars, or "" if it finds none.
// The kernel works without a line in Jupyter's settings, so failing to add it is only a warning on standard error.
func Install(place Place, executable string) (python string, err error) {
	words := runtime.Vocabulary()
	installation := spec.Installation{
		Executable: executable, Python: spec.FindPolars(place.prefix),
		Vocabulary: labextension.Vocabulary{Commands: words.Commands, Prefixes: words.Prefixes, Options: words.Options, Functions: words.Functions},
	}
	if err := spec.Install(place.dataDir, installation); err != nil {
		return installation.Python, err
	}
	if err := spec.AddConfig(place.configDir, place.dataDir); err != nil {
		fmt.Fprintln(os.Stderr, "warning: nbconvert will colour TabDat as Stata:", err)
	}
	return installation.Python, nil
}

// Uninstall removes what Install wrote.
func Uninstall(place Place) error {
	return errors.Join(spec.RemoveConfig(place.configDir, place.dataDir), spec.Uninstall(place.dataDir))
}

// Python gives the interpreter for runtime.Options: TABDAT_PYTHON, else the one that Install
// recorded if it still exists, else "".
func Python() string { return spec.Python() }
