package state

import "github.com/tabdat/tabdat-jupyter/internal/zone"

// Settings are what the set command changes.
type Settings struct {
	// MaxRows and MaxColumns bound each table that is shown.
	MaxRows, MaxColumns int64
	// Rerun makes a notebook cell that is run again take back its changes first.
	Rerun bool
	// GraphFormat is png or svg.
	GraphFormat string
	// ArtifactDir is where charts go outside Jupyter.
	ArtifactDir string
	// GraphOpen opens a saved chart in the system's viewer, from a terminal.
	GraphOpen bool
	// Zone is the one in which times with a zone are shown, and have their days and hours.
	Zone zone.Zone
	// MemoryBytes and Threads bound the engines; zero leaves each its own default.
	MemoryBytes int64
	Threads     int
	// Cluster is the address of the server for remote data, or "" for the one that the environment names. It may hold a secret.
	Cluster string
}

// DefaultSettings gives those with which a session starts.
func DefaultSettings(notebook bool) Settings {
	settings := Settings{MaxRows: 1000, MaxColumns: 1000, Rerun: true, GraphFormat: "png", ArtifactDir: "artifacts"}
	if notebook {
		// A notebook keeps its output in its file, and a browser must lay all of it out.
		settings.MaxRows, settings.MaxColumns = 100, 50
	}
	return settings
}
