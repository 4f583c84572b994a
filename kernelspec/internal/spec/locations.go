package spec

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"runtime"
)

// UserDir gives the data folder that every Jupyter of this user reads.
func UserDir() (string, error) {
	if dir := os.Getenv("JUPYTER_DATA_DIR"); dir != "" {
		return dir, nil
	}
	home, err := os.UserHomeDir()
	if runtime.GOOS == "darwin" {
		return filepath.Join(home, "Library", "Jupyter"), err
	}
	return filepath.Join(cmp.Or(os.Getenv("XDG_DATA_HOME"), filepath.Join(home, ".local", "share")), "jupyter"), err
}

// UserConfigDir gives the folder of this user's settings for Jupyter.
func UserConfigDir() string {
	// With no home, nothing can be written, and least of all in the working folder.
	home, _ := os.UserHomeDir()
	return cmp.Or(os.Getenv("JUPYTER_CONFIG_DIR"), filepath.Join(cmp.Or(home, os.DevNull), ".jupyter"))
}

// PrefixConfigDir gives the folder of Jupyter's settings in the Python environment at prefix.
func PrefixConfigDir(prefix string) string { return filepath.Join(prefix, "etc", "jupyter") }

// PrefixDir gives the data folder of the Python environment at prefix.
func PrefixDir(prefix string) string { return filepath.Join(prefix, "share", "jupyter") }

// SysPrefix gives the prefix of the active Python environment.
func SysPrefix() (string, error) {
	if prefix := askFirst([]string{"python3", "python"}, "import sys; print(sys.prefix)"); prefix != "" {
		return prefix, nil
	}
	return "", errors.New("there is no Python on PATH; activate the environment, or name it with --prefix")
}

// dataDirs lists where an installation may be, as far as that is known without starting Python.
func dataDirs() []string {
	dirs := filepath.SplitList(os.Getenv("JUPYTER_PATH"))
	if prefix := cmp.Or(os.Getenv("VIRTUAL_ENV"), os.Getenv("CONDA_PREFIX")); prefix != "" {
		dirs = append(dirs, PrefixDir(prefix))
	}
	if dir, err := UserDir(); err == nil {
		dirs = append(dirs, dir)
	}
	return append(dirs, PrefixDir("/usr/local"), PrefixDir("/usr"))
}
