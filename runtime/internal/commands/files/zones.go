package files

import (
	"github.com/tabdat/tabdat-jupyter/internal/zone"
	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/formats"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

// noteZones says in which zone times are taken, since their day may not be the one that the file shows.
func (l *loader) noteZones(relation plan.Relation) {
	var names []string
	for _, column := range relation.Columns {
		if column.Type.Zoned() {
			names = append(names, lang.QuoteName(column.Name))
		}
	}
	if names == nil {
		return
	}
	z, offer := l.c.State.Settings.Zone, ""
	if z == zone.UTC {
		offer = `; set timezone "Asia/Tokyo" or the like chooses another`
	}
	l.notef(result.Quiet, "%s: times with a zone are shown, and their days are taken, in %s%s.", formats.List(names), z, offer)
}
