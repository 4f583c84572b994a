// Package config reads a session's first settings from a TOML file. Each key is run as a set
// command, so the file has no vocabulary and no rules of its own.
package config

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/BurntSushi/toml"

	"github.com/tabdat/tabdat-jupyter/internal/lexical"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/script"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

const defaultPath = ".tabdat.toml"

// Apply gives a session the settings in a file. With no path it reads the first that exists of
// .tabdat.toml in the working folder and the user's own.
func Apply(session *script.Session, path string) error {
	if path != "" {
		return applyFile(session, path)
	}
	for _, file := range append([]string{defaultPath}, usersPath()...) {
		if err := applyFile(session, file); !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, syscall.ENOTDIR) {
			return err
		}
	}
	return nil
}

// usersPath gives none for a user without a home. It follows the XDG Base Directory Specification on
// every system, which os.UserConfigDir does not on macOS.
func usersPath() []string {
	folder := os.Getenv("XDG_CONFIG_HOME")
	if !filepath.IsAbs(folder) {
		home, err := os.UserHomeDir()
		if err != nil {
			return nil
		}
		folder = filepath.Join(home, ".config")
	}
	return []string{filepath.Join(folder, "tabdat", "config.toml")}
}

func applyFile(session *script.Session, file string) error {
	var settings map[string]any
	if _, err := toml.DecodeFile(file, &settings); err != nil {
		return fmt.Errorf("cannot read the settings in %s: %w", file, err)
	}
	for _, name := range slices.Sorted(maps.Keys(settings)) {
		if err := set(session, name, settings[name]); err != nil {
			return fmt.Errorf("%s: %s: %w", file, name, err)
		}
	}
	return nil
}

func set(session *script.Session, name string, value any) error {
	if known := session.Catalog().Settings(); !slices.Contains(known, name) {
		return fmt.Errorf("there is no such setting; the settings are %s", strings.Join(known, ", "))
	}
	typed, err := asTyped(value)
	if err != nil {
		return err
	}
	session.Run(context.Background(), script.Cell{Text: "set " + name + " " + typed}, script.Listener{Outcome: func(outcome result.Outcome) {
		if outcome.Failure != nil {
			err = errors.New(outcome.Failure.Message)
		}
	}})
	return err
}

func asTyped(value any) (string, error) {
	switch value := value.(type) {
	case bool:
		if value {
			return "on", nil
		}
		return "off", nil
	case int64:
		return fmt.Sprint(value), nil
	case string:
		if !strings.ContainsAny(value, "\r\n") {
			return lexical.Quote(value), nil
		}
	}
	return "", errors.New("expected one line of text, a whole number, true or false")
}
