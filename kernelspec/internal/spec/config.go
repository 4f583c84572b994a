package spec

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/tabdat/tabdat-jupyter/internal/exports"
)

// Jupyter has no folder in which a package can leave settings for nbconvert, so ours are loaded by one line
// in the file that all of its programs read. The line does nothing once the kernel's folder is gone.

func configPath(configDir string) string { return filepath.Join(configDir, "jupyter_config.py") }

// configLine is ASCII, whatever the file's encoding. Go's escapes are also Python's.
func configLine(dataDir string) (string, error) {
	folder, err := filepath.Abs(KernelDir(dataDir))
	return fmt.Sprintf("load_subconfig(%q, %+q)  # Colours exports; tabdat uninstall removes this line.\n", exports.JupyterConfig, folder), err
}

// AddConfig has Jupyter load the settings that were installed in dataDir. It only ever appends to the user's own.
func AddConfig(configDir, dataDir string) error {
	line, err := configLine(dataDir)
	if err != nil {
		return err
	}
	present, err := os.ReadFile(configPath(configDir))
	switch {
	case errors.Is(err, fs.ErrNotExist):
		err = os.MkdirAll(configDir, 0o755)
	case strings.Contains(string(present), line):
		return nil
	case len(present) > 0 && present[len(present)-1] != '\n':
		line = "\n" + line
	}
	if err != nil {
		return err
	}
	file, err := os.OpenFile(configPath(configDir), os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o644)
	if err != nil {
		return err
	}
	_, err = file.WriteString(line)
	return errors.Join(err, file.Close())
}

// RemoveConfig takes out what AddConfig added, and the file if it holds nothing else.
func RemoveConfig(configDir, dataDir string) error {
	line, err := configLine(dataDir)
	if err != nil {
		return err
	}
	// What cannot be read was not added to.
	present, _ := os.ReadFile(configPath(configDir))
	before, after, found := strings.Cut(string(present), line)
	switch {
	case !found:
		return nil
	case before+after == "":
		return os.Remove(configPath(configDir))
	}
	return os.WriteFile(configPath(configDir), []byte(before+after), 0o644)
}
