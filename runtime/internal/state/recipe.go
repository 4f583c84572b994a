package state

import (
	"cmp"
	"slices"

	"github.com/tabdat/tabdat-jupyter/internal/lexical"
)

// Recipe is a script that makes results again in a new session, with the files that it needs.
type Recipe struct {
	Script []string
	Files  []FileUse
	// Untraced are files that the session wrote, but that the script cannot make again.
	Untraced []Untraced
}

// FileUse is a name by which a command of the script reads or writes files.
type FileUse struct {
	// Name is empty for a file that was not named, but found beside those of the use before.
	Command, Name string
	Writes        bool
	// Paths are all that it stood for, and Inputs those of them that the script reads and does not make.
	Paths, Inputs []string
}

// Untraced is a file, and why the commands that made it are left out.
type Untraced struct {
	Path string
	*Obstacle
}

// Obstacle keeps a command out of a Recipe.
type Obstacle struct {
	Kind ObstacleKind
	// Subject is the file's name, the address or the command.
	Subject string
}

// ObstacleKind says what is the matter.
type ObstacleKind int

// The last two are obstacles only where the script may hold none of the data's values.
const (
	ChangedFile ObstacleKind = iota
	OnServer
	TypedRows
	QuotedValues
)

// Recipe gives that of what the command has read so far: the data, and the values in slots.
// Unlike History, it goes on through the files that the session wrote and read again, where nothing is in the way.
func (d *Draft) Recipe(withoutValues bool) (Recipe, *Obstacle) {
	end := &step{order: d.step.order, zone: d.step.zone, input: d.step.input, needs: d.step.needs}
	t := tracer{withoutValues, map[*step]*Obstacle{}, map[*step]bool{}}
	for _, s := range end.reaching(func(s *step) []*step { return slices.Concat(s.parents(), s.writers(), s.quoted) }) {
		t.judge(s)
	}
	if obstacle := t.obstacles[end]; obstacle != nil {
		return Recipe{}, obstacle
	}
	steps := end.reaching(func(s *step) []*step {
		return append(s.parents(), slices.DeleteFunc(s.writers(), func(writer *step) bool { return !t.traces(writer) })...)
	})
	script := scriptOf(steps, end.zone)
	// The last line is the end's own, which is empty.
	recipe := Recipe{Script: script[:len(script)-1]}
	for _, s := range steps {
		t.addFiles(&recipe, s)
	}
	return recipe, nil
}

func (s *step) writers() (writers []*step) {
	for _, in := range s.files {
		for _, version := range in.read {
			writers = append(writers, version.writer)
		}
	}
	return writers
}

// tracer judges steps, each after those that it depends on.
type tracer struct {
	withoutValues bool
	obstacles     map[*step]*Obstacle
	// ofData marks the steps whose results come from rows that were read or typed.
	ofData map[*step]bool
}

func (t tracer) traces(writer *step) bool { return writer != nil && t.obstacles[writer] == nil }

func (t tracer) judge(s *step) {
	isOfData, typed := func(other *step) bool { return t.ofData[other] }, lexical.OpensInput(s.text)
	quotesData := slices.ContainsFunc(s.quoted, isOfData)
	t.ofData[s] = s.files != nil || s.server != "" || typed || quotesData || slices.ContainsFunc(s.parents(), isOfData)
	var obstacle *Obstacle
	switch {
	case s.server != "":
		obstacle = &Obstacle{OnServer, s.server}
	case t.withoutValues && typed:
		obstacle = &Obstacle{TypedRows, s.text}
	case t.withoutValues && quotesData:
		obstacle = &Obstacle{QuotedValues, s.text}
	}
	for _, in := range s.files {
		for _, version := range in.read {
			if obstacle == nil && !t.traces(version.writer) && !slices.ContainsFunc(versionsOf(version.path), version.is) {
				obstacle = &Obstacle{ChangedFile, in.name}
			}
		}
	}
	for _, parent := range s.parents() {
		obstacle = cmp.Or(t.obstacles[parent], obstacle)
	}
	t.obstacles[s] = obstacle
}

func (t tracer) addFiles(recipe *Recipe, s *step) {
	for _, in := range s.files {
		use := FileUse{Command: s.text}
		if !in.beside {
			use.Name = in.name
		}
		for _, version := range in.read {
			if use.Paths = append(use.Paths, version.path); t.traces(version.writer) {
				continue
			}
			use.Inputs = append(use.Inputs, version.path)
			if untraced := (Untraced{version.path, t.obstacles[version.writer]}); version.writer != nil && !slices.Contains(recipe.Untraced, untraced) {
				recipe.Untraced = append(recipe.Untraced, untraced)
			}
		}
		recipe.Files = append(recipe.Files, use)
	}
	for _, output := range s.outputs {
		recipe.Files = append(recipe.Files, FileUse{Command: s.text, Name: output[0], Writes: true, Paths: []string{output[1]}})
	}
}
