package replication

import (
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/wording"
)

// secretOf reads the inputs, in the manifest's order, and gives them with the key that they make.
func secretOf(ctx context.Context, names []string, pathOf func(name string) string) (inputs []file, _ secret, _ error) {
	key := sha256.New()
	// Without this start, the key of one input would be its published checksum.
	key.Write([]byte(formatName + " key"))
	for _, name := range names {
		input, err := reading(pathOf(name), func(content io.Reader) (file, error) { return copyAs(ctx, name, key, content) })
		if err != nil {
			return nil, nil, err
		}
		inputs = append(inputs, input)
	}
	return inputs, key.Sum(nil), nil
}

// supply finds the withheld inputs among some files and folders, by their checksums alone, and copies them into the package's folder.
func supply(ctx context.Context, inputs []file, places []string, into *os.Root) (secret, error) {
	found, err := search(ctx, inputs, places)
	if err != nil {
		return nil, err
	}
	var lacking []string
	for _, input := range inputs {
		if other, named := found.byName[path.Base(input.Path)]; found.bySum[input.SHA256] == "" && named {
			lacking = append(lacking, fmt.Sprintf("%s (%s has another checksum)", input.Path, other))
		} else if found.bySum[input.SHA256] == "" {
			lacking = append(lacking, input.Path)
		}
	}
	if lacking != nil {
		return nil, refusal("it has only the checksums of its inputs, and still needs %s", wording.Listed(lacking)).
			Hintf("give the files, or a folder that holds them, with --inputs PATH")
	}
	for _, input := range inputs {
		made, err := reading(found.bySum[input.SHA256], func(content io.Reader) (file, error) { return create(ctx, into, input.Path, content) })
		if err != nil {
			return nil, refusal("%w", err)
		} else if made != input {
			return nil, refusal("%s changed while it was read", found.bySum[input.SHA256])
		}
	}
	_, key, err := secretOf(ctx, namesOf(inputs, func(f file) string { return f.Path }), func(name string) string { return filepath.Join(into.Name(), name) })
	return key, err
}

// candidates are the paths of files, by their base names and, where the size is an input's, by their checksums.
type candidates struct{ byName, bySum map[string]string }

func search(ctx context.Context, inputs []file, places []string) (candidates, error) {
	found := candidates{map[string]string{}, map[string]string{}}
	visit := func(at string, _ fs.DirEntry, err error) error {
		// What cannot be read is passed over, and is missed only if it was needed.
		info, statErr := os.Stat(at)
		if err != nil || statErr != nil || !info.Mode().IsRegular() {
			return ctx.Err()
		}
		found.byName[filepath.Base(at)] = at
		if slices.ContainsFunc(inputs, func(f file) bool { return f.Bytes == info.Size() && found.bySum[f.SHA256] == "" }) {
			if read, err := reading(at, func(content io.Reader) (file, error) { return copyAs(ctx, at, io.Discard, content) }); err == nil {
				found.bySum[read.SHA256] = at
			}
		}
		return ctx.Err()
	}
	for _, place := range places {
		start, err := filepath.EvalSymlinks(place)
		if err != nil {
			return found, refusal("there is no file or folder %s", place)
		}
		if err := filepath.WalkDir(start, visit); err != nil {
			return found, err
		}
	}
	return found, nil
}
