package scripting

import (
	"context"
	"regexp"
	"strconv"
	"strings"

	"github.com/tabdat/tabdat-jupyter/internal/zone"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/command"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/engine"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/state"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
)

var settingCommands = []command.Command{
	setting("max_rows", "Set how many rows a table shows", "The default is 100 in a notebook and 1,000 elsewhere. Totals and percentages always cover all rows.",
		"500", syntax.Whole(1, 1_000_000), func(s *state.Settings, n int64) { s.MaxRows = n }),
	setting("max_columns", "Set how many columns a table shows", "The default is 50 in a notebook and 1,000 elsewhere.",
		"20", syntax.Whole(1, 10_000), func(s *state.Settings, n int64) { s.MaxColumns = n }),
	lasting(setting("rerun", "Set whether a cell that is run again first takes back its changes", "On by default, in clients that identify cells. When it is off, every cell works on the present data.",
		"off", onOff, func(s *state.Settings, on string) { s.Rerun = on == "on" })),
	setting("graph_format", "Set the format of charts", "The default is png.",
		"svg", syntax.Choice("png", "svg"), func(s *state.Settings, format string) { s.GraphFormat = format }),
	setting("artifact_dir", "Set where charts are saved outside Jupyter", "The default is artifacts, in the working folder.",
		"figures", syntax.Path.As("DIR"), func(s *state.Settings, folder syntax.Text) { s.ArtifactDir = folder.Text }),
	setting("graph_open", "Set whether a saved chart opens in a viewer", "Off by default. It applies only in a terminal.",
		"on", onOff, func(s *state.Settings, on string) { s.GraphOpen = on == "on" }),
	setting("timezone", "Set the zone in which times with a zone are shown and taken apart", timezoneManual,
		`"Asia/Tokyo"`, timeZone, func(s *state.Settings, z zone.Zone) { s.Zone = z }),
	lasting(setting("memory", "Set how much memory tables and queries may use", "Beyond it, tables and sorts spill to the session's private folder. The default is 80% of the machine's memory. It does not bound Polars.",
		"2GB", byteSize, func(s *state.Settings, bytes int64) { s.MemoryBytes = bytes })),
	lasting(setting("threads", "Set how many threads a query may use", "The default is the number of cores.",
		"2", syntax.Whole(1, 1024), func(s *state.Settings, n int64) { s.Threads = int(n) })),
	lasting(setting("spark_remote", "Set the Spark Connect server for engine=spark", "The default is the one that the environment's SPARK_REMOTE names. "+
		"The address may end in /;use_ssl=true;token=TOKEN. No output or history shows the token, but a notebook keeps what is typed in its cells, so prefer SPARK_REMOTE for one. "+
		"The server is contacted by the next use.",
		`"sc://127.0.0.1:15002"`, syntax.Phrase.As("ADDRESS"), func(s *state.Settings, address syntax.Text) { s.Cluster = address.Text })),
}

// onOff also takes true and false, as the settings file does.
var onOff = syntax.ChoiceOr(map[string]string{"true": "on", "false": "off"}, "on", "off")

// lasting marks a setting that stays when a cell is taken back: see state.State.WithLasting.
func lasting(set command.Command) command.Command {
	set.Reach = command.Looks
	return set
}

func setting[T any](name, summary, manual, example string, form syntax.Form[T], apply func(*state.Settings, T)) command.Command {
	return command.Command{
		Name: "set " + name, Summary: summary, Manual: manual, Examples: []string{"set " + name + " " + example}, Setting: true,
		Declare: func(g *syntax.Grammar) command.Run {
			value := syntax.Required(g, form, "the new value")
			return func(ctx context.Context, c *command.Call) error {
				before := c.State.Settings
				apply(&c.State.Settings, value.Value)
				switch after := c.State.Settings; {
				case after.MemoryBytes != before.MemoryBytes:
					return c.Engines.Limit(ctx, engine.Limits{MemoryBytes: after.MemoryBytes})
				case after.Zone != before.Zone:
					warnOfPanelZone(c)
				case after.Threads != before.Threads:
					return c.Engines.Limit(ctx, engine.Limits{Threads: after.Threads})
				}
				return nil
			}
		},
	}
}

var sizePattern = regexp.MustCompile(`(?i)^([0-9]{1,9}(?:\.[0-9]+)?) ?([mgt])(?:i?b)?$`)

var byteSize = syntax.Form[int64]{Usage: "SIZE", Parse: func(p *syntax.Parser) int64 {
	const least, most = 32 << 20, 1 << 50
	typed := p.Phrase()
	parts := sizePattern.FindStringSubmatch(typed.Text)
	if parts == nil {
		p.Failf(typed.Span, "expected a size such as 500MB or 2GB")
		return 0
	}
	amount, _ := strconv.ParseFloat(parts[1], 64)
	bytes := amount * map[string]float64{"m": 1 << 20, "g": 1 << 30, "t": 1 << 40}[strings.ToLower(parts[2])]
	if bytes < least {
		p.Failf(typed.Span, "the engine needs at least %dMB", least>>20)
	}
	return int64(min(bytes, most))
}}
