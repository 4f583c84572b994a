package replication

import (
	"maps"
	"slices"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/wording"
)

// maxListedInputs is how many inputs are named one by one where nothing is the matter with them.
const maxListedInputs = 10

// checkFiles holds the files that were unpacked to the manifest's checksums. Withheld inputs were found by theirs.
func checkFiles(m manifest, unpacked []file) (findings []finding) {
	present := map[string]file{}
	for _, f := range unpacked {
		present[f.Path] = f
	}
	delete(present, manifestName)
	if m.Withheld {
		for _, input := range m.Inputs {
			present[input.Path] = input
		}
	}
	unnamed := 0
	for i, listed := range slices.Concat(m.Files, m.Inputs) {
		f := finding{subject: listed.Path, about: wording.Plural(listed.Bytes, "byte") + ", by SHA-256"}
		switch now, found := present[listed.Path]; {
		case !found:
			f.differ("it is not in the package")
		case now != listed:
			f.differ("it had %s and the SHA-256 %.12s…, and has %s and %.12s…", wording.Plural(listed.Bytes, "byte"), listed.SHA256, wording.Grouped(now.Bytes), now.SHA256)
		}
		if delete(present, listed.Path); f.differences == nil && i >= len(m.Files) && len(m.Inputs) > maxListedInputs {
			unnamed++
		} else {
			findings = append(findings, f)
		}
	}
	if unnamed > 0 {
		findings = append(findings, finding{subject: "inputs", about: wording.Plural(unnamed, "file") + ", by SHA-256"})
	}
	// A pattern in the script could take such a file in.
	for _, name := range slices.Sorted(maps.Keys(present)) {
		findings = append(findings, finding{subject: name, differences: []string{"it is not listed in " + manifestName}})
	}
	return findings
}
