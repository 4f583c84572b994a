package script

import (
	"context"
	"errors"
	"slices"

	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/command"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/state"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

// maxViews is how many grids can be scrolled at a time. Older ones go back to their previews.
const maxViews = 20

// views are those that browse has opened, newest first.
type views []openView

type openView struct {
	*command.View
	cell string
}

func (v *views) closeThoseOf(cell string) {
	*v = slices.DeleteFunc(*v, func(view openView) bool { return cell != "" && view.cell == cell })
}

// trim closes the views that pass their number, or undo's limits beside the present state.
func (v *views) trim(present state.State) {
	states := make([]state.State, min(len(*v), maxViews))
	for i := range states {
		states[i] = (*v)[i].State
	}
	*v = slices.Delete(*v, len(present.Affordable(states)), len(*v))
}

func (v views) plans() (plans []plan.Node) {
	for _, view := range v {
		plans = append(plans, view.Plans()...)
	}
	return plans
}

// Browse is runtime.Session.Browse.
func (s *Session) Browse(ctx context.Context, id string, window command.Window) (command.Page, *result.Failure) {
	at := slices.IndexFunc(s.views, func(view openView) bool { return view.ID == id })
	if at < 0 {
		return command.Page{}, &result.Failure{Type: string(lang.NoDataset), Message: "these data are no longer kept", Hint: "run the cell again"}
	}
	view := s.views[at]
	defer func() {
		s.survey()
		// What the engines have computed for one page then serves the next.
		s.waiting = view.State.Relations()
		s.sweep()
		s.waiting = nil
	}()
	page, err := s.commands.Page(ctx, view.View, window)
	switch mistake, isOurs := errors.AsType[*lang.Error](err); {
	case err == nil:
		return page, nil
	case ctx.Err() != nil:
		return page, &result.Failure{Type: string(lang.Interrupted), Message: "interrupted"}
	case isOurs:
		return page, failureOf(mistake)
	}
	return page, &result.Failure{Type: string(lang.InternalError), Message: err.Error()}
}
