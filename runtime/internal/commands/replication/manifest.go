// Package replication writes and verifies replication packages: a script, its inputs, and the results that it must give.
//
// A package is a promise. Every later release must verify it, so what the manifest's fields mean and how its
// digests are made never change within a format version. A package is also a stranger's work, so nothing in it is trusted.
package replication

import (
	"encoding/json"
	"io/fs"
	"slices"
	"strconv"

	"github.com/tabdat/tabdat-jupyter/lang"
)

const (
	formatName    = "tabdat-replication"
	formatVersion = 1
)

// The names that a package keeps for itself.
const (
	manifestName = "manifest.json"
	scriptName   = "script.td"
	readmeName   = "README.txt"
	valuesName   = "expected-data.csv"
	// externalName is the folder of the files that lay outside the author's working folder.
	externalName = "external"
)

type manifest struct {
	Format        string `json:"format"`
	FormatVersion int    `json:"format_version"`
	TabDat        string `json:"tabdat_version"`
	Platform      string `json:"platform"`
	// Withheld says that the inputs are not in the package, and that its results are veiled.
	Withheld bool `json:"inputs_withheld"`
	// Files are the package's own, but for the manifest.
	Files  []file `json:"files"`
	Inputs []file `json:"inputs"`
	results
}

type file struct {
	// Path is from the package's folder, with slashes.
	Path   string `json:"path"`
	Bytes  int64  `json:"bytes"`
	SHA256 string `json:"sha256"`
}

type results struct {
	Data   table   `json:"data"`
	Models []model `json:"models"`
}

type table struct {
	Rows      int64      `json:"rows"`
	Variables []variable `json:"variables"`
}

type variable struct {
	Name string `json:"name"`
	Type string `json:"type"`
	// Labels are the variable's label, its format and its value labels.
	Labels map[string]string `json:"labels,omitempty"`
	// Digest is of every value, in order.
	Digest string  `json:"digest"`
	Sketch *sketch `json:"sketch,omitempty"`
}

// sketch tells how far floating-point values have moved, without holding them.
type sketch struct {
	// Sum is that of the finite values, each with a random weight of 1 to 2 and a random sign.
	Sum number `json:"sum"`
	// Others is the digest of where the missing and the infinite values are.
	Others string `json:"others"`
	// norm is the root of the finite values' sum of squares.
	norm float64
}

type model struct {
	// Name is empty for the last model.
	Name       string            `json:"name"`
	Command    string            `json:"command"`
	Outcome    string            `json:"outcome"`
	Terms      []term            `json:"terms"`
	Statistics map[string]string `json:"statistics"`
}

type term struct {
	Name        string `json:"name"`
	Omitted     bool   `json:"omitted,omitempty"`
	Coefficient number `json:"coefficient"`
	// Covariances are with the terms before it, and last with itself.
	Covariances []number `json:"covariances"`
}

// number is written as text, since JSON has no NaN and no infinity.
type number float64

func (n number) String() string { return strconv.FormatFloat(float64(n), 'g', -1, 64) }

func (n number) MarshalText() ([]byte, error) { return []byte(n.String()), nil }

func (n *number) UnmarshalText(text []byte) error {
	value, err := strconv.ParseFloat(string(text), 64)
	*n = number(value)
	return err
}

func readManifest(folder fs.FS) (m manifest, err error) {
	text, err := fs.ReadFile(folder, manifestName)
	if err != nil {
		return m, refusal("it has no %s, so it is no replication package", manifestName).Hintf("bundle FILE.zip writes one")
	}
	// A later format's other fields may be of any shape, so its version counts before any error in them.
	switch err := json.Unmarshal(text, &m); {
	case m.Format == formatName && m.FormatVersion > formatVersion:
		return m, refusal("its format has version %d, and this TabDat reads up to %d", m.FormatVersion, formatVersion).Hintf("it was made by TabDat %q", m.TabDat)
	case err != nil:
		return m, refusal("its %s is damaged: %v", manifestName, err)
	case m.Format != formatName || m.FormatVersion < 1:
		return m, refusal("its %s is not that of a TabDat replication package", manifestName)
	}
	for _, listed := range slices.Concat(m.Files, m.Inputs) {
		if !isPlainName(listed.Path) {
			return m, refusal("its %s lists %q, which is not within the package", manifestName, listed.Path)
		}
	}
	return m, nil
}

func refusal(format string, args ...any) *lang.Error {
	return lang.Errorf(lang.FileError, "cannot verify the package: "+format, args...)
}
